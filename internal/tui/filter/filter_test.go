package filter

import (
	"strings"
	"testing"

	"github.com/gkedrift/gkedrift/internal/model"
)

var projects = []string{"shop", "shop-2"}

var resources = []model.Resource{
	{
		Kind: model.NodePool, ID: "projects/shop/locations/l/clusters/main/nodePools/web", Address: "urn:pulumi:prod::Web",
		Status: model.Drifted, Severity: model.High, Health: &model.Health{State: model.Trouble, Messages: []string{"Stockout"}},
		Changes: []model.Change{{Path: `effective_labels["Team"]`, Live: "Payments"}}, Novelty: model.Novelty{New: new(true)},
	},
	{Kind: model.Feature, ID: "projects/shop-2/locations/l/features/mesh", Status: model.InSync, Health: &model.Health{State: model.Healthy}},
	{
		Kind: model.FeatureMembership, ID: "projects/shop-2/locations/l/memberships/m/features/sync",
		Status: model.Missing, Severity: model.Critical, Novelty: model.Novelty{New: new(false)},
	},
}

func matching(input string) string {
	var names []string
	for i := range resources {
		if Parse(input, projects).Matches(ForResource(&resources[i])) {
			names = append(names, resources[i].ID.Name())
		}
	}
	return strings.Join(names, " ")
}

var cases = map[string]string{
	"":                               "web mesh sync",
	"kind: ! !status: severity:,":    "web mesh sync",
	"PAYMENTS stockout":              "web",
	"urn:pulumi:prod":                "web",
	"web mesh":                       "",
	"!web":                           "mesh sync",
	"kind:pool":                      "web",
	"kind:node-pool":                 "web",
	"kind:feat":                      "mesh sync",
	"kind:feature":                   "mesh",
	"!kind:feature":                  "web sync",
	"kind:!feature":                  "web sync",
	"status:drifted,missing":         "web sync",
	"status:drifted status:missing":  "web sync",
	"!status:drifted !status:in_syn": "sync",
	"severity:high":                  "web",
	"severity:high+":                 "web sync",
	"project:shop":                   "web",
	"project:sho":                    "web mesh sync",
	`path:labels["team"]`:            "web",
	"path:resource_labels":           "web",
	"path:payments":                  "",
	"health:trouble":                 "web",
	"!health:ok":                     "web sync",
	"is:new":                         "web",
	"is:known":                       "sync",
}

func TestMatches(t *testing.T) {
	for input, want := range cases {
		if got := matching(input); got != want {
			t.Errorf("%q matches %q, want %q", input, got, want)
		}
	}
}

// FuzzParse holds that a term and its negation split the resources between them.
func FuzzParse(f *testing.F) {
	for input := range cases {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		matching(input)
		for word := range strings.FieldsSeq(input) {
			query := Parse(word, projects)
			if len(query) == 0 || word[0] == '!' {
				continue
			}
			for i := range resources {
				if subject := ForResource(&resources[i]); query.Matches(subject) == Parse("!"+word, projects).Matches(subject) {
					t.Fatalf("%q and its negation agree on %s", word, resources[i].ID)
				}
			}
		}
	})
}
