package fetch

import (
	"context"
	"net/url"
	"sync"

	"github.com/gkedrift/gkedrift/internal/gcp"
	"github.com/gkedrift/gkedrift/internal/model"
)

var clouds = map[model.Kind]struct {
	clusters, pools string
	poolKind        model.Kind
}{
	model.AttachedCluster: {clusters: "attachedClusters"},
	model.AzureCluster:    {"azureClusters", "azureNodePools", model.AzureNodePool},
	model.AWSCluster:      {"awsClusters", "awsNodePools", model.AWSNodePool},
}

// Multicloud returns the call that lists a region's attached, Azure or AWS
// clusters and then, if asked, the pools of each. That API has no wildcard.
func (f *Fetcher) Multicloud(project, region string, clusterKind model.Kind, withPools bool) Call {
	cloud := clouds[clusterKind]
	clusters := collection{
		api: gcp.Multicloud(region), path: "locations/" + region + "/" + cloud.clusters,
		field: cloud.clusters, kinds: []model.Kind{clusterKind},
	}
	if cloud.poolKind != "" {
		clusters.kinds = append(clusters.kinds, cloud.poolKind)
	}
	return func(ctx context.Context) model.Inventory {
		inventory := f.list(ctx, clusters, model.Gap{Project: project, Location: region})
		if !withPools || cloud.poolKind == "" {
			return inventory
		}
		answers := make([]model.Inventory, len(inventory.Resources))
		var group sync.WaitGroup
		for i, cluster := range inventory.Resources {
			pools := collection{
				api: clusters.api, path: clusters.path + "/" + url.PathEscape(cluster.ID.Name()) + "/" + cloud.pools,
				field: cloud.pools, kinds: []model.Kind{cloud.poolKind},
			}
			group.Go(func() { answers[i] = f.list(ctx, pools, model.Gap{Project: project, Within: cluster.ID}) })
		}
		group.Wait()
		for _, answer := range answers {
			inventory.Add(answer)
		}
		return inventory
	}
}
