package audit

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gkedrift/gkedrift/internal/gcp"
	"github.com/gkedrift/gkedrift/internal/model"
)

// operation is one of GKE's. Its name is the operation id of the call that began it.
type operation struct {
	name string
	model.Event
}

func (r *Reader) readOperations(ctx context.Context, project string) ([]operation, []model.Problem) {
	var operations []operation
	list := gcp.List{API: gcp.Operations, Path: "projects/" + url.PathEscape(project) + "/locations/-/operations", Field: "operations"}
	err := r.client.Pages(ctx, list, func(page model.Tree) error {
		for _, item := range model.GetList(page, "operations") {
			next := parseOperation(project, item)
			if next.Resource != "" && (next.Outcome == model.Running || time.Since(next.Time) <= r.since) {
				operations = append(operations, next)
			}
		}
		if len(model.GetList(page, "missingZones")) > 0 {
			return errors.New("some zones are unreachable")
		}
		return nil
	})
	return operations, warning(project, "list GKE's operations", err)
}

func parseOperation(project string, item any) operation {
	started, err := time.Parse(time.RFC3339, model.GetString(item, "startTime"))
	if err != nil {
		started = time.Now() // a pending one may have none, and belongs at the top
	}
	event := model.Event{Time: started, Action: model.GetString(item, "operationType"), Outcome: model.Succeeded, Detail: model.GetString(item, "detail")}
	if target := model.ParseID(model.GetString(item, "targetLink")); target != "" {
		event.Resource = target.InProject(project)
	}
	switch {
	case !isZero(model.Get(item, "error")):
		event.Outcome, event.Detail = model.Failed, cmp.Or(model.GetString(item, "error.message"), model.GetString(item, "statusMessage"))
	case model.GetString(item, "status") != "DONE":
		event.Outcome = model.Running
	}
	return operation{model.GetString(item, "name"), event}
}

// settle gives calls the outcomes of their operations, which the log lags
// behind, and returns the operations that no call explains.
func settle(calls []*call, operations []operation) []model.Event {
	byOperation := map[string]*call{}
	for _, c := range calls {
		if c.operation != "" {
			byOperation[c.operation] = c
		}
	}
	var unexplained []model.Event
	for _, op := range operations {
		switch c := byOperation[op.name]; {
		case c == nil:
			unexplained = append(unexplained, op.Event)
		case c.outcome == model.Running || op.Outcome == model.Failed:
			c.outcome, c.failure = op.Outcome, op.Detail
		}
	}
	return unexplained
}

func timeline(calls []*call, events []model.Event, resources []model.Resource) []model.Event {
	secretive := map[model.ID]bool{}
	for _, resource := range resources {
		secretive[resource.ID] = slices.ContainsFunc(resource.Changes, func(change model.Change) bool { return change.Sensitive })
	}
	for _, c := range calls {
		events = append(events, c.events(secretive)...)
	}
	slices.SortStableFunc(events, func(a, b model.Event) int { return b.Time.Compare(a.Time) })
	return events
}

// events has one entry for each resource that the call wrote to.
func (c *call) events(secretive map[model.ID]bool) []model.Event {
	details := map[model.ID][]string{}
	for _, w := range c.writes() {
		switch {
		case w.effect == creates || w.mirror:
		case w.effect == deletes:
			details[w.resource] = nil
		default:
			details[w.resource] = append(details[w.resource], describe(strings.Join(w.field, "."), w.value, !secretive[w.resource])...)
		}
	}
	if len(details) == 0 || strings.HasPrefix(c.method, "Create") {
		details = map[model.ID][]string{c.resource: nil}
	}
	var events []model.Event
	for _, resource := range slices.Sorted(maps.Keys(details)) {
		parts := details[resource]
		if len(parts) > maxDetails {
			parts = append(parts[:maxDetails], "…")
		}
		event := model.Event{Time: c.time, Resource: resource, Action: c.method, Outcome: c.outcome, Detail: strings.Join(parts, ", "), By: c.actor}
		if c.outcome == model.Failed {
			event.Detail = c.failure
		}
		events = append(events, event)
	}
	return events
}

const maxDetails = 6

// plainValue admits numbers, flags and versions. Free text is never shown,
// because only a state knows which of it is secret.
var plainValue = regexp.MustCompile(`^(true|false|latest|\d{1,9}|\d+\.\d+(\.\d+(-gke\.\d+)?)?)$`)

func describe(field string, value any, withValues bool) []string {
	object, _ := value.(model.Tree)
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(object)) {
		parts = append(parts, describe(strings.TrimPrefix(field+"."+name, "."), object[name], withValues)...)
	}
	switch {
	case len(parts) > 0 || field == "":
		return parts
	case withValues && plainValue.MatchString(text(value)):
		return []string{field + "=" + text(value)}
	}
	return []string{field}
}
