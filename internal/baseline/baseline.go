// Package baseline holds a report against an earlier one, to tell which
// findings are new, which are known, and which are over.
package baseline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/report"
)

// Load reads a baseline. One that does not exist yet gives nil and no error.
func Load(path string) (*model.Report, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the baseline: %w", err)
	}
	defer file.Close()
	earlier, err := report.Read(file)
	if err != nil {
		return nil, fmt.Errorf("cannot use the baseline %s: %w, or name a new file to start afresh", path, err)
	}
	return earlier, nil
}

// Unannounced records that nobody was told of r, so that a run with r as its
// baseline finds r's new findings new again.
func Unannounced(r *model.Report) { r.Unannounced = true }

// Apply marks current's findings as new or known, lists what is resolved, and
// carries what current could not see. It does not change earlier, which may be nil.
func Apply(current, earlier *model.Report) {
	if earlier == nil {
		earlier = &model.Report{}
	}
	current.Delta = model.Delta{Baselined: true}
	open := remember(earlier)
	for i := range current.Resources {
		mark(&current.Resources[i], open[current.Resources[i].ID], current.ScannedAt)
	}
	view := newSight(current, earlier)
	for _, id := range slices.Sorted(maps.Keys(open)) {
		var unseen []finding
		for _, old := range open[id] {
			switch how := view.fate(old); how {
			case hidden:
				unseen = append(unseen, old)
			case listed:
			default:
				current.Resolved = append(current.Resolved, model.Resolved{ID: id, Path: old.path(), How: how})
			}
		}
		current.Carried = append(current.Carried, carry(unseen)...)
	}
}

// finding is the unit that is remembered: one drifted attribute, or a whole
// resource that is missing or unmanaged.
type finding struct {
	resource *model.Resource
	// change is nil for a whole resource.
	change *model.Change
	// novelty is what the finding gets if it is seen again.
	novelty model.Novelty
}

func (f finding) path() model.Path {
	if f.change == nil {
		return ""
	}
	return f.change.Path
}

func remember(earlier *model.Report) map[model.ID][]finding {
	open := map[model.ID][]finding{}
	collect := func(resources []model.Resource, announced bool) {
		next := func(n model.Novelty) model.Novelty {
			return novelty(!announced && !n.Known(), cmp.Or(n.FirstSeen, earlier.ScannedAt))
		}
		for i := range resources {
			r := &resources[i]
			switch {
			case r.Status == model.Drifted:
				for _, change := range r.Drift() {
					open[r.ID] = append(open[r.ID], finding{r, &change, next(change.Novelty)})
				}
			case r.Status.IsFinding():
				open[r.ID] = append(open[r.ID], finding{r, nil, next(r.Novelty)})
			}
		}
	}
	collect(earlier.Resources, !earlier.Unannounced)
	collect(earlier.Carried, false)
	return open
}

func novelty(isNew bool, firstSeen time.Time) model.Novelty {
	return model.Novelty{New: &isNew, FirstSeen: firstSeen}
}

func mark(r *model.Resource, open []finding, now time.Time) {
	recall := func(same func(finding) bool) model.Novelty {
		if i := slices.IndexFunc(open, same); i >= 0 {
			return open[i].novelty
		}
		return novelty(true, now)
	}
	if !r.Status.IsFinding() {
		return
	}
	if r.Status != model.Drifted {
		r.Novelty = recall(func(old finding) bool { return old.resource.Status == r.Status })
		return
	}
	for i := range r.Changes {
		if change := &r.Changes[i]; change.Class == model.ClassDrift {
			change.Novelty = recall(func(old finding) bool {
				return old.change != nil && old.path().Effective() == change.Path.Effective() && sameValue(old.change.Live, change.Live)
			})
		}
	}
	r.Novelty = overall(r.Drift(), now)
}

// overall makes a resource new if any change is, and as old as the oldest.
func overall(drift []model.Change, latest time.Time) model.Novelty {
	isNew := false
	for _, change := range drift {
		isNew = isNew || !change.Known()
		if change.FirstSeen.Before(latest) {
			latest = change.FirstSeen
		}
	}
	return novelty(isNew, latest)
}

// carry packs one resource's unseen findings, without what would go stale.
func carry(unseen []finding) []model.Resource {
	var carried []model.Resource
	for _, old := range unseen {
		was := old.resource
		i := slices.IndexFunc(carried, func(r model.Resource) bool { return r.Status == was.Status })
		if i < 0 {
			i, carried = len(carried), append(carried, model.Resource{
				Kind: was.Kind, ID: was.ID, Parent: was.Parent, Cluster: was.Cluster, Status: was.Status,
				Source: was.Source, Address: was.Address, Attribution: was.Attribution, Novelty: old.novelty,
			})
		}
		r := &carried[i]
		if old.change == nil {
			r.Severity = was.Severity
			continue
		}
		change := *old.change
		change.Novelty = old.novelty
		r.Changes = append(r.Changes, change)
		r.Severity, r.Novelty = r.Severity.Worse(change.Severity), overall(r.Changes, r.FirstSeen)
	}
	return carried
}

// sameValue compares as JSON, since one side has been through a file.
func sameValue(a, b any) bool {
	left, leftErr := json.Marshal(a)
	right, rightErr := json.Marshal(b)
	return leftErr == nil && rightErr == nil && string(left) == string(right)
}
