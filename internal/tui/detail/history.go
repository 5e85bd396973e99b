package detail

import (
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/tui/paint"
	"github.com/gkedrift/gkedrift/internal/tui/tree"
)

// Projects lists the projects whose history a tab needs. There can be several,
// since a cluster's fleet and backups may be kept in other projects.
func Projects(tab Tab, estate *tree.Estate, node *tree.Node) []string {
	switch {
	case tab != Who && tab != Timeline, tab == Who && !estate.Compared:
		return nil
	case tab == Who && node.Resource != nil:
		return []string{node.ID.Project()}
	case tab == Who, node.Role == tree.Group:
		return nil
	case node.Role == tree.Project:
		return []string{node.Name}
	}
	var projects []string
	for below := range timelineRoot(estate, node).All() {
		if below.ID != "" && !slices.Contains(projects, below.ID.Project()) {
			projects = append(projects, below.ID.Project())
		}
	}
	return projects
}

func timelineRoot(estate *tree.Estate, node *tree.Node) *tree.Node {
	if node.Role == tree.Member {
		node = estate.Find(node.ID)
	}
	return node.Cluster()
}

// reading says which histories are still awaited or came with a gap, and
// reports whether they are all there and whole.
func (w writer) reading(tab Tab) (whole bool) {
	whole = true
	for _, project := range Projects(tab, w.Estate, w.Node) {
		history, read := w.Histories[project]
		if !read {
			w.Add(paint.Accent.Of("Reading the history of " + project + "…"))
		}
		for _, warning := range history.Warnings {
			w.problem(paint.Notice.Of("!"), warning)
		}
		whole = whole && read && len(history.Warnings) == 0
	}
	w.Gap()
	return whole
}

func (w writer) who() {
	r := w.Node.Resource
	if r == nil || !w.Estate.Compared {
		w.say("Who explains one resource's changes. Timeline lists every call.")
		return
	}
	silence := "not in this report; scan with --who to include it"
	if w.Histories != nil {
		silence = "not known"
		if w.reading(Who) {
			silence = "the log does not tell"
		}
	}
	blame := func(indent int, attribution model.Attribution) {
		if attribution == (model.Attribution{}) {
			attribution.ByNote = silence
		}
		w.actor(indent, attribution)
		if attribution.By != nil {
			w.Indent(indent, paint.Muted.Of(attribution.By.Method))
		}
	}
	// A person may be behind a change that looks like GKE's own.
	w.ShowAll = true
	changes, _ := w.ordered(r)
	for _, change := range changes {
		w.Gap()
		w.change(change, func(indent int) { blame(indent, change.Attribution) })
	}
	if r.Status == model.Missing || r.Status == model.Unmanaged {
		w.Add(paint.Status(r.Status).Span())
		blame(2, r.Attribution)
	} else if len(changes) == 0 {
		w.say("There is no change to explain. Timeline lists every call.")
	}
}

func (w writer) actor(indent int, attribution model.Attribution) {
	if by := attribution.By; by != nil {
		w.Hang(paint.Line{paint.Space(indent), paint.Muted.Of("by ")}, principal(by)...)
		w.Indent(indent+len("by "), paint.Muted.Of(w.when(by.Time)))
	}
	if attribution.ByNote != "" {
		w.Indent(indent, paint.Muted.Of(attribution.ByNote))
	}
}

func principal(by *model.Actor) paint.Line {
	line := paint.Line{paint.Accent.Of(strings.Join(append(slices.Clip(by.Impersonators), by.Principal), " as "))}
	if by.Tool != "" {
		line = append(line, paint.Muted.Of(" with "), paint.Plain.Of(by.Tool))
	}
	return line
}

func (w writer) timeline() {
	switch {
	case w.Histories == nil:
		w.say("A saved report has no timeline. Run gkedrift on the project to read one.")
		return
	case w.Node.Role == tree.Group:
		w.say("A timeline belongs to a cluster. Unfold this row and move to a resource.")
		return
	}
	whole := w.reading(Timeline)
	root := timelineRoot(w.Estate, w.Node)
	events := w.events(root)
	if len(events) == 0 && whole {
		w.say("No call or operation was recorded for " + root.Name + " in the time that was read.")
	}
	day := ""
	for _, event := range events {
		if next := event.Time.UTC().Format("Mon 2 Jan 2006"); next != day {
			day = next
			w.Heading(day, paint.Muted.Of("  UTC"))
		}
		w.event(event)
	}
}

func (w writer) events(root *tree.Node) []model.Event {
	ids := map[model.ID]bool{}
	for node := range root.All() {
		ids[node.ID] = true
	}
	delete(ids, "")
	var events []model.Event
	for _, project := range Projects(Timeline, w.Estate, w.Node) {
		for _, event := range w.Histories[project].Events {
			// The owner finds the pools that came and went between scans.
			if root.Role == tree.Project || ids[event.Resource] || ids[event.Resource.Owner()] {
				events = append(events, event)
			}
		}
	}
	slices.SortStableFunc(events, func(a, b model.Event) int { return b.Time.Compare(a.Time) })
	return events
}

func (w writer) event(event model.Event) {
	clock := paint.Line{paint.Muted.Of(event.Time.UTC().Format("15:04  "))}
	line := paint.Line{paint.Plain.Of(event.Action + " "), paint.Strong.Of(event.Resource.Name())}
	switch event.Outcome {
	case model.Running:
		line = append(line, paint.Title.Of("  ~ running"))
	case model.Failed:
		line = append(line, paint.Alarm.Of("  ✗ failed"))
	}
	w.Hang(clock, line...)
	if event.By != nil {
		w.Indent(clock.Width(), principal(event.By)...)
	}
	if event.Detail != "" {
		w.Indent(clock.Width(), paint.Muted.Of(event.Detail))
	}
}
