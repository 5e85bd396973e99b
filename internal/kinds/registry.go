// Package kinds describes each kind of resource as data: its types in a state,
// its id, where each attribute lives in the API, what GKE changes by itself,
// how severe a change is, and how to read its health. It does no I/O.
package kinds

import "github.com/gkedrift/gkedrift/internal/model"

var registry = []*Kind{
	&cluster, &nodePool, &membership, &feature, &featureMembership, &backupPlan, &restorePlan,
	&attachedCluster, &azureCluster, &azureNodePool, &awsCluster, &awsNodePool,
}

// All returns every kind, in the order of model.Kinds.
func All() []*Kind { return registry }

// Of returns the description of a kind, or nil.
func Of(name model.Kind) *Kind { return find(func(k *Kind) bool { return k.Name == name }) }

// ByTerraformType returns the kind of a type such as google_container_cluster, or nil.
func ByTerraformType(typ string) *Kind {
	return find(func(k *Kind) bool { return k.TerraformType == typ })
}

// ByPulumiType returns the kind of a type such as gcp:container/cluster:Cluster, or nil.
func ByPulumiType(typ string) *Kind { return find(func(k *Kind) bool { return k.PulumiType == typ }) }

func find(matches func(*Kind) bool) *Kind {
	for _, kind := range registry {
		if matches(kind) {
			return kind
		}
	}
	return nil
}
