package tui

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/gkedrift/gkedrift/internal/display"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/output"
	"github.com/gkedrift/gkedrift/internal/report"
	"github.com/gkedrift/gkedrift/internal/tui/paint"
)

// The dialog's fields, from the top.
const (
	formatField = iota
	scopeField
	fileField
	fieldCount
)

type exportScope struct {
	name   string
	report *model.Report
}

// exportDialog holds its own reports, so that a rescan cannot change what it offered.
type exportDialog struct {
	scopes               []exportScope
	field, format, scope int
	file                 textinput.Model
	// stem names the file when the user types no name.
	stem       string
	confirming bool
	err        error
}

func (e *explorer) openExport() {
	row := "this resource"
	if node := e.list.current(); node == nil || node.Resource == nil {
		row = "this row"
	}
	e.export = exportDialog{
		scopes: []exportScope{{row, e.rowReport()}, {"visible rows", e.listReport()}, {"everything", e.estate.Report}},
		scope:  1, format: slices.Index(report.Formats, report.Markdown),
		file: newInput(), stem: e.now().Format("gkedrift-20060102-150405"),
	}
	e.open(onExport)
}

func (e *explorer) exportKey(msg tea.KeyPressMsg) {
	d, name := &e.export, msg.String()
	choosing := d.field != fileField
	d.err = nil
	switch {
	case d.confirming:
		if d.confirming = false; name == "y" {
			e.writeExport(output.Replace)
		}
	case name == "esc":
		e.close()
	case name == "enter":
		e.writeExport(output.Create)
	case name == "down" || name == "tab":
		d.field = (d.field + 1) % fieldCount
	case name == "up" || name == "shift+tab":
		d.field = (d.field + fieldCount - 1) % fieldCount
	case choosing && (name == "right" || name == "space"):
		d.choose(1)
	case choosing && name == "left":
		d.choose(-1)
	default:
		d.edit(msg)
	}
}

// choose turns a choice. A typed name's extension follows the format.
func (d *exportDialog) choose(by int) {
	if d.field == scopeField {
		d.scope = (d.scope + by + len(d.scopes)) % len(d.scopes)
		return
	}
	stem, had := strings.CutSuffix(d.file.Value(), report.Formats[d.format].Extension())
	d.format = (d.format + by + len(report.Formats)) % len(report.Formats)
	if had {
		d.file.SetValue(stem + report.Formats[d.format].Extension())
		d.file.CursorEnd()
	}
}

// edit types into the name from any field. The format follows a typed extension.
func (d *exportDialog) edit(msg tea.Msg) {
	d.field = fileField
	d.file, _ = d.file.Update(msg)
	if format, err := report.FormatOf(d.file.Value()); err == nil {
		d.format = slices.Index(report.Formats, format)
	}
}

// writeExport writes before it returns, so that a quick q cannot cut the file short.
func (e *explorer) writeExport(save func(string, func(io.Writer) error) error) {
	d := &e.export
	format, part := report.Formats[d.format], d.scopes[d.scope].report
	write := func(w io.Writer) error { return report.Write(w, format, part) }
	path, typed := d.path(1)
	err := save(path, write)
	for attempt := 2; !typed && errors.Is(err, fs.ErrExist); attempt++ {
		path, _ = d.path(attempt)
		err = save(path, write)
	}
	switch {
	case errors.Is(err, fs.ErrExist):
		d.confirming = true
	case err != nil:
		d.err = err
	default:
		e.close()
		e.tell("Wrote " + display.Count(len(part.Resources), "resource") + " to " + path)
	}
}

// path gives the typed name, or else a made-up one that differs with each attempt.
func (d *exportDialog) path(attempt int) (path string, typed bool) {
	extension := report.Formats[d.format].Extension()
	path = strings.TrimSpace(d.file.Value())
	switch {
	case path == "" && attempt > 1:
		return fmt.Sprintf("%s-%d%s", d.stem, attempt, extension), false
	case path == "":
		return d.stem + extension, false
	}
	// No shell stands between the user and this name.
	if rest, found := strings.CutPrefix(path, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			path = filepath.Join(home, rest)
		}
	}
	return path, true
}

func (d *exportDialog) write(page *paint.Page, height int) {
	const labelWidth, airyHeight = 9, 12
	width := page.Width - labelWidth
	var formats, scopes []string
	for _, format := range report.Formats {
		formats = append(formats, string(format))
	}
	for _, scope := range d.scopes {
		scopes = append(scopes, fmt.Sprintf("%s (%d)", scope.name, len(scope.report.Resources)))
	}
	path, typed := d.path(1)
	file := paint.Line{paint.Plain.Of(d.file.Value())}
	if d.field == fileField {
		file = inputLine(&d.file, width)
	}
	if !typed {
		file = append(file, paint.Muted.Of(path))
	}
	values := []paint.Line{choices(formats, d.format, width), choices(scopes, d.scope, width), file}
	for field, name := range []string{"Format", "Scope", "File"} {
		label := paint.Muted.Of("  " + name)
		if field == d.field {
			label = paint.Title.Of("› " + name)
		}
		if height >= airyHeight {
			page.Lines = append(page.Lines, nil)
		}
		page.Lines = append(page.Lines, append(paint.Line{label}.Pad(labelWidth), values[field]...))
	}
	page.Gap()
	if d.confirming {
		page.Add(paint.Warning.Of("! " + path + " exists. Overwrite it? y/n"))
	} else if d.err != nil {
		page.Add(paint.Bad.Of("✗ " + d.err.Error()))
	}
}

func choices(names []string, chosen, width int) paint.Line {
	var all paint.Line
	for i, name := range names {
		if i == chosen {
			all = append(all, paint.Chosen.Of("["+name+"]"))
		} else {
			all = append(all, paint.Plain.Of(" "+name+" "))
		}
	}
	return firstThatFits(width, all, paint.Line{all[chosen], paint.Muted.Of(" ←→")})
}
