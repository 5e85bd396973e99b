package kinds

import (
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/schema"
)

// Kind describes one kind of resource.
type Kind struct {
	Name          model.Kind
	TerraformType string
	PulumiType    string
	Discovery     Discovery
	identify      func(attributes model.Tree) model.ID
}

// Discovery locates a kind's body in the google.golang.org/api module.
type Discovery struct{ File, Schema string }

// Schema returns the provider's schema of the kind.
func (k *Kind) Schema() *schema.Attribute { return schema.Resource(k.TerraformType) }

var cluster = Kind{
	Name:          model.Cluster,
	TerraformType: "google_container_cluster",
	PulumiType:    "gcp:container/cluster:Cluster",
	Discovery:     Discovery{"container/v1beta1/container-api.json", "Cluster"},
	identify:      namedIn("clusters", "name"),
}

var nodePool = Kind{
	Name:          model.NodePool,
	TerraformType: "google_container_node_pool",
	PulumiType:    "gcp:container/nodePool:NodePool",
	Discovery:     Discovery{"container/v1beta1/container-api.json", "NodePool"},
	identify:      poolIn("clusters", "nodePools"),
}

var membership = Kind{
	Name:          model.Membership,
	TerraformType: "google_gke_hub_membership",
	PulumiType:    "gcp:gkehub/membership:Membership",
	Discovery:     Discovery{"gkehub/v1beta/gkehub-api.json", "Membership"},
	identify:      namedIn("memberships", "membership_id"),
}

var feature = Kind{
	Name:          model.Feature,
	TerraformType: "google_gke_hub_feature",
	PulumiType:    "gcp:gkehub/feature:Feature",
	Discovery:     Discovery{"gkehub/v1beta/gkehub-api.json", "Feature"},
	identify:      namedIn("features", "name"),
}

var featureMembership = Kind{
	Name:          model.FeatureMembership,
	TerraformType: "google_gke_hub_feature_membership",
	PulumiType:    "gcp:gkehub/featureMembership:FeatureMembership",
	Discovery:     Discovery{"gkehub/v1beta/gkehub-api.json", "MembershipFeatureSpec"},
	identify:      identifyFeatureMembership,
}

var backupPlan = Kind{
	Name:          model.BackupPlan,
	TerraformType: "google_gke_backup_backup_plan",
	PulumiType:    "gcp:gkebackup/backupPlan:BackupPlan",
	Discovery:     Discovery{"gkebackup/v1/gkebackup-api.json", "BackupPlan"},
	identify:      namedIn("backupPlans", "name"),
}

var restorePlan = Kind{
	Name:          model.RestorePlan,
	TerraformType: "google_gke_backup_restore_plan",
	PulumiType:    "gcp:gkebackup/restorePlan:RestorePlan",
	Discovery:     Discovery{"gkebackup/v1/gkebackup-api.json", "RestorePlan"},
	identify:      namedIn("restorePlans", "name"),
}

var attachedCluster = Kind{
	Name:          model.AttachedCluster,
	TerraformType: "google_container_attached_cluster",
	PulumiType:    "gcp:container/attachedCluster:AttachedCluster",
	identify:      namedIn("attachedClusters", "name"),
}

var azureCluster = Kind{
	Name:          model.AzureCluster,
	TerraformType: "google_container_azure_cluster",
	PulumiType:    "gcp:container/azureCluster:AzureCluster",
	identify:      namedIn("azureClusters", "name"),
}

var azureNodePool = Kind{
	Name:          model.AzureNodePool,
	TerraformType: "google_container_azure_node_pool",
	PulumiType:    "gcp:container/azureNodePool:AzureNodePool",
	identify:      poolIn("azureClusters", "azureNodePools"),
}

var awsCluster = Kind{
	Name:          model.AWSCluster,
	TerraformType: "google_container_aws_cluster",
	PulumiType:    "gcp:container/awsCluster:AwsCluster",
	identify:      namedIn("awsClusters", "name"),
}

var awsNodePool = Kind{
	Name:          model.AWSNodePool,
	TerraformType: "google_container_aws_node_pool",
	PulumiType:    "gcp:container/awsNodePool:AwsNodePool",
	identify:      poolIn("awsClusters", "awsNodePools"),
}
