package fetch

import (
	"context"
	"maps"
	"slices"

	"github.com/gkedrift/gkedrift/internal/gcp"
	"github.com/gkedrift/gkedrift/internal/model"
)

var groupManagers = collection{api: gcp.Compute, path: "aggregated/instanceGroupManagers", query: partialSuccess, field: "items"}

// groupSizes reads Compute, because the GKE API does not tell how large a pool is now.
func (f *Fetcher) groupSizes(ctx context.Context, project string) model.Inventory {
	l := &listing{whole: model.Gap{Project: project, Kinds: []model.Kind{model.NodePool}, Sizes: true}, noun: "node pool sizes"}
	l.GroupSizes = map[string]int{}
	f.run(ctx, l, groupManagers, func(page model.Tree) {
		scopes, isObject := page["items"].(model.Tree)
		if !isObject && page["items"] != nil {
			l.misshapen(l.whole, "the list of "+l.noun)
		}
		for _, place := range slices.Sorted(maps.Keys(scopes)) {
			l.addGroups(place, scopes[place])
		}
	})
	return l.Inventory
}

func (l *listing) addGroups(place string, value any) {
	scope, isObject := value.(model.Tree)
	if !isObject {
		l.misshapen(l.whole, "the list of "+l.noun)
	}
	if model.GetString(scope, "warning.code") == "UNREACHABLE" {
		l.unreachable(l.whole, l.noun, place)
	}
	for _, manager := range l.elements(scope["instanceGroupManagers"]) {
		link := model.GetString(manager, "selfLink")
		target := model.Get(manager, "targetSize")
		size, isNumber := target.(float64)
		if link == "" || !isNumber && target != nil { // a zero may be left out
			l.misshapen(l.whole, "an instance group manager")
			continue
		}
		l.GroupSizes[model.GroupKey(link)] = int(size)
	}
}
