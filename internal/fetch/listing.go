package fetch

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/gcp"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/transport"
)

// listing gathers the answer to one list call.
type listing struct {
	model.Inventory
	// whole is the gap that the call leaves if it fails, without its problem.
	whole model.Gap
	// noun is what is listed, in the plural.
	noun string
}

// list runs a collection's call. The scope gives the project, and any narrowing.
func (f *Fetcher) list(ctx context.Context, c collection, scope model.Gap) model.Inventory {
	scope.Kinds = c.kinds
	l := &listing{whole: scope, noun: c.kinds[0].Noun() + "s"}
	seen := map[model.ID]bool{}
	f.run(ctx, l, c, func(page model.Tree) {
		for _, item := range l.elements(page[c.field]) {
			body, _ := item.(model.Tree)
			live := model.Live{Kind: c.kinds[0], ID: identify(scope.Project, path.Base(c.path), body), Body: body}
			switch {
			case live.ID == "":
				l.misshapen(l.whole, "an item in the list of "+l.noun)
			case !seen[live.ID]: // pages repeat when their tokens loop
				seen[live.ID] = true
				if c.inspect != nil {
					c.inspect(l, live)
				}
				l.Resources = append(l.Resources, live)
			}
		}
	})
	return l.Inventory
}

// run pages through a call, and records its failure and the places that it missed.
func (f *Fetcher) run(ctx context.Context, l *listing, c collection, visit func(page model.Tree)) {
	list := gcp.List{API: c.api, Path: "projects/" + url.PathEscape(l.whole.Project) + "/" + c.path, Query: c.query, Field: c.field}
	err := f.client.Pages(ctx, list, func(page model.Tree) error {
		visit(page)
		for _, marker := range []string{"missingZones", "unreachable", "unreachables"} {
			l.unreachable(l.whole, l.noun, page[marker])
		}
		return nil
	})
	if err == nil {
		return
	}
	gap, problem := l.whole, gcp.Explain(strings.TrimSuffix("list "+l.noun+" in "+l.whole.Location, " in "), err)
	if consumer := gcp.DisabledIn(err); consumer != "" {
		var lookup error
		if gap.Disabled, lookup = f.isProject(ctx, gap.Project, consumer); lookup != nil {
			unsure := gcp.Explain("tell whether that is this project", lookup)
			problem.Message += ", and " + unsure.Message
			problem.Cure = unsure.Cure + "; or " + problem.Cure
		}
	}
	if transport.Status(err) == http.StatusForbidden {
		problem.Cure += ", or leave " + kindNames(gap.Kinds) + " out of --kind"
	}
	l.hide(gap, problem)
}

func kindNames(kinds []model.Kind) string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = string(kind)
	}
	return strings.Join(names, " and ")
}

// identify names an item of a collection, or returns "".
func identify(project, collection string, body model.Tree) model.ID {
	name := model.GetString(body, "name")
	id := model.ParseID(name)
	if collection == "clusters" && isSegment(name) { // the GKE API alone gives short names
		id = model.ParseID(model.GetString(body, "selfLink"))
		if location := model.GetString(body, "location"); isSegment(location) {
			id = model.NewID(project, location, collection, name)
		}
	}
	if id.Location() == "" || id.Name() == "" || !strings.HasSuffix(string(id), "/"+collection+"/"+id.Name()) {
		return ""
	}
	return id.InProject(project)
}

func isSegment(name string) bool { return name != "" && !strings.Contains(name, "/") }

// elements returns a list's items, and leaves a gap if value is something else.
func (l *listing) elements(value any) []any {
	items, isList := value.([]any)
	if !isList && value != nil {
		l.misshapen(l.whole, "the list of "+l.noun)
	}
	return items
}

func (l *listing) misshapen(gap model.Gap, what string) {
	l.hide(gap, model.Problem{
		Message: "cannot read " + what + ": it has an unexpected shape",
		Cure:    "check any proxy or endpoint override, or upgrade gkedrift",
	})
}

var locationName = regexp.MustCompile(`(?:^|(?:^|/)(?:locations|zones|regions)/)(global|[a-z]+-[a-z]+\d+(?:-[a-z0-9]+)?)(?:$|/)`)

// unreachable leaves a gap for each place that the API admits to missing. A
// place that cannot be made out could be anywhere.
func (l *listing) unreachable(whole model.Gap, noun string, marker any) {
	places, isList := marker.([]any)
	if !isList && marker != nil {
		places = []any{marker}
	}
	for _, place := range places {
		gap, where := whole, "some locations"
		text, _ := place.(string)
		if match := locationName.FindStringSubmatch(text); match != nil {
			gap.Location, where = match[1], match[1]
		}
		l.hide(gap, model.Problem{Message: "cannot list " + noun + " in " + where + ": Google reports it unreachable", Cure: "run again later"})
	}
}

func (l *listing) hide(gap model.Gap, problem model.Problem) {
	problem.Project, problem.Kind = gap.Project, gap.Kinds[0]
	gap.Problem = problem
	if !slices.ContainsFunc(l.Gaps, func(other model.Gap) bool { return other.Problem == problem && other.Within == gap.Within }) {
		l.Gaps = append(l.Gaps, gap)
	}
}
