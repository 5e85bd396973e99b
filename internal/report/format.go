// Package report writes a report in each format, and reads a saved one.
package report

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
)

// Format is a way to write a report.
type Format string

// The formats.
const (
	Text       Format = "text"
	JSON       Format = "json"
	Markdown   Format = "markdown"
	CSV        Format = "csv"
	HTML       Format = "html"
	Prometheus Format = "prometheus"
)

// Formats lists every format, the default first.
var Formats = []Format{Text, JSON, Markdown, CSV, HTML, Prometheus}

var writers = map[Format]struct {
	extension string
	render    func(*bytes.Buffer, *model.Report) error
}{
	Text:       {".txt", renderText},
	JSON:       {".json", renderJSON},
	Markdown:   {".md", renderMarkdown},
	CSV:        {".csv", renderCSV},
	HTML:       {".html", renderHTML},
	Prometheus: {".prom", renderPrometheus},
}

// ParseFormat checks a format that a user typed.
func ParseFormat(name string) (Format, error) {
	if format := Format(strings.ToLower(name)); slices.Contains(Formats, format) {
		return format, nil
	}
	return "", fmt.Errorf("unknown format %q; use text, json, markdown, csv, html or prometheus", name)
}

var stream = regexp.MustCompile(`^(-|/dev/(stdout|stderr|null|tty|fd/\d+))$`)

// FormatOf tells the format from a file's extension. Streams have none, and get text.
func FormatOf(filename string) (Format, error) {
	if stream.MatchString(filename) {
		return Text, nil
	}
	for _, format := range Formats {
		if strings.EqualFold(filepath.Ext(filename), format.Extension()) {
			return format, nil
		}
	}
	return "", fmt.Errorf("cannot tell the format of %q; end its name in .txt, .json, .md, .csv, .html or .prom, or give --format", filename)
}

// Extension is the end of a file's name in this format, dot included.
func (f Format) Extension() string { return writers[f].extension }

// Write renders r whole before it writes any of it. It does not change r.
func Write(w io.Writer, f Format, r *model.Report) error {
	format, err := ParseFormat(string(f))
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if err := writers[format].render(&out, r); err != nil {
		return fmt.Errorf("cannot render the %s report: %w", format, err)
	}
	_, err = out.WriteTo(w)
	return err
}
