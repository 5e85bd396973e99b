package paint

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Tone is the part that a piece of text plays. A theme gives it a look.
type Tone int

// The tones.
const (
	Plain Tone = iota
	Strong
	Muted
	Border
	Accent
	Title
	Good
	Notice
	Warning
	Bad
	Alarm
	Banner
	Chosen
	toneCount
)

// look has a colour for an unknown background, taken from the terminal's own
// palette, and one each for a light and a dark background.
type look struct {
	basic               color.Color
	light, dark         string
	bold, faint, invert bool
}

var looks = [toneCount]look{
	Strong:  {bold: true},
	Muted:   {light: "#636c76", dark: "#939ca8", faint: true},
	Border:  {light: "#b4bcc6", dark: "#4b535e", faint: true},
	Accent:  {basic: lipgloss.Cyan, light: "#0860ca", dark: "#6cb6ff"},
	Title:   {basic: lipgloss.Cyan, light: "#0860ca", dark: "#6cb6ff", bold: true},
	Good:    {basic: lipgloss.Green, light: "#17752f", dark: "#62c673"},
	Notice:  {basic: lipgloss.Yellow, light: "#856000", dark: "#dcbb55"},
	Warning: {basic: lipgloss.Magenta, light: "#b04600", dark: "#f79b55"},
	Bad:     {basic: lipgloss.Red, light: "#c4202b", dark: "#ff8078"},
	Alarm:   {basic: lipgloss.Red, light: "#c4202b", dark: "#ff8078", bold: true},
	Banner:  {basic: lipgloss.Red, light: "#c4202b", dark: "#ff8078", bold: true, invert: true},
	Chosen:  {basic: lipgloss.Cyan, light: "#0860ca", dark: "#6cb6ff", bold: true, invert: true},
}

// Theme holds the escape sequence that starts each tone. They are worked out
// once, because rendering a style for every span would take most of a frame.
type Theme struct{ normal, selected [toneCount]string }

// BasicTheme reads well on any background, and with no colour at all.
func BasicTheme() *Theme {
	var theme Theme
	for tone, look := range looks {
		style := lipgloss.NewStyle().Bold(look.bold).Faint(look.faint).Reverse(look.invert)
		if look.basic != nil {
			style = style.Foreground(look.basic)
		}
		theme.normal[tone] = opening(style)
		theme.selected[tone] = opening(lipgloss.NewStyle().Bold(look.bold).Reverse(true))
	}
	return &theme
}

// TunedTheme is for a terminal that has told its background.
func TunedTheme(dark bool) *Theme {
	pick := lipgloss.LightDark(dark)
	selection := pick(lipgloss.Color("#e1e9f4"), lipgloss.Color("#2a3340"))
	var theme Theme
	for tone, look := range looks {
		style := lipgloss.NewStyle().Bold(look.bold).Reverse(look.invert)
		if look.light != "" {
			style = style.Foreground(pick(lipgloss.Color(look.light), lipgloss.Color(look.dark)))
		}
		theme.normal[tone] = opening(style)
		theme.selected[tone] = opening(style.Background(selection))
	}
	return &theme
}

func opening(style lipgloss.Style) string {
	sequence, _, _ := strings.Cut(style.Render("x"), "x")
	return sequence
}

// Render turns lines into terminal output.
func (t *Theme) Render(lines []Line) string {
	var out strings.Builder
	for i, line := range lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		for _, span := range line {
			sequence := t.normal[span.tone]
			if span.selected {
				sequence = t.selected[span.tone]
			}
			out.WriteString(sequence)
			out.WriteString(span.text)
			if sequence != "" {
				out.WriteString(ansi.ResetStyle)
			}
		}
	}
	return out.String()
}
