package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gkedrift/gkedrift/internal/display"
	"github.com/gkedrift/gkedrift/internal/model"
)

// Headline sums a report up in one line.
func Headline(r *model.Report) string {
	s := r.Summary()
	line := verdict(r, s)
	if s.KnownCritical > 0 {
		line += fmt.Sprintf("; %d known critical, open for %s", s.KnownCritical, age(r, s.KnownCriticalSince))
	}
	if !complete(r) {
		line = "INCOMPLETE scan (" + display.Count(len(r.Errors), "error") + "): " + line
	}
	return line
}

func complete(r *model.Report) bool { return r.Complete && len(r.Errors) == 0 }

func verdict(r *model.Report, s model.Summary) string {
	switch {
	case s.Findings > 0:
		return findingCounts(r, s)
	case !complete(r):
		return "no findings in the part that was read"
	case len(r.States) == 0:
		return "nothing was compared, since no state was read"
	case s.ByStatus[model.Unknown] > 0:
		return fmt.Sprintf("no findings, but %d unknown", s.ByStatus[model.Unknown])
	}
	skipped := whollyNotCompared(r)
	line := "no drift in " + display.Count(len(r.Resources)-skipped, "resource")
	if skipped > 0 {
		line += fmt.Sprintf(", and %d not compared", skipped)
	}
	return line
}

// whollyNotCompared counts the resources that are in sync only for want of a comparison.
func whollyNotCompared(r *model.Report) int {
	count := 0
	for i := range r.Resources {
		count += bit(slices.ContainsFunc(r.Resources[i].NotCompared, func(gap model.NotCompared) bool { return gap.Path == "" }))
	}
	return count
}

// findingCounts leads with the new findings, and gives only their severities.
func findingCounts(r *model.Report, s model.Summary) string {
	counts := map[model.Severity]int{}
	for i := range r.Resources {
		if resource := &r.Resources[i]; resource.Status.IsFinding() && !resource.Known() {
			counts[urgency(resource)]++
		}
	}
	var severities []string
	for _, severity := range slices.Backward(model.Severities) {
		if n := counts[severity]; n > 0 {
			severities = append(severities, fmt.Sprintf("%d %s", n, severity))
		}
	}
	if !r.Baselined {
		return display.Count(s.Findings, "finding") + aside(severities...)
	}
	line := display.Count(s.Findings-s.Known, "new finding") + aside(severities...)
	if s.Known > 0 {
		line += fmt.Sprintf(", %d known", s.Known)
	}
	return line
}

// facts are the sentences under the headline.
func facts(r *model.Report) []string {
	s := r.Summary()
	states := display.Count(len(r.States), "state")
	lines := []string{fmt.Sprintf("Scanned %s in %s against %s at %s.", display.Count(len(r.Resources), "resource"),
		display.Count(len(r.Scope.Projects), "project"), states, timestamp(r.ScannedAt))}
	add := func(applies bool, format string, args ...any) {
		if applies {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	add(len(r.Resources) > 0, "%s.", statusCounts(s))
	if limits := scopeLimits(r.Scope); len(limits) > 0 {
		lines = append(lines, "Scope: "+strings.Join(limits, "; ")+".")
	}
	add(len(r.Resolved) > 0, "Resolved since the baseline: %s.", resolutionCounts(r))
	add(len(r.Carried) > 0, "Carried from the baseline, since this scan could not see them: %d.", len(r.Carried))
	mild := belowFailOn(r)
	add(mild > 0, "Below --fail-on %s, and so not failing the run: %s.", r.Scope.FailOn, display.Count(mild, "finding"))
	add(s.Trouble+s.Busy > 0, "Health: %d in trouble, %d busy.", s.Trouble, s.Busy)
	skipped := whollyNotCompared(r)
	add(skipped > 0, "No attribute was compared on %s.", display.Count(skipped, "resource"))
	add(s.LabelsPartial > 0, "Labels were only partly compared on %s.", display.Count(s.LabelsPartial, "resource"))
	add(s.ByStatus[model.Unmanaged] > 0, "Unmanaged means absent from the %s read: add others with --state, or pass --only-managed.", states)
	add(r.Unannounced, "A notification or a report was not delivered, so the next run announces the new findings again.")
	return lines
}

func statusCounts(s model.Summary) string {
	var counts []string
	for _, status := range model.Statuses {
		if n := s.ByStatus[status]; n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, statusWords.Replace(string(status))))
		}
	}
	return strings.Join(counts, ", ")
}

func resolutionCounts(r *model.Report) string {
	counts := map[model.Resolution]int{}
	for _, over := range r.Resolved {
		counts[over.How]++
	}
	var parts []string
	for _, way := range resolutions {
		if n := counts[way.how]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, way.how))
		}
	}
	return strings.Join(parts, ", ")
}

var statusWords = strings.NewReplacer("gke_managed", "managed by GKE", "_", " ")

func scopeLimits(scope model.Scope) []string {
	var limits []string
	add := func(label string, names []string) {
		if len(names) > 0 {
			limits = append(limits, label+" "+strings.Join(names, ", "))
		}
	}
	if len(scope.Kinds) < len(model.Kinds) {
		var kinds []string
		for _, kind := range scope.Kinds {
			kinds = append(kinds, string(kind))
		}
		add("only kinds", kinds)
	}
	add("only clusters", scope.Clusters)
	if scope.OnlyManaged {
		limits = append(limits, "only what a state declares")
	}
	add("with folders", scope.Folders)
	add("with organizations", scope.Organizations)
	add("without projects", scope.ExcludedProjects)
	add("without states", scope.ExcludedStates)
	return limits
}

func belowFailOn(r *model.Report) int {
	count := 0
	for i := range r.Resources {
		if resource := &r.Resources[i]; resource.Status.IsFinding() && !resource.Known() && !r.Actionable(resource) {
			count++
		}
	}
	return count
}

// Digest gives a report as safe lines for a short message: the news, most
// urgent first, and the summary's sentences. It holds no attribute's value.
func Digest(r *model.Report) (news, summary []string) {
	const mostErrors = 3 // so that an outage leaves room for the findings
	var problems []string
	for _, alike := range byCure(r.Errors) {
		line := alike[0].Error()
		if len(alike) > 1 {
			line += fmt.Sprintf(" (and %d more with this cure)", len(alike)-1)
		}
		problems = append(problems, line)
	}
	news = firstOf(problems, mostErrors, "more causes of errors")
	for _, resource := range worstFirst(r, r.Actionable) {
		fresh := slices.DeleteFunc(sortedDrift(resource), func(c model.Change) bool { return c.Known() })
		news = append(news, fmt.Sprintf("[%s] %s", urgency(resource), oneLine(resource, fresh)))
	}
	return safeLines(news), safeLines(facts(r))
}

// age counts from the scan, not from now, so that a report always renders alike.
func age(r *model.Report, since time.Time) string { return display.Age(r.ScannedAt.Sub(since)) }

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }
