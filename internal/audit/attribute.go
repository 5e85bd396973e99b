package audit

import (
	"reflect"
	"slices"

	"github.com/gkedrift/gkedrift/internal/model"
)

const (
	noteSilent    = "The audit log does not tell who did this."
	noteRunning   = "The log shows no end to this call yet."
	noteRequested = "This looked automatic, but the audit log shows that it was requested."
)

// record holds the writes of the calls that did not fail, by resource, newest first.
type record struct {
	writes map[model.ID][]write
	// complete is false when some of the log was not read, so that its silence means nothing.
	complete bool
}

func newRecord(calls []*call, complete bool) *record {
	r := &record{writes: map[model.ID][]write{}, complete: complete}
	for _, c := range calls {
		if c.outcome != model.Failed {
			for _, w := range c.writes() {
				r.writes[w.resource] = append(r.writes[w.resource], w)
			}
		}
	}
	return r
}

func (r *record) attribute(resource *model.Resource) {
	if resource.Status == model.Missing || resource.Status == model.Unmanaged {
		r.name(&resource.Attribution, culprit(r.withOwners(resource), resource.ID, existence(resource)))
	}
	for i := range resource.Changes {
		change := &resource.Changes[i]
		about := newSubject(resource, change)
		found := culprit(r.writes[resource.ID], resource.ID, about.judge)
		requested := change.Class == model.ClassGKEManaged && found != nil && found.actor != nil && found.actor.Tool != gke
		if requested && !about.isVersion() && !about.isSize() {
			found, requested = nil, false // a caller sends back what GKE added, such as its labels
		}
		r.name(&change.Attribution, found)
		if requested {
			change.ByNote = noteRequested
		}
	}
}

// name leaves an earlier attribution alone when this reading of the log fell short.
func (r *record) name(attribution *model.Attribution, found *call) {
	switch {
	case found != nil && found.actor != nil:
		*attribution = model.Attribution{By: found.actor}
		if found.outcome == model.Running {
			attribution.ByNote = noteRunning
		}
	case r.complete:
		*attribution = model.Attribution{ByNote: noteSilent}
	}
}

// withOwners adds, to a resource's writes, the deletions that take it along.
func (r *record) withOwners(resource *model.Resource) []write {
	owners := []model.ID{resource.ID.Owner()}
	if resource.Kind == model.FeatureMembership {
		owners = append(owners, model.NewID(resource.ID.Project(), "global", "features", resource.ID.Name()))
	}
	writes := slices.Clone(r.writes[resource.ID])
	for _, owner := range owners {
		for _, w := range r.writes[owner] {
			if w.effect == deletes {
				writes = append(writes, w)
			}
		}
	}
	slices.SortStableFunc(writes, func(a, b write) int { return b.call.time.Compare(a.call.time) })
	return writes
}

// culprit walks back to the call that made things as they are. That is the
// latest one which could have, unless an earlier call had already sent the
// value and the later one only carried it along while it changed something else.
func culprit(writes []write, id model.ID, judge func(write) verdict) *call {
	var (
		found     *write
		strongest verdict
	)
	for _, w := range writes {
		verdict := judge(w)
		if w.call.outcome == model.Running && verdict != agrees && verdict != omits {
			continue // it may have done nothing yet
		}
		switch {
		case verdict == contradicts:
			return callOf(found)
		case verdict > strongest, verdict == strongest && verdict >= omits && !repeats(found.call, w.call):
			found, strongest = &w, verdict
		}
		if w.resource == id && !w.wholesale && (w.effect == creates || w.effect == deletes) {
			return callOf(found) // anything older befell a predecessor of the same name
		}
	}
	if found != nil && found.wholesale {
		return nil // nothing shows that the value was another before
	}
	return callOf(found)
}

func callOf(w *write) *call {
	if w == nil {
		return nil
	}
	return w.call
}

// repeats is true when the later call asked for just the same, and succeeded.
func repeats(later, earlier *call) bool {
	keys := settings(later.request)
	return later.outcome == model.Succeeded && later.method == earlier.method && slices.Equal(keys, settings(earlier.request)) &&
		!slices.ContainsFunc(keys, func(key string) bool { return !reflect.DeepEqual(later.request[key], earlier.request[key]) })
}
