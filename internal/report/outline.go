package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gkedrift/gkedrift/internal/display"
	"github.com/gkedrift/gkedrift/internal/model"
)

// outline is what the text, Markdown and HTML reports say, in their order.
// Its strings hold no control characters; each format adds its own escaping.
type outline struct {
	Headline string
	Facts    []string
	// Before holds what must be read before the findings.
	Before []section
	// Title heads Findings, which leaves out the Known.
	Title           string
	Findings, Known []finding
	After           []section
}

// section is a titled list whose lines are grouped by what they have in common.
type section struct {
	Title string
	Count int
	// Background marks what calls for no action, and so is folded or cut.
	Background bool
	Groups     []group
	byTitle    map[string]int
}

// group has no Title where its lines stand directly under the section.
type group struct {
	Title string
	Lines []string
}

func (s *section) add(title, line string) {
	index, found := s.byTitle[title]
	if !found {
		if s.byTitle == nil {
			s.byTitle = map[string]int{}
		}
		index, s.byTitle[title] = len(s.Groups), len(s.Groups)
		s.Groups = append(s.Groups, group{Title: display.Safe(title)})
	}
	s.Groups[index].Lines = append(s.Groups[index].Lines, display.Safe(line))
	s.Count++
}

// shortened is a group's lines, cut for a mail or a ticket if they are background.
func (s *section) shortened(g group) []string {
	const mostLines = 10
	if !s.Background || g.Title == "" {
		return g.Lines
	}
	return firstOf(g.Lines, mostLines, "more, listed in the JSON and HTML reports")
}

func isKnown(r *model.Resource) bool { return r.Known() }

func newOutline(r *model.Report) outline {
	o := outline{
		Headline: Headline(r),
		Facts:    safeLines(facts(r)),
		Before:   filled(problems("Could not read", r.Errors)),
		Title:    "Findings",
		Findings: describeFindings(r, worstFirst(r, func(resource *model.Resource) bool { return !resource.Known() })),
		Known:    describeFindings(r, worstFirst(r, isKnown)),
		After: filled(
			unknowns(r), healthSection(r), resolved(r), carried(r), problems("Warnings", r.Warnings),
			excused(r, "Changed by GKE, not drift", model.GKEManaged, model.ClassGKEManaged),
			excused(r, "Ignored", model.Ignored, model.ClassIgnored),
			notCompared(r), unchecked(r), statesRead(r),
		),
	}
	if r.Baselined {
		o.Title = "New findings"
	}
	return o
}

func filled(sections ...section) []section {
	return slices.DeleteFunc(sections, func(s section) bool { return s.Count == 0 })
}

// problems gives a cure once, however many problems share it.
func problems(title string, list []model.Problem) section {
	s := section{Title: title}
	for _, alike := range byCure(list) {
		if len(alike) == 1 {
			s.add("", alike[0].Error())
			continue
		}
		for _, problem := range alike {
			cure := problem.Cure
			problem.Cure = ""
			s.add("to mend these, "+cure, problem.Error())
		}
	}
	return s
}

// byCure groups problems in the order of their first appearance.
func byCure(list []model.Problem) [][]model.Problem {
	var groups [][]model.Problem
	index := map[string]int{}
	for _, problem := range list {
		if i, found := index[problem.Cure]; found && problem.Cure != "" {
			groups[i] = append(groups[i], problem)
		} else {
			index[problem.Cure], groups = len(groups), append(groups, []model.Problem{problem})
		}
	}
	return groups
}

func unknowns(r *model.Report) section {
	s := section{Title: "Unknown, could not be checked"}
	for i := range r.Resources {
		if resource := &r.Resources[i]; resource.Status == model.Unknown {
			s.add(resource.Reason, name(resource))
		}
	}
	return s
}

// healthSection leaves out the new findings, whose health stands beside them.
func healthSection(r *model.Report) section {
	s := section{Title: "Health"}
	for _, state := range []model.HealthState{model.Trouble, model.Busy} {
		for i := range r.Resources {
			switch resource := &r.Resources[i]; {
			case !unwell(resource) || resource.Health.State != state:
			case resource.Status.IsFinding() && !resource.Known():
				s.Title = "Health of the other resources"
			default:
				s.add("", name(resource)+": "+health(resource))
			}
		}
	}
	return s
}

var resolutions = []struct {
	how   model.Resolution
	title string
}{
	{model.Absorbed, "absorbed into the state; the change is still live"},
	{model.Reverted, "reverted"},
	{model.Gone, "gone"},
}

func resolved(r *model.Report) section {
	s := section{Title: "Resolved"}
	for _, way := range resolutions {
		for _, over := range r.Resolved {
			if over.How == way.how {
				s.add(way.title, join(": ", string(over.ID), string(over.Path)))
			}
		}
	}
	return s
}

func carried(r *model.Report) section {
	s := section{Title: "Carried from the baseline", Background: true}
	resources := slices.Clone(r.Carried)
	slices.SortStableFunc(resources, func(a, b model.Resource) int { return b.Severity.Compare(a.Severity) })
	for i := range resources {
		s.add("this scan could not see them", join(" ", string(resources[i].Severity), oneLine(&resources[i], sortedDrift(&resources[i])))+aside(novelty(r, resources[i].Novelty)))
	}
	return s
}

// excused lists the resources and the changes that are no finding for one sort of reason.
func excused(r *model.Report, title string, status model.Status, class model.Class) section {
	s := section{Title: title, Background: true}
	var routine [][2]string
	for i := range r.Resources {
		resource := &r.Resources[i]
		if resource.Status == status {
			routine = append(routine, [2]string{resource.Reason, name(resource)})
		}
		for _, c := range resource.Changes {
			if c.Class != class {
				continue
			}
			line := fmt.Sprintf("%s: %s: %s → %s", name(resource), c.Path, display.Value(c.Declared), display.Value(c.Live))
			if c.By != nil {
				line += ", " + who(c.Attribution)
			}
			if c.By != nil && c.ByNote != "" {
				s.add(c.Reason, line) // first, so that a person's upgrade is not cut with the automatic ones
			} else {
				routine = append(routine, [2]string{c.Reason, line})
			}
		}
	}
	for _, entry := range routine {
		s.add(entry[0], entry[1])
	}
	return s
}

// notCompared has a line for each attribute, however many resources share it.
func notCompared(r *model.Report) section {
	holders := map[model.NotCompared][]*model.Resource{}
	for i := range r.Resources {
		for _, gap := range r.Resources[i].NotCompared {
			holders[gap] = append(holders[gap], &r.Resources[i])
		}
	}
	s := section{Title: "Not compared", Background: true}
	for _, gap := range slices.SortedFunc(maps.Keys(holders), func(a, b model.NotCompared) int {
		return cmp.Or(cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Path, b.Path))
	}) {
		where := name(holders[gap][0])
		if n := len(holders[gap]); n > 1 {
			where = display.Count(n, "resource")
		}
		s.add(gap.Reason, string(cmp.Or(gap.Path, "every attribute"))+" of "+where)
	}
	return s
}

func unchecked(r *model.Report) section {
	counts, total := map[string]int{}, 0
	for _, state := range r.States {
		for resourceType, n := range state.Unchecked {
			counts[resourceType] += n
			total += n
		}
	}
	s := section{Title: "Not checked", Background: true}
	for _, resourceType := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	}) {
		s.add("resources in the states whose type gkedrift does not check", fmt.Sprintf("%d × %s", counts[resourceType], resourceType))
	}
	s.Count = total
	return s
}

func statesRead(r *model.Report) section {
	s := section{Title: "States read", Background: true}
	for _, state := range r.States {
		var serial, updated string
		if state.Serial != nil {
			serial = fmt.Sprintf("serial %d", *state.Serial)
		}
		if !state.UpdatedAt.IsZero() {
			updated = "written " + timestamp(state.UpdatedAt)
		}
		s.add("", state.Source+aside(cmp.Or(state.Command, string(state.Tool)), state.Workspace, serial, updated))
	}
	return s
}
