package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/gkedrift/gkedrift/internal/display"
	"github.com/gkedrift/gkedrift/internal/gcp"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/state"
)

// run is one Load. Only Load's goroutine touches it: readers send it events, so
// that one which is stuck on a pipe or a dead mount can be left behind.
type run struct {
	*Loader
	ctx     context.Context
	each    func(model.State, []model.Declared)
	events  chan func()
	seen    map[string]bool
	pending map[*target]bool

	documents []*state.Document
	estate    model.Estate
	// skipped holds what had no state in it, to explain an estate with none.
	skipped []model.Problem
}

// absence is the failure of a service that has no state at a place it knows.
type absence struct{ model.Problem }

func (a absence) Unwrap() error { return a.Problem }

// caution is a failure that deserves only a warning.
type caution struct{ model.Problem }

func (r *run) start(t target) {
	if r.seen[t.identity()] {
		return
	}
	r.seen[t.identity()] = true
	if r.excludes(t) {
		r.estate.Excluded = append(r.estate.Excluded, t.name)
		return
	}
	r.pending[&t] = true
	go func() {
		document, err := r.visit(t)
		r.send(func() {
			delete(r.pending, &t)
			r.record(t, document, err)
		})
	}()
}

func (r *run) visit(t target) (document *state.Document, err error) {
	defer survive(&err)
	if t.list == nil {
		return t.read(r.ctx)
	}
	return nil, t.list(r.ctx, func(listed target) { r.send(func() { r.start(listed) }) })
}

// survive keeps a bug on a reader's goroutine from ending the program with
// Go's status 2, which means drift.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = model.Problem{Message: fmt.Sprint("internal error: ", cause), Cure: "please report it, and skip this state with --exclude-state"}
	}
}

func (r *run) send(event func()) {
	select {
	case r.events <- event:
	case <-r.ctx.Done():
	}
}

func (r *run) wait() {
	for len(r.pending) > 0 {
		select {
		case event := <-r.events:
			event()
		case <-r.ctx.Done():
			for t := range r.pending {
				r.record(*t, nil, r.ctx.Err())
			}
			return
		}
	}
}

func (r *run) record(t target, document *state.Document, err error) {
	switch {
	case err != nil:
		r.recordFailure(t, err)
	case document == nil: // a listing has ended
	case document.Backend != nil:
		r.start(r.follow(t, document.Backend))
	default:
		read := *document
		read.State.Workspace = cmp.Or(t.workspace, read.State.Workspace)
		r.documents = append(r.documents, &read)
		if r.each != nil {
			r.each(read.State, slices.Clone(read.Resources))
		}
	}
}

func (r *run) recordFailure(t target, err error) {
	problem := describe(err)
	problem.Source = t.name
	_, absent := errors.AsType[absence](err)
	_, cautioned := errors.AsType[caution](err)
	foreign := errors.Is(err, state.ErrForeign) || errors.Is(err, state.ErrNotJSON)
	switch {
	case errors.Is(err, errDetached):
	case cautioned, t.origin == pointed && absent, t.origin == matched && foreign:
		r.estate.Warnings = append(r.estate.Warnings, problem)
	case t.origin != named && (absent || errors.Is(err, state.ErrEmpty)):
		r.skipped = append(r.skipped, problem)
	default:
		r.estate.Errors = append(r.estate.Errors, problem)
	}
}

func describe(err error) model.Problem {
	if form, ok := errors.AsType[*state.FormError](err); ok {
		return model.Problem{Message: form.Message, Cure: form.Cure}
	}
	if warning, ok := errors.AsType[caution](err); ok {
		return warning.Problem
	}
	failure, onDisk := errors.AsType[*fs.PathError](err)
	switch {
	case !onDisk:
		return gcp.Explain("read the state", err)
	case errors.Is(err, fs.ErrNotExist):
		return model.Problem{Message: "no such file or folder", Cure: "check the path given to --state"}
	}
	return model.Problem{
		Message: "cannot be read: " + failure.Err.Error(),
		Cure:    "check the path and its permissions, or skip it with --exclude-state",
	}
}

// conclude orders what was read, and decides whether it makes a report.
func (r *run) conclude() (model.Estate, error) {
	estate := &r.estate
	slices.SortFunc(r.documents, func(a, b *state.Document) int { return cmp.Compare(a.State.Source, b.State.Source) })
	var misfits []model.Problem
	fits := false
	for _, document := range r.documents {
		estate.States = append(estate.States, document.State)
		estate.Resources = append(estate.Resources, document.Resources...)
		estate.Errors = append(estate.Errors, document.Errors...)
		estate.Warnings = append(estate.Warnings, document.Warnings...)
		fits = fits || document.Passphrase == state.Fits
		if document.Passphrase == state.Misfits {
			misfit := r.keys.Misfit("this stack")
			misfit.Source = document.State.Source
			misfits = append(misfits, misfit)
		}
	}
	estate.Warnings = append(estate.Warnings, misfits...)
	estate.Excluded = slices.Compact(slices.Sorted(slices.Values(estate.Excluded)))
	for _, problems := range [][]model.Problem{estate.Errors, estate.Warnings, r.skipped} {
		slices.SortStableFunc(problems, func(a, b model.Problem) int { return cmp.Compare(a.Source, b.Source) })
	}
	switch {
	case len(estate.States) == 0:
		return *estate, r.whyNoState()
	case fits || len(misfits) == 0 || r.interrupted():
		return *estate, nil
	case len(misfits) == 1:
		return *estate, misfits[0]
	}
	return *estate, r.keys.Misfit("any of the " + display.Count(len(misfits), "stack"))
}

// interrupted means that some stack, perhaps the one that the passphrase fits, may be unread.
func (r *run) interrupted() bool { return r.ctx.Err() != nil }

func (r *run) whyNoState() error {
	problems := slices.Concat(r.estate.Errors, r.estate.Warnings)
	switch {
	case len(problems) > 1:
		return fmt.Errorf("%w (and %s could not be read)", problems[0], display.Count(len(problems)-1, "other state"))
	case len(problems) == 1:
		return problems[0]
	case len(r.estate.Excluded) > 0:
		return errors.New("--exclude-state leaves no state to read; narrow it, or name another state with --state")
	case len(r.options.Specs) == 0:
		return ErrNoState
	case len(r.skipped) > 0:
		return r.skipped[0]
	}
	return errNothingThere
}
