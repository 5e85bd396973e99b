// Package fetch lists the live resources of a project, and records what it
// could not read, so that an unanswered call never looks like a deletion.
package fetch

import (
	"context"
	"net/url"
	"slices"
	"sync"

	"github.com/gkedrift/gkedrift/internal/gcp"
	"github.com/gkedrift/gkedrift/internal/model"
)

// Fetcher makes list calls. It is safe for concurrent use.
type Fetcher struct {
	client *gcp.Client
	// projects maps an id or a number to its *projectLookup.
	projects sync.Map
}

// New returns a fetcher.
func New(client *gcp.Client) *Fetcher { return &Fetcher{client: client} }

// Call runs one list to its last page. It never fails: what it could not read
// is in the inventory's gaps, beside what it read before.
type Call func(ctx context.Context) model.Inventory

// collection describes a list call.
type collection struct {
	api gcp.API
	// path follows projects/PROJECT/.
	path  string
	query url.Values
	field string
	// kinds are those that the call answers for, the listed kind first.
	kinds []model.Kind
	// inspect, if set, looks inside each item.
	inspect func(*listing, model.Live)
}

// Without this, one unreachable region fails the whole call.
var partialSuccess = url.Values{"returnPartialSuccess": {"true"}}

var collections = []collection{
	{api: gcp.Container, path: "locations/-/clusters", field: "clusters", kinds: []model.Kind{model.Cluster, model.NodePool}, inspect: inspectCluster},
	{api: gcp.Hub, path: "locations/-/memberships", field: "resources", kinds: []model.Kind{model.Membership}},
	{api: gcp.Hub, path: "locations/global/features", query: partialSuccess, field: "resources", kinds: []model.Kind{model.Feature, model.FeatureMembership}, inspect: inspectFeature},
	{api: gcp.Backup, path: "locations/-/backupPlans", field: "backupPlans", kinds: []model.Kind{model.BackupPlan}},
	{api: gcp.Backup, path: "locations/-/restorePlans", field: "restorePlans", kinds: []model.Kind{model.RestorePlan}},
}

// Calls returns the list calls that answer for these kinds in a project. The
// multi-cloud kinds are not among them: see Multicloud.
func (f *Fetcher) Calls(project string, kinds []model.Kind) []Call {
	var calls []Call
	for _, c := range collections {
		if slices.ContainsFunc(c.kinds, func(kind model.Kind) bool { return slices.Contains(kinds, kind) }) {
			calls = append(calls, func(ctx context.Context) model.Inventory {
				return f.list(ctx, c, model.Gap{Project: project})
			})
		}
	}
	if slices.Contains(kinds, model.NodePool) {
		calls = append(calls, func(ctx context.Context) model.Inventory { return f.groupSizes(ctx, project) })
	}
	return calls
}
