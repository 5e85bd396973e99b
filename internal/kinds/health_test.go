package kinds

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/gkedrift/gkedrift/internal/model"
)

func TestHealth(t *testing.T) {
	for _, c := range []struct {
		kind       model.Kind
		body, want string
	}{
		{model.Cluster, `{"status": "RUNNING"}`, "{ok []}"},
		{model.Cluster, `{"status": "RECONCILING"}`, "{busy [RECONCILING]}"},
		{model.NodePool, `{"status": "RECONCILING", "conditions": [{"code": "GCE_STOCKOUT", "canonicalCode": "UNAVAILABLE", "message": "m"}]}`, "{trouble [RECONCILING GCE_STOCKOUT: m]}"},
		{model.Membership, `{"state": {"code": "READY"}, "endpoint": {"gkeCluster": {"clusterMissing": true}}}`, "{trouble [its cluster is gone]}"},
		{model.Feature, `{"membershipStates": {"a/m": {"state": {"code": "ERROR", "description": "d"}}}}`, "{trouble [ERROR: m: d]}"},
		{model.FeatureMembership, `{"membershipState": {"configmanagement": {"configSyncState": {"syncState": {"errors": [{"errorMessage": "e"}]}}}}}`, "{trouble [Config Sync: e]}"},
		{model.FeatureMembership, `{"membershipState": {"policycontroller": {"state": "CLUSTER_ERROR"}}}`, "{trouble [Policy Controller: CLUSTER_ERROR]}"},
		{model.FeatureMembership, `{"membershipState": {"policycontroller": {"componentStates": {"audit": {"state": "DEGRADED", "details": "d"}}}}}`, "{trouble [Policy Controller: audit: DEGRADED: d]}"},
		{model.BackupPlan, `{"state": "READY", "rpoRiskLevel": 2}`, "{ok []}"},
		{model.BackupPlan, `{"backupSchedule": {"paused": true}, "rpoRiskLevel": 4, "rpoRiskReason": "r"}`, "{trouble [backups are paused RPO risk 4 of 5: r]}"},
		{model.RestorePlan, `{"state": "FAILED", "stateReason": "r"}`, "{trouble [FAILED: r]}"},
		{model.AWSCluster, `{"state": "RUNNING", "reconciling": true}`, "{busy [RECONCILING]}"},
	} {
		var body model.Tree
		if err := json.Unmarshal([]byte(c.body), &body); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(Of(c.kind).Health(body)); got != c.want {
			t.Errorf("%s %s: got %s", c.kind, c.body, got)
		}
	}
}
