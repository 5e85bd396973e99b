package tree

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gkedrift/gkedrift/internal/model"
)

func outline(root *Node, view View) string {
	var listing Listing
	listing.List(root, view)
	var rows []string
	for _, row := range listing.Rows {
		rows = append(rows, fmt.Sprintf("%s%s:%d", strings.Repeat(">", row.Depth), row.Name, row.Tally.Findings))
	}
	return strings.Join(rows, " ")
}

func TestEveryResourceHasAPlace(t *testing.T) {
	cluster, loose := model.NewID("app", "l", "clusters", "main"), model.NewID("hub", "l", "memberships", "loose")
	estate := Build(&model.Report{Scope: model.Scope{Projects: []string{"empty"}}, Resources: []model.Resource{
		{Kind: model.BackupPlan, ID: model.NewID("hub", "l", "backupPlans", "daily"), Cluster: cluster, Status: model.Missing, Severity: model.High},
		{Kind: model.Cluster, ID: cluster, Status: model.InSync},
		{Kind: model.RestorePlan, ID: model.NewID("hub", "l", "restorePlans", "orphan"), Parent: cluster + "-old", Status: model.Unmanaged, Severity: model.Low},
		{Kind: model.Feature, ID: model.NewID("hub", "l", "features", "mesh"), Status: model.InSync},
		{Kind: model.FeatureMembership, ID: loose.Child("features", "sync"), Parent: loose, Status: model.InSync},
		{Kind: model.Membership, ID: loose, Status: model.InSync},
	}})
	want := "app:2 >main:1 >>daily:1 >main-old:1 >>orphan:1 empty:0 hub:0 >fleet:0 >>loose:0 >>>sync:0 >>mesh:0"
	if got := outline(estate.ByPlace, View{ShowAll: true}); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestOneLabelOnManyClustersIsOneRow(t *testing.T) {
	var report model.Report
	for i := range 80 {
		// Older providers have no effective_labels.
		path := []model.Path{"effective_labels", "resource_labels"}[i%2].Key("team")
		report.Resources = append(report.Resources, model.Resource{
			Kind: model.Cluster, ID: model.NewID("app", "l", "clusters", fmt.Sprint(i)), Status: model.Drifted,
			Changes: []model.Change{{Path: path, Class: model.ClassDrift}, {Path: "master_version", Class: model.ClassGKEManaged}},
		})
	}
	root := Build(&report).ByChange
	if got, want := outline(root, View{}), `effective_labels["team"]:80`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := outline(root, View{ShowAll: true}), `effective_labels["team"]:80 master_version:0`; got != want {
		t.Errorf("with everything shown, got %s, want %s", got, want)
	}
}
