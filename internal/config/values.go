package config

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

const day = 24 * time.Hour

// Duration is a positive length of time that may count days, as in 1d12h. It serves as a flag too.
type Duration struct{ time.Duration }

var leadingDays = regexp.MustCompile(`^(\d{1,5}(?:\.\d+)?)d(.*)`)

// Set parses a duration.
func (d *Duration) Set(text string) error {
	inHours := text
	if match := leadingDays.FindStringSubmatch(text); match != nil {
		days, _ := strconv.ParseFloat(match[1], 64)
		inHours = strconv.FormatFloat(days*24, 'f', -1, 64) + "h" + match[2]
	}
	parsed, err := time.ParseDuration(inHours)
	if err != nil || parsed <= 0 {
		return fmt.Errorf("%q is not a length of time; write it like 90s, 5m, 12h or 30d", text)
	}
	d.Duration = parsed
	return nil
}

// UnmarshalText parses a duration.
func (d *Duration) UnmarshalText(text []byte) error { return d.Set(string(text)) }

// String writes the duration as Set reads it.
func (d *Duration) String() string {
	switch {
	case d.Duration == 0:
		return ""
	case d.Duration%day == 0:
		return fmt.Sprintf("%dd", d.Duration/day)
	case d.Duration%time.Minute == 0:
		return fmt.Sprintf("%dm", d.Duration/time.Minute)
	}
	return d.Duration.String()
}

// Type names the value in --help.
func (*Duration) Type() string { return "duration" }

// Number is a folder's or an organization's number, which people write with
// quotes or without. It serves as a flag too.
type Number struct{ digits string }

var resourceNumber = regexp.MustCompile(`^(?:folders/|organizations/)?(\d+)$`)

// Set parses a number. A second, different one is refused rather than left to replace the first.
func (n *Number) Set(text string) error {
	match := resourceNumber.FindStringSubmatch(text)
	if match == nil {
		return fmt.Errorf("%q is not a number; `gcloud organizations list` and `gcloud resource-manager folders list` show them", text)
	}
	if n.digits != "" && n.digits != match[1] {
		return fmt.Errorf("only one can be given; name a folder or organization above both %s and %s", n.digits, match[1])
	}
	n.digits = match[1]
	return nil
}

// UnmarshalText parses a number.
func (n *Number) UnmarshalText(text []byte) error { return n.Set(string(text)) }

// String returns the digits, or "" if there is no number.
func (n *Number) String() string { return n.digits }

// Type names the value in --help.
func (*Number) Type() string { return "number" }

// List returns the number alone, or nothing.
func (n *Number) List() []string {
	if n.digits == "" {
		return nil
	}
	return []string{n.digits}
}
