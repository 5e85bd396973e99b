// Package audit reads Cloud Audit Logs and GKE's operations, to say who made a
// change and what happened lately. It would rather name nobody than guess.
package audit

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gkedrift/gkedrift/internal/gcp"
	"github.com/gkedrift/gkedrift/internal/model"
)

// Reader reads a project's recent past. It is safe for concurrent use.
type Reader struct {
	client *gcp.Client
	since  time.Duration
}

// New returns a reader that looks back as far as since.
func New(client *gcp.Client, since time.Duration) *Reader {
	return &Reader{client: client, since: since}
}

// Attribute says who is behind the report's changes and its missing and
// unmanaged resources. It makes one paged query for each project that has any.
// A log that cannot be read becomes a warning.
func (r *Reader) Attribute(ctx context.Context, report *model.Report) {
	byProject := map[string][]*model.Resource{}
	for i := range report.Resources {
		if resource := &report.Resources[i]; resource.Status.IsFinding() || len(resource.Changes) > 0 {
			byProject[resource.ID.Project()] = append(byProject[resource.ID.Project()], resource)
		}
	}
	projects := slices.Sorted(maps.Keys(byProject))
	warnings := make([][]model.Problem, len(projects))
	var group sync.WaitGroup
	for i, project := range projects {
		group.Go(func() {
			var calls []*call
			calls, warnings[i] = r.readLog(ctx, project)
			record := newRecord(calls, len(warnings[i]) == 0)
			for _, resource := range byProject[project] {
				record.attribute(resource)
			}
		})
	}
	group.Wait()
	report.Warnings = append(report.Warnings, slices.Concat(warnings...)...)
}

// History reads a project's log and operations. It returns all of the project's
// events, and attributed copies of the resources.
func (r *Reader) History(ctx context.Context, project string, resources []model.Resource) model.History {
	var (
		operations []operation
		unlisted   []model.Problem
		group      sync.WaitGroup
	)
	group.Go(func() { operations, unlisted = r.readOperations(ctx, project) })
	calls, unread := r.readLog(ctx, project)
	group.Wait()

	history := model.History{Resources: slices.Clone(resources), Warnings: slices.Concat(unread, unlisted)}
	history.Events = timeline(calls, settle(calls, operations), resources)
	record := newRecord(calls, len(unread) == 0)
	for i := range history.Resources {
		if resource := &history.Resources[i]; resource.ID.Project() == project {
			resource.Changes = slices.Clone(resource.Changes)
			record.attribute(resource)
		}
	}
	return history
}

func warning(project, action string, err error) []model.Problem {
	if err == nil {
		return nil
	}
	problem := gcp.Explain(action, err)
	problem.Project = project
	return []model.Problem{problem}
}
