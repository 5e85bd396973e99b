package compare_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/gkedrift/gkedrift/internal/model"
)

func TestSecretsAreComparedAndNeverShown(t *testing.T) {
	const masked = ": (sensitive) -> (sensitive)"
	pairings := []pairing{
		{"an attribute", model.Cluster, `{"description": {"$secret": "hush1"}}`, `{"description": "hush2"}`, "low description" + masked},
		{"an unchanged attribute", model.Cluster, `{"description": {"$secret": "hush1"}}`, `{"description": "hush1"}`, ""},
		{"a number", model.NodePool, `{"max_pods_per_node": {"$secret": 4771}}`, `{"maxPodsConstraint": {"maxPodsPerNode": "4772"}}`, "medium max_pods_per_node" + masked},
		{"a key added to a secret map", model.NodePool, `{"node_config": [{"metadata": {"$secret": {"a": "hush1"}}}]}`,
			`{"config": {"metadata": {"a": "hush1", "b": "hush2"}}}`, `medium node_config.metadata["b"]` + masked},
		{"a label's unmarked copy", model.Cluster, `{"resource_labels": {"a": {"$secret": "hush1"}}, "effective_labels": {"a": "hush1"}}`,
			`{"resourceLabels": {"a": "hush2"}}`, `low effective_labels["a"]` + masked},
		{"a natural key", model.Cluster, `{"master_authorized_networks_config": [{"cidr_blocks": [{"cidr_block": {"$secret": "hush1"}}]}]}`,
			`{"masterAuthorizedNetworksConfig": {"enabled": true, "cidrBlocks": [{"cidrBlock": "hush1"}, {"cidrBlock": "hush2"}]}}`,
			"critical master_authorized_networks_config.cidr_blocks" + masked},
		{"an item of a list", model.NodePool, `{"node_config": [{"tags": ["a", {"$secret": "hush1"}]}]}`, `{"config": {"tags": ["a", "hush2"]}}`, "medium node_config.tags" + masked},
		{"a client-only setting", model.Cluster, `{"min_master_version": {"$secret": "hush1"}}`, `{}`, ""},
		{"unmarked credentials", model.Cluster, `{"master_auth": [{"client_key": "hush1"}]}`, `{"masterAuth": {"password": "hush2"}}`, ""},
	}
	check(t, pairings)
	for _, p := range pairings {
		resource := p.judge(t)
		shown := []any{resource, resource.Evidence.Declared(), resource.Evidence.Live()}
		for _, change := range resource.Changes {
			shown = append(shown, resource.Evidence.LiveValue(change.Path))
		}
		if text, _ := json.Marshal(shown); strings.Contains(string(text), "hush") || strings.Contains(string(text), "477") {
			t.Errorf("%s shows in %s", p.name, text)
		}
	}
}

func TestASecretDoesNotShowThroughItsEcho(t *testing.T) {
	resource := pairing{kind: model.NodePool,
		declared: `{"node_config": [{"disk_size_gb": 4771, "boot_disk": [{"size_gb": {"$secret": 4771}}]}]}`,
		live:     `{"config": {"diskSizeGb": 4772, "bootDisk": {"sizeGb": "4772"}}}`}.judge(t)
	if text, _ := json.Marshal([]any{resource, resource.Evidence.Live()}); len(resource.Changes) != 1 || strings.Contains(string(text), "477") {
		t.Errorf("got %s", text)
	}
}

func TestAnInlinePoolKeepsItsClustersSecrets(t *testing.T) {
	pool := newWorld().
		declare(model.Cluster, mainID, `{"node_config": [{"metadata": {"a": {"$secret": "hush1"}}}],
			"node_pool": [{"name": "default-pool", "node_config": [{"metadata": {"a": "hush1"}}]}]}`).
		see(model.Cluster, mainID, `{"nodePools": [{"name": "default-pool", "config": {"metadata": {"a": "hush2"}}}]}`).
		resource(t, mainID+"/nodePools/default-pool")
	if got, want := outcome(pool), `medium node_config.metadata["a"]: (sensitive) -> (sensitive)`; got != want {
		t.Errorf("got %s", got)
	}
}
