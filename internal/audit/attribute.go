package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
)

const (
	noteSilent    = "The audit log does not tell who did this."
	noteRunning   = "The log shows no end to this call yet."
	noteCarried   = "%s had already sent this value, at %s: the later call may only have carried it along."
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
		r.name(&resource.Attribution, explain(r.withOwners(resource), resource.ID, existence(resource)))
	}
	for i := range resource.Changes {
		change := &resource.Changes[i]
		about := newSubject(resource, change)
		found := explain(r.writes[resource.ID], resource.ID, about.judge)
		requested := change.Class == model.ClassGKEManaged && found.latest != nil && found.latest.actor != nil && !found.latest.by(gke)
		if requested && !about.isVersion() && !about.isSize() {
			found, requested = explanation{}, false // a caller sends back what GKE added, such as its labels
		}
		r.name(&change.Attribution, found)
		if requested {
			change.ByNote = strings.TrimSpace(noteRequested + " " + change.ByNote)
		}
	}
}

// name leaves an earlier attribution alone when this reading of the log fell short.
func (r *record) name(attribution *model.Attribution, found explanation) {
	switch {
	case found.latest != nil && found.latest.actor != nil:
		*attribution = model.Attribution{By: found.latest.actor, ByNote: found.caveat()}
	case r.complete:
		*attribution = model.Attribution{ByNote: noteSilent}
	}
}

func (e explanation) caveat() string {
	switch {
	case e.latest.outcome == model.Running:
		return noteRunning
	case e.first != nil && e.first.actor != nil && e.first.actor.Principal != e.latest.actor.Principal:
		return fmt.Sprintf(noteCarried, e.first.actor.Principal, e.first.time.UTC().Format("2006-01-02 15:04 UTC"))
	}
	return ""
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

// explanation is what the log says of one change.
type explanation struct {
	// latest is the call to name, if any.
	latest *call
	// first is an earlier call that had already sent the same value, if any.
	first *call
}

// explain walks back to the latest call that could have made things as they
// are. It goes on past one that is poor evidence, in case there is better.
func explain(writes []write, id model.ID, judge func(write) verdict) explanation {
	var (
		found    explanation
		named    write
		strength verdict
	)
	for _, w := range writes {
		verdict := judge(w)
		if w.call.outcome == model.Running && (verdict == possible || verdict == blank || verdict == contradicts) {
			continue // it may have done nothing yet
		}
		switch {
		case verdict == unrelated:
		case verdict == contradicts, verdict == blank && found.latest != nil:
			return found
		case found.latest == nil || named.yields(strength, verdict):
			found.latest, named, strength = w.call, w, verdict
		case verdict == agrees, verdict == hints && strength == hints:
			found.first = w.call
		}
		if w.resource == id && !w.incidental && (w.effect == creates || w.effect == deletes) {
			return found // anything older befell a predecessor of the same name
		}
	}
	if named.incidental && named.call.method == "UpdateFeature" && named.call.by(terraform, pulumi) {
		return explanation{} // they always send every member, and nothing shows that this one's spec was another before
	}
	return found
}

// yields is true when a write, with its own verdict, explains less than an earlier one.
func (w write) yields(own, earlier verdict) bool {
	if w.incidental || w.call.outcome == model.Running {
		return earlier != hints || own == hints
	}
	return own == confirms || own == hints && earlier == agrees
}
