package report

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
)

func renderMarkdown(out *bytes.Buffer, r *model.Report) error {
	o := newOutline(r)
	fmt.Fprintf(out, "# gkedrift: %s\n\n", prose(o.Headline))
	bullets(out, "", o.Facts)
	markdownSections(out, o.Before)
	if len(o.Findings) > 0 {
		fmt.Fprintf(out, "\n## %s (%d)\n", o.Title, len(o.Findings))
		markdownFindings(out, o.Findings)
	}
	if len(o.Known) > 0 {
		folded(out, fmt.Sprintf("Known findings (%d)", len(o.Known)), func() { markdownFindings(out, o.Known) })
	}
	markdownSections(out, o.After)
	return nil
}

// folded takes a title of our own, since it is not escaped.
func folded(out *bytes.Buffer, title string, body func()) {
	fmt.Fprintf(out, "\n<details><summary>%s</summary>\n", title)
	body()
	out.WriteString("\n</details>\n")
}

func markdownSections(out *bytes.Buffer, sections []section) {
	for _, s := range sections {
		title := fmt.Sprintf("%s (%d)", s.Title, s.Count)
		body := func() {
			out.WriteString("\n")
			for _, g := range s.Groups {
				indent := ""
				if g.Title != "" {
					bullets(out, "", []string{g.Title})
					indent = "  "
				}
				bullets(out, indent, s.shortened(g))
			}
		}
		if s.Background {
			folded(out, title, body)
		} else {
			fmt.Fprintf(out, "\n## %s\n", title)
			body()
		}
	}
}

func markdownFindings(out *bytes.Buffer, findings []finding) {
	for _, f := range findings {
		fmt.Fprintf(out, "\n### %s\n\n- %s\n", prose(f.Severity+": "+f.Status+" "+f.Name+aside(f.Novelty)), code(f.ID))
		if f.Address != "" {
			fmt.Fprintf(out, "- declared as %s in %s%s\n", code(f.Address), code(f.Source), aside(code(f.Protection)))
		}
		bullets(out, "", f.Notes)
		var links []string
		for _, l := range f.Links {
			links = append(links, fmt.Sprintf("[%s](%s)", l.Title, urlEscapes.Replace(l.URL)))
		}
		textLines(out, "- ", nonEmpty(strings.Join(links, " · ")))
		markdownChanges(out, f.Changes)
		if len(f.Fixes) > 0 {
			folded(out, "Fixes", func() { markdownFixes(out, f.Fixes) })
		}
	}
}

func markdownChanges(out *bytes.Buffer, changes []change) {
	if len(changes) > 0 {
		out.WriteString("\n| severity | attribute | declared | live | notes |\n| --- | --- | --- | --- | --- |\n")
	}
	for _, c := range changes {
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s |\n",
			prose(c.Severity), code(c.Path), code(c.Declared), code(c.Live), prose(strings.Join(c.Notes, "; ")))
	}
}

func markdownFixes(out *bytes.Buffer, fixes []fix) {
	for _, f := range fixes {
		fmt.Fprintf(out, "\n**%s**\n", prose(f.Title))
		for _, warning := range f.Warnings {
			fmt.Fprintf(out, "\n> Warning: %s\n", prose(warning))
		}
		fence := "```"
		for strings.Contains(f.Text, fence) {
			fence += fence
		}
		fmt.Fprintf(out, "\n%s\n%s\n%s\n", fence, f.Text, fence)
	}
}

func bullets(out *bytes.Buffer, indent string, lines []string) {
	for _, line := range lines {
		out.WriteString(indent + "- " + listMarker.ReplaceAllString(prose(strings.TrimSpace(line)), `$1\$2`) + "\n")
	}
}

var (
	word = regexp.MustCompile(`[\w.@:/#+=?%-]*[\w@/#]`)
	// Forges make links, mentions and emoji of these even when they are
	// backslash-escaped, but never inside a code span.
	activeWord = regexp.MustCompile(`(?i)[@#_]|://|www\.|^:|:.*:`)
	listMarker = regexp.MustCompile(`^(\d*)([-+.)=])`)
	escapes    = strings.NewReplacer(`&`, `&amp;`, `<`, `&lt;`, `>`, `&gt;`, "`", "&#96;", `\`, `&#92;`, `|`, `&#124;`,
		`*`, `\*`, `[`, `\[`, `](`, `\]\(`, `]`, `\]`, `~`, `\~`, `$`, `\$`)
	urlEscapes = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `"`, "%22", `\`, "%5C", "`", "%60")
)

// prose writes one line of text so that none of it is markup.
func prose(text string) string {
	var out strings.Builder
	done := 0
	for _, span := range word.FindAllStringIndex(text, -1) {
		if found := text[span[0]:span[1]]; activeWord.MatchString(found) {
			out.WriteString(escapes.Replace(text[done:span[0]]) + "`" + found + "`")
			done = span[1]
		}
	}
	return out.String() + escapes.Replace(text[done:])
}

// code makes a code span, unless the text could end one or a table's cell, or
// would be markup to a renderer that handles tags and links first.
func code(text string) string {
	if text == "" || strings.ContainsAny(text, "`|<") || strings.Contains(text, "](") {
		return prose(text)
	}
	return "`" + text + "`"
}
