// Package compare matches declared resources with live ones, projects the live
// into the state's shape, diffs the two and classifies what differs. It does no
// I/O and reads no clock.
package compare

import (
	"runtime"
	"slices"
	"sync"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/rules"
)

// Input is both sides of a scan, whole.
type Input struct {
	Declared model.Estate
	Live     model.Inventory
	Scope    model.Scope
	Rules    rules.Set
	// ResolveNumber returns a project number's id, or the number if it cannot.
	// It is seldom called, but then concurrently.
	ResolveNumber func(number string) string
}

// Result holds the verdicts, ordered by id, and the problems met on the way.
type Result struct {
	Resources        []model.Resource
	Errors, Warnings []model.Problem
}

// Run gives a verdict on every resource in scope.
func Run(in Input) Result {
	e := newEstate(in)
	entries := e.sorted(e.inScope)
	verdicts := make([]verdict, len(entries))
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() {
			for i := worker; i < len(entries); i += workers {
				verdicts[i] = e.judge(entries[i])
			}
		})
	}
	group.Wait()

	result := Result{Resources: make([]model.Resource, 0, len(verdicts)), Warnings: e.warnings}
	for i := range verdicts {
		if v := &verdicts[i]; v.Status != "" && e.selected(&v.Resource) {
			result.Resources = append(result.Resources, v.Resource)
			result.Errors = append(result.Errors, v.problems...)
		}
	}
	result.Errors = append(result.Errors, e.gapErrors(result.Resources)...)
	return result
}

// selected applies --cluster and --only-managed.
func (e *estate) selected(r *model.Resource) bool {
	if len(e.Scope.Clusters) > 0 && !slices.ContainsFunc(e.Scope.Clusters, func(name string) bool { return IsNamed(r.Root(), name) }) {
		return false
	}
	if !e.Scope.OnlyManaged || r.Source != "" {
		return true
	}
	cluster := e.entries[r.Parent]
	return r.Kind.IsPool() && cluster != nil && cluster.own != nil
}

// IsNamed tells whether --cluster name, a short name or a full id, means this cluster.
func IsNamed(cluster model.ID, name string) bool {
	return cluster != "" && (cluster.Name() == name || cluster == model.ParseID(name))
}
