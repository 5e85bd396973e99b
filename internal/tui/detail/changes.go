package detail

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/display"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/tui/paint"
)

// gradeWidth is the column that holds a change's severity.
const gradeWidth = len("critical ")

var origins = map[model.Origin]string{
	model.FromConfig:   "the key comes from the config",
	model.FromProvider: "the key comes from the provider's defaults",
	model.FromOutside:  "the key comes from outside the config",
}

func (w writer) changes(r *model.Resource) {
	shown, hidden := w.ordered(r)
	if len(shown) > 0 {
		w.Heading(display.Count(len(shown), "change"), paint.Muted.Of("  declared → live"))
	}
	for i, change := range shown {
		if i > 0 {
			w.Gap()
		}
		w.change(change, func(indent int) {
			w.values(indent, change)
			for _, note := range []string{change.Reason, origins[change.Origin]} {
				if note != "" {
					w.Indent(indent, paint.Muted.Of(note))
				}
			}
			w.novelty(indent, change.Novelty)
			w.actor(indent, change.Attribution)
		})
	}
	var notes []string
	if n := hidden[model.ClassGKEManaged]; n > 0 {
		notes = append(notes, display.Count(n, "change")+" made by GKE")
	}
	if n := hidden[model.ClassIgnored]; n > 0 {
		notes = append(notes, display.Count(n, "ignored change"))
	}
	w.Gap()
	if len(notes) > 0 {
		w.say(strings.Join(notes, ", ") + " (a shows all)")
	}
	if n := len(r.NotCompared); n > 0 && r.NotCompared[0].Path != "" {
		w.say(display.Count(n, "attribute") + " not compared (listed below)")
	}
}

// ordered puts the row's own change first, then drift, the worst first.
func (w writer) ordered(r *model.Resource) (shown []*model.Change, hidden map[model.Class]int) {
	hidden = map[model.Class]int{}
	for i := range r.Changes {
		if change := &r.Changes[i]; change.Class == model.ClassDrift || w.ShowAll || change == w.Node.Change {
			shown = append(shown, change)
		} else {
			hidden[change.Class]++
		}
	}
	rank := func(change *model.Change) int {
		switch {
		case change == w.Node.Change:
			return 0
		case change.Class == model.ClassDrift:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(shown, func(a, b *model.Change) int {
		return cmp.Or(rank(a)-rank(b), b.Severity.Compare(a.Severity))
	})
	return shown, hidden
}

// change writes a change's grade and path, and lets body write what goes below.
func (w writer) change(change *model.Change, body func(indent int)) {
	const roomy = 44
	w.Item(paint.Item{Noun: "path", Text: display.Safe(string(change.Path)), Path: change.Path}, func() {
		grade, path := paint.Line{paint.Class(change)}.Pad(gradeWidth), paint.Plain.Of(string(change.Path))
		w.Hang(grade, path)
		if w.Width < roomy {
			body(2)
		} else {
			body(gradeWidth)
		}
	})
}

func (w writer) values(indent int, change *model.Change) {
	lead := func(label paint.Span) paint.Line { return paint.Line{paint.Space(indent), label} }
	if removed, added, ok := display.ListChange(change.Declared, change.Live); ok {
		for _, item := range removed {
			w.Hang(lead(paint.Bad.Of("- ")), paint.Bad.Of(display.Value(item)))
		}
		for _, item := range added {
			w.Hang(lead(paint.Warning.Of("+ ")), paint.Warning.Of(display.Value(item)))
		}
		if kept, _, _ := display.ListChange(change.Live, added); len(kept) > 0 {
			w.Hang(lead(paint.Muted.Of("= ")), paint.Muted.Of(display.Value(kept)))
		}
		return
	}
	// The live side is not green, as it would be in a diff: it is what went wrong.
	declared, live := paint.Plain.Of(display.Value(change.Declared)), paint.Warning.Of(display.Value(change.Live))
	if pair := (paint.Line{declared, paint.Muted.Of(" → "), live}); indent+pair.Width() <= w.Width {
		w.Indent(indent, pair...)
		return
	}
	w.Hang(lead(paint.Muted.Of("declared ")), declared)
	w.Hang(lead(paint.Muted.Of("live     ")), live)
}

func (w writer) novelty(indent int, novelty model.Novelty) {
	line := paint.Novelty(novelty)
	if novelty.Known() && !novelty.FirstSeen.IsZero() {
		line = append(line, paint.Muted.Of(" since "+w.when(novelty.FirstSeen)))
	}
	if line != nil {
		w.Indent(indent, line...)
	}
}
