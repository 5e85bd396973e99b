package tui

import "github.com/gkedrift/gkedrift/internal/tui/paint"

var filterHelp = []hint{
	{"web gpu", "names, addresses, paths and values"},
	{"kind:pool", "cluster, node_pool, backup_plan, …"},
	{"status:missing", "drifted, missing, unmanaged, unknown, …"},
	{"severity:high+", "low, medium, high, critical; + adds worse"},
	{"project:a,b", "a comma means or"},
	{"path:labels", "a changed attribute"},
	{"health:trouble", "ok, busy, trouble"},
	{"is:new", "new or known, with --baseline"},
	{"!kind:pool", "! negates any term"},
}

var signHelp = []hint{
	{"✗ − + ?", "drifted, missing, unmanaged, unknown"},
	{"✓ ·", "in sync; made by GKE or ignored"},
	{"○", "look below this row"},
	{"! ~", "health: trouble, busy"},
}

// help lists the bindings in as many columns as fit.
func (k keymap) help(page *paint.Page) {
	const columnWidth = 36
	columns := make([]paint.Page, min(max(page.Width/columnWidth, 1), len(k)))
	for _, section := range k {
		shortest := &columns[0]
		for i := range columns {
			if len(columns[i].Lines) < len(shortest.Lines) {
				shortest = &columns[i]
			}
		}
		var hints []hint
		for _, binding := range section.bindings {
			hints = append(hints, hint{binding.Help().Key, binding.Help().Desc})
		}
		shortest.Width = min(columnWidth, page.Width)
		helpSection(shortest, section.title, hints, len("pgdn ^f  "))
	}
	for i, column := range columns {
		page.Lines = paint.Beside(page.Lines, column.Lines, i*columnWidth)
	}
	helpSection(page, "Filter", filterHelp, len("status:missing  "))
	helpSection(page, "Signs", signHelp, len("status:missing  "))
}

func helpSection(page *paint.Page, title string, hints []hint, keyWidth int) {
	page.Heading(title)
	for _, hint := range hints {
		page.Hang(paint.Line{paint.Accent.Of(hint.key)}.Pad(keyWidth), paint.Plain.Of(hint.does))
	}
}
