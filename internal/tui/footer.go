package tui

import (
	"slices"

	"github.com/gkedrift/gkedrift/internal/tui/detail"
	"github.com/gkedrift/gkedrift/internal/tui/paint"
)

func (e *explorer) footer() []paint.Line {
	page := paint.Page{Width: e.width}
	switch {
	case e.notice != nil:
		page.Indent(1, e.notice...)
	case e.focus == onFilter:
		line := append(paint.Line{paint.Title.Of(" /")}, inputLine(&e.filter, e.width-3)...)
		syntax := paint.Line{paint.Muted.Of("kind: status: severity: project: path: health: !not ")}
		if line.Width()+syntax.Width() < e.width {
			line = paint.Spread(line, syntax, e.width)
		}
		page.Lines = []paint.Line{line}
	default:
		page.Lines = []paint.Line{hintLine(e.hints(), e.width)}
	}
	return page.Lines
}

// A hint names a key. The last two of a list are shown at any width.
type hint struct{ key, does string }

func (e *explorer) hints() []hint {
	help, back := hint{"?", "help"}, hint{"esc", "back"}
	switch {
	case e.focus == onExport && e.export.confirming:
		return []hint{{"y", "overwrite"}, {"n", "keep it"}}
	case e.focus == onExport:
		return []hint{{"↑↓", "field"}, {"←→", "change"}, {"enter", "write"}, back}
	case e.focus > onExport:
		return []hint{{"↑↓", "scroll"}, back, {"q", "quit"}}
	case e.estate == nil:
		return []hint{{"/", "filter"}, help, {"q", "quit"}}
	case e.focus == onDetail:
		hints := []hint{{"←→", "tab"}}
		if item := e.detail.current(); item != nil && e.tab == detail.Fix {
			hints = append(hints, hint{"c", "copy " + item.Noun})
		} else if e.tab == detail.Changes {
			hints = append(hints, hint{"i", "ignore rule"})
		}
		return append(hints, hint{"y", "copy summary"}, hint{"z", "zoom"}, hint{"e", "export"}, back, help)
	}
	hints := []hint{{"enter", "detail"}, {"/", "filter"}, {"a", "all"}, {"b", "by change"}, {"e", "export"}, {"r", "rescan"}, {"y", "copy"}, {"1-6", "tabs"}}
	if e.list.byChange {
		hints[3].does = "tree"
	}
	if e.list.filter != "" {
		hints[1] = hint{"esc", "clear filter"}
	}
	if e.opts.Scan == nil {
		hints = slices.Delete(hints, 5, 6)
	}
	return append(hints, help, hint{"q", "quit"})
}

func hintLine(hints []hint, width int) paint.Line {
	for {
		var line paint.Line
		for _, hint := range hints {
			line = append(line, paint.Accent.Of(" "+hint.key), paint.Muted.Of(" "+hint.does+" "))
		}
		if line.Width() <= width || len(hints) <= 2 {
			return line
		}
		hints = slices.Delete(hints, len(hints)-3, len(hints)-2)
	}
}
