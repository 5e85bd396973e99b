package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/display"
	"github.com/gkedrift/gkedrift/internal/model"
)

// finding is a drifted, missing or unmanaged resource, put into words.
type finding struct {
	Severity, Status, Novelty string
	Name, ID                  string
	Address, Source           string
	// Protection holds the settings that say whether it can be deleted.
	Protection string
	Notes      []string
	Changes    []change
	Fixes      []fix
	Links      []link
}

type change struct {
	Severity, Path string
	Declared, Live string
	// Removed and Added are the items in which two lists differ.
	Removed, Added []string
	Notes          []string
}

type fix struct {
	Title    string
	Warnings []string
	Text     string
}

type link struct{ Title, URL string }

// worstFirst picks findings, and orders them by severity and then as the report does.
func worstFirst(r *model.Report, keep func(*model.Resource) bool) []*model.Resource {
	var picked []*model.Resource
	ranks := map[*model.Resource]model.Severity{}
	for i := range r.Resources {
		if resource := &r.Resources[i]; resource.Status.IsFinding() && keep(resource) {
			picked, ranks[resource] = append(picked, resource), urgency(resource)
		}
	}
	slices.SortStableFunc(picked, func(a, b *model.Resource) int { return ranks[b].Compare(ranks[a]) })
	return picked
}

// urgency is the severity of what is new in a finding, so that a new label on
// a cluster with a known critical change does not pass for critical news.
func urgency(r *model.Resource) model.Severity {
	if drift := sortedDrift(r); len(drift) > 0 {
		return drift[0].Severity
	}
	return r.Severity
}

// sortedDrift puts new changes before known ones, and then the worst first.
func sortedDrift(r *model.Resource) []model.Change {
	drift := r.Drift()
	slices.SortStableFunc(drift, func(a, b model.Change) int {
		return cmp.Or(bit(a.Known())-bit(b.Known()), b.Severity.Compare(a.Severity))
	})
	return drift
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

func describeFindings(r *model.Report, resources []*model.Resource) []finding {
	findings := make([]finding, len(resources))
	for i, resource := range resources {
		f := finding{
			Severity:   display.Safe(string(urgency(resource))),
			Status:     string(resource.Status),
			Novelty:    novelty(r, resource.Novelty),
			Name:       display.Safe(name(resource)),
			ID:         display.Safe(string(resource.ID)),
			Address:    display.Safe(resource.Address + aside(string(resource.DeclaredIn))),
			Source:     display.Safe(resource.Source),
			Protection: display.Safe(protection(resource)),
			Notes:      safeLines(resourceNotes(resource)),
			Links:      describeLinks(resource.Links),
		}
		var previous string
		for _, drift := range sortedDrift(resource) {
			by := who(drift.Attribution)
			if by == previous && drift.By != nil {
				by = "by the same caller"
			} else {
				previous = by
			}
			f.Changes = append(f.Changes, describeChange(r, drift, by))
		}
		for _, offered := range resource.Fixes {
			f.Fixes = append(f.Fixes, describeFix(offered))
		}
		findings[i] = f
	}
	return findings
}

func resourceNotes(r *model.Resource) []string {
	notes := append(nonEmpty(who(r.Attribution)), r.Notes...)
	if unwell(r) {
		notes = append(notes, "health is "+health(r))
	}
	return notes
}

func protection(r *model.Resource) string {
	var settings []string
	for _, key := range []string{"deletion_protection", "deletion_policy"} {
		if value := r.Settings[key]; value != nil {
			settings = append(settings, key+" = "+display.Value(value))
		}
	}
	return strings.Join(settings, ", ")
}

var originNotes = map[model.Origin]string{
	model.FromConfig:   "key set by the config",
	model.FromProvider: "key set by the provider's defaults",
	model.FromOutside:  "key set outside the config",
}

func describeChange(r *model.Report, c model.Change, by string) change {
	var known string // being new needs no note, since the section's title says it
	if c.Known() {
		known = novelty(r, c.Novelty)
	}
	described := change{
		Severity: display.Safe(string(c.Severity)),
		Path:     display.Safe(string(c.Path)),
		Declared: display.Value(c.Declared),
		Live:     display.Value(c.Live),
		Notes:    safeLines(nonEmpty(join(", ", known, originNotes[c.Origin]), c.Reason, by)),
	}
	if removed, added, ok := display.ListChange(c.Declared, c.Live); ok && c.Declared != nil && c.Live != nil {
		described.Removed, described.Added = values(removed), values(added)
	}
	return described
}

func values(items []any) []string {
	shown := make([]string, len(items))
	for i, item := range items {
		shown[i] = display.Value(item)
	}
	return shown
}

var replacesNotes = map[model.Replaces]string{
	model.ReplacesYes:   "REPLACES the resource",
	model.ReplacesMaybe: "may replace the resource",
	model.ReplacesNo:    "in place",
}

func describeFix(f model.Fix) fix {
	return fix{
		Title:    display.Safe("To " + string(f.Action) + aside(replacesNotes[f.Replaces])),
		Warnings: safeLines(f.Warnings),
		Text:     strings.Join(safeLines(strings.Split(strings.TrimRight(f.Text, "\n"), "\n")), "\n"),
	}
}

// describeLinks keeps only links into Google's console, since a saved report may come from anyone.
func describeLinks(links model.Links) []link {
	return slices.DeleteFunc([]link{{"Cloud console", links.Console}, {"Logs Explorer", links.Logs}}, func(l link) bool {
		return !strings.HasPrefix(l.URL, "https://console.cloud.google.com/") || display.Safe(l.URL) != l.URL
	})
}
