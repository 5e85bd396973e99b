package schema

import "testing"

func TestPulumiNames(t *testing.T) {
	cluster := Resource("google_container_cluster")
	for path, want := range map[string]string{
		"enable_l4_ilb_subsetting":       "enableL4IlbSubsetting",
		"terraform_labels":               "pulumiLabels",
		"node_pool":                      "nodePools",
		"node_locations":                 "nodeLocations",
		"node_config":                    "nodeConfig",
		"node_config.taint":              "taints",
		"autopilot_privileged_admission": "autopilotPrivilegedAdmissions",

		"node_config.sole_tenant_config.node_affinity":                    "nodeAffinities",
		"node_config.linux_node_config.hugepages_config.hugepage_size_1g": "hugepageSize1g",
	} {
		if got := cluster.At(path).PulumiName(); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

func TestNoTwoSiblingsShareAPulumiName(t *testing.T) {
	var walk func(*Attribute)
	walk = func(parent *Attribute) {
		for _, child := range parent.Children {
			if other := parent.ChildByPulumiName(child.PulumiName()); other != child {
				t.Errorf("%s and %s, in %s", child.Name, other.Name, parent.Name)
			}
			walk(child)
		}
	}
	walk(resources())
}
