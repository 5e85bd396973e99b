package report

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gkedrift/gkedrift/internal/model"
)

// mailWidth is how long a change may be before its values get lines of their own.
const mailWidth = 100

func renderText(out *bytes.Buffer, r *model.Report) error {
	o := newOutline(r)
	fmt.Fprintf(out, "gkedrift: %s\n\n", o.Headline)
	textLines(out, "", o.Facts)
	textSections(out, o.Before)
	if len(o.Findings) > 0 {
		fmt.Fprintf(out, "\n== %s (%d), worst first: declared → live\n", o.Title, len(o.Findings))
	}
	for _, f := range o.Findings {
		textFinding(out, f)
	}
	textSections(out, append(filled(knownInBrief(r)), o.After...))
	return nil
}

// knownInBrief is how text folds the known findings away: a line each, and few lines.
func knownInBrief(r *model.Report) section {
	s := section{Title: "Known findings", Background: true}
	for _, resource := range worstFirst(r, isKnown) {
		s.add(string(resource.Severity), oneLine(resource, sortedDrift(resource))+aside(novelty(r, resource.Novelty)))
	}
	return s
}

func textSections(out *bytes.Buffer, sections []section) {
	for _, s := range sections {
		fmt.Fprintf(out, "\n== %s (%d)\n", s.Title, s.Count)
		for _, g := range s.Groups {
			indent := "  "
			if g.Title != "" {
				fmt.Fprintf(out, "  %s:\n", strings.TrimSuffix(g.Title, "."))
				indent = "    "
			}
			textLines(out, indent, s.shortened(g))
		}
	}
}

func textFinding(out *bytes.Buffer, f finding) {
	fmt.Fprintf(out, "\n[%s] %s %s\n", f.Severity, f.Status, f.Name)
	if f.Address != "" {
		fmt.Fprintf(out, "  address   %s\n", f.Address)
	}
	if f.Source != "" {
		fmt.Fprintf(out, "  state     %s%s\n", f.Source, aside(f.Protection))
	}
	textLines(out, "  note      ", f.Notes)
	for _, c := range f.Changes {
		textChange(out, c)
	}
}

func textChange(out *bytes.Buffer, c change) {
	const indent = "              "
	head := fmt.Sprintf("  %-8s  %s:", c.Severity, c.Path)
	line := fmt.Sprintf("%s %s → %s", head, c.Declared, c.Live)
	if noted := line + aside(c.Notes...); utf8.RuneCountInString(noted) <= mailWidth {
		fmt.Fprintln(out, noted)
		return
	}
	switch {
	case utf8.RuneCountInString(line) <= mailWidth:
		fmt.Fprintln(out, line)
	case len(c.Removed)+len(c.Added) > 0:
		fmt.Fprintln(out, head)
		textLines(out, indent+"- ", c.Removed)
		textLines(out, indent+"+ ", c.Added)
	case utf8.RuneCountInString(indent+c.Declared+" → "+c.Live) <= mailWidth:
		fmt.Fprintf(out, "%s\n%s%s → %s\n", head, indent, c.Declared, c.Live)
	default:
		fmt.Fprintf(out, "%s\n%s%s\n%s→ %s\n", head, indent, c.Declared, indent, c.Live)
	}
	textLines(out, indent, c.Notes)
}

func textLines(out *bytes.Buffer, prefix string, lines []string) {
	for _, line := range lines {
		out.WriteString(prefix + line + "\n")
	}
}
