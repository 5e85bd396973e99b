package fix

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
)

const console = "https://console.cloud.google.com/"

func links(r *model.Resource) model.Links {
	project := "?project=" + escape(r.ID.Project())
	return model.Links{
		Console: console + "kubernetes/" + consolePage(r) + project,
		Logs:    console + "logs/query;query=" + escape(logQuery(r)) + ";duration=P30D" + project,
	}
}

// consolePage gives the resource's own page where the console has a known
// address for one, and otherwise the page that lists it.
func consolePage(r *model.Resource) string {
	location, name := escape(r.ID.Location()), escape(r.ID.Name())
	exists := r.Status != model.Missing
	switch {
	case r.Kind == model.Cluster && exists:
		return "clusters/details/" + location + "/" + name + "/details"
	case r.Kind == model.NodePool && exists:
		return "nodepool/" + location + "/" + escape(r.ID.Owner().Name()) + "/" + name
	case r.Kind == model.NodePool:
		return "clusters/details/" + location + "/" + escape(r.ID.Owner().Name()) + "/nodes"
	case r.Kind == model.BackupPlan && exists:
		return "backups/locations/" + location + "/backupPlans/" + name + "/backups"
	case r.Kind == model.BackupPlan:
		return "backups/backupPlans"
	case r.Kind == model.RestorePlan:
		return "backups/restorePlans"
	case r.Kind == model.Feature || r.Kind == model.FeatureMembership:
		return "features/overview"
	}
	return "list/overview"
}

// logQuery finds the calls that could have changed the resource. Its patterns
// start at the location, because entries spell what precedes it in several
// ways. It has no parentheses, which the console reads as part of its route.
func logQuery(r *model.Resource) string {
	own := namePattern(r.ID)
	pattern, more := own+"$|"+own+"/", ""
	switch r.Kind {
	case model.NodePool: // UpdateCluster can change a pool too
		pattern = own + "$|" + namePattern(r.ID.Owner()) + "$"
		more = "\n" + `protoPayload.resourceName:"/nodePools/" OR protoPayload.request.update.desiredNodePoolId=` + quote(r.ID.Name())
	case model.FeatureMembership: // and so can UpdateFeature a member's settings
		pattern = own + "$|" + namePattern(model.NewID(r.ID.Project(), "global", "features", r.ID.Name())) + "$"
	}
	return "logName=" + quote("projects/"+r.ID.Project()+"/logs/cloudaudit.googleapis.com%2Factivity") +
		"\nprotoPayload.resourceName=~" + quote(pattern) + more
}

var specialInPattern = regexp.MustCompile(`[^\w/-]`)

// namePattern lets a dot stand for any character that a pattern would act on.
func namePattern(id model.ID) string {
	_, fromLocation, _ := strings.Cut(string(id), "/locations")
	return specialInPattern.ReplaceAllString(fromLocation, ".")
}

// escape serves for a path segment and a query value alike.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
