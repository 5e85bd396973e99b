// Package fix writes what a user could run, or put in a config, to settle each
// finding. It only writes text: gkedrift changes nothing itself.
package fix

import (
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
)

// Annotate gives every resource its links, and every finding its fixes.
func Annotate(report *model.Report) {
	estate := newEstate(report)
	for i := range report.Resources {
		resource := &report.Resources[i]
		resource.Links = links(resource)
		switch resource.Status {
		case model.Drifted:
			finding := estate.finding(resource)
			resource.Fixes = []model.Fix{finding.revert(), finding.adopt()}
		case model.Missing:
			finding := estate.finding(resource)
			resource.Fixes = []model.Fix{finding.recreate(), finding.forget()}
		case model.Unmanaged:
			resource.Fixes = []model.Fix{estate.importFix(resource)}
		}
	}
}

// estate indexes a report for what a fix needs to know of other resources.
type estate struct {
	// tools is keyed by source.
	tools    map[string]tool
	fallback tool
	byID     map[model.ID]*model.Resource
	// projectSources names, for each project, the first state that declares something in it.
	projectSources map[string]string
	// inlinePools holds the clusters whose config has node_pool blocks.
	inlinePools map[model.ID]bool
	// takenNames holds TYPE.NAME for each resource, proposed imports included.
	takenNames map[string]bool
}

func newEstate(report *model.Report) *estate {
	e := &estate{
		tools:          map[string]tool{},
		fallback:       toolOf(model.State{Tool: model.Terraform}),
		byID:           make(map[model.ID]*model.Resource, len(report.Resources)),
		projectSources: map[string]string{},
		inlinePools:    map[model.ID]bool{},
		takenNames:     map[string]bool{},
	}
	for i, state := range report.States {
		e.tools[state.Source] = toolOf(state)
		if i == 0 { // the tool is a fair guess, but its workspace is not
			e.fallback = toolOf(model.State{Tool: state.Tool, Command: state.Command})
		}
	}
	for i := range report.Resources {
		resource := &report.Resources[i]
		e.byID[resource.ID] = resource
		if resource.Source == "" {
			continue
		}
		e.takenNames[localName(resource)] = true
		if project := resource.ID.Project(); e.projectSources[project] == "" {
			e.projectSources[project] = resource.Source
		}
		if e.within(resource) == inlinePoolBlocks { // a cluster comes before its pools
			e.inlinePools[resource.Parent] = true
		}
	}
	return e
}

func (e *estate) toolAt(source string) tool {
	if tool, found := e.tools[source]; found {
		return tool
	}
	return e.fallback
}

// list joins names as a sentence does.
func list(names []string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
