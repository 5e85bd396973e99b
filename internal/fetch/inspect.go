package fetch

import (
	"maps"
	"slices"

	"github.com/gkedrift/gkedrift/internal/display"
	"github.com/gkedrift/gkedrift/internal/model"
)

// inspectCluster drops the cluster's secrets, and any pool that cannot be named.
func inspectCluster(l *listing, cluster model.Live) {
	for _, secret := range []string{"password", "clientKey"} {
		delete(model.GetObject(cluster.Body, "masterAuth"), secret)
	}
	if cluster.Body["nodePools"] == nil {
		return
	}
	pools, isList := cluster.Body["nodePools"].([]any)
	named := slices.DeleteFunc(pools, func(item any) bool {
		pool, _ := item.(model.Tree)
		return !isSegment(model.GetString(pool, "name"))
	})
	if !isList || len(named) < len(pools) {
		cluster.Body["nodePools"] = named
		gap := model.Gap{Project: l.whole.Project, Kinds: []model.Kind{model.NodePool}, Within: cluster.ID}
		l.misshapen(gap, "a node pool of cluster "+display.Safe(cluster.ID.Name()))
	}
}

// inspectFeature notes the members that the feature leaves out or garbles.
func inspectFeature(l *listing, feature model.Live) {
	members := model.Gap{Project: l.whole.Project, Kinds: []model.Kind{model.FeatureMembership}}
	l.unreachable(members, "feature memberships", feature.Body["unreachable"])

	what := "a member's entry in feature " + display.Safe(feature.ID.Name())
	specs, isObject := feature.Body["membershipSpecs"].(model.Tree)
	if !isObject && feature.Body["membershipSpecs"] != nil {
		delete(feature.Body, "membershipSpecs")
		l.misshapen(members, what)
	}
	for _, key := range slices.Sorted(maps.Keys(specs)) {
		member := identify(members.Project, "memberships", model.Tree{"name": key})
		if _, isObject := specs[key].(model.Tree); isObject && member != "" {
			continue
		}
		delete(specs, key)
		gap := members
		if member != "" {
			gap.Within = member.Child("features", feature.ID.Name())
		}
		l.misshapen(gap, what)
	}
}
