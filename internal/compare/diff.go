package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/kinds"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/rules"
)

// differ walks a resource's declared attributes beside their projected live
// counterparts. Its changes are not yet classified or masked.
type differ struct {
	kind    *kinds.Kind
	subject kinds.Subject
	secrets *secrets

	steps []model.Step
	// concealed is true below a value that the state marks secret.
	concealed bool
	// omitsNulls is true for a state that may leave out a key whose value is null, as Pulumi's do.
	omitsNulls bool
	// written is worked out on first use: see generation.
	written *generation

	changes       []model.Change
	aliases       rules.Aliases
	notCompared   []model.NotCompared
	labels        []model.Label
	labelsPartial bool
	settings      model.Tree
	err           error
}

func (d *differ) block(f *kinds.Field, declared, live model.Tree) {
	for name, value := range declared {
		if child := f.Child(name); !superseded(child, declared) {
			d.at(model.Step{Name: name}, value, func(value any) { d.attribute(child, value, live[name], declared) })
		}
	}
	for name, value := range live {
		if _, recorded := declared[name]; !recorded {
			d.unrecorded(f.Child(name), value, declared)
		}
	}
}

// at visits a declared value one step further down, unwrapped if it is secret.
func (d *differ) at(step model.Step, declared any, visit func(declared any)) {
	d.steps = append(d.steps, step)
	d.inside(declared, visit)
	d.steps = d.steps[:len(d.steps)-1]
}

func (d *differ) inside(declared any, visit func(declared any)) {
	outside := d.concealed
	_, secret := declared.(model.Secret)
	d.concealed = outside || secret
	visit(model.Reveal(declared))
	d.concealed = outside
}

// superseded picks one of a plain attribute and its effective counterpart. The
// effective one is null in a state that a newer provider upgraded without a refresh.
func superseded(f *kinds.Field, siblings model.Tree) bool {
	usesEffective := func(plain *kinds.Field) bool {
		effective, recorded := siblings[plain.Effective]
		return recorded && (effective != nil || isEmpty(siblings[plain.Name]))
	}
	if f.Plain != nil {
		return !usesEffective(f.Plain)
	}
	return f.Effective != "" && usesEffective(f)
}

// unrecorded handles a live value for which the state has no key. In a block
// that is there, that means the provider did not know the attribute, unless the state omits nulls.
func (d *differ) unrecorded(f *kinds.Field, live any, siblings model.Tree) {
	if f.Plain != nil || superseded(f, siblings) || isZero(f, live) {
		return
	}
	d.at(model.Step{Name: f.Name}, nil, func(any) {
		switch {
		case siblings == nil && d.generation().mayKnow(f), d.omitsNulls && d.generation().surelyKnows(f):
			d.attribute(f, nil, live, nil)
		case !f.Attribute.Beta && !f.Inferred:
			d.skip("the state does not record it; a newer provider or a refresh would")
		}
	})
}

func (d *differ) attribute(f *kinds.Field, declared, live any, siblings model.Tree) {
	if f.Role != kinds.Compared {
		d.uncompared(f, declared)
		return
	}
	if d.concealed {
		d.secrets.fields[f.APIField] = true
	}
	switch {
	case f.IsMap():
		d.mapByKey(f, declared, live, siblings)
	case !d.readable(declared):
	case f.IsBlock() && f.Repeated():
		d.repeated(f, d.list(f, declared), asList(live), siblings)
	case f.IsBlock():
		d.single(f, d.list(f, declared), live)
	case f.Repeated():
		d.scalars(f, declared, live)
	default:
		d.scalar(f, declared, live)
	}
}

func (d *differ) uncompared(f *kinds.Field, declared any) {
	switch f.Role {
	case kinds.ClientOnly:
		if isEmpty(declared) || (declared == false && !strings.HasPrefix(f.Name, "deletion_")) {
			return
		}
		if _, unreadable := declared.(model.Unreadable); unreadable || d.concealed {
			declared = model.Masked
		}
		d.settings[string(d.path())] = d.secrets.mask(declared)
	case kinds.Skipped:
		if !isZero(f, plain(f, declared)) {
			d.skip(f.Reason)
		}
	case kinds.Unmapped:
		if !isEmpty(declared) {
			d.skip("gkedrift knows no API field for it")
		}
	}
}

func (d *differ) single(f *kinds.Field, declared []any, live any) {
	switch {
	case f.Switch && (len(declared) > 0) != (live != nil):
		d.report(f, declared, live)
	case len(declared) > 0:
		d.inside(declared[0], func(element any) { d.element(f, element, live) })
	case live != nil:
		d.block(f, nil, model.Object(live))
	}
}

func (d *differ) element(f *kinds.Field, declared, live any) {
	object, ok := declared.(model.Tree)
	switch {
	case !d.readable(declared):
	case !ok && declared != nil:
		d.misfit(f)
	default:
		d.block(f, object, model.Object(live))
	}
}

func (d *differ) scalar(f *kinds.Field, declared, live any) {
	converted, ok := convert(f, declared)
	switch {
	case !ok:
		d.misfit(f)
	case !d.same(f, converted, live):
		d.report(f, declared, orDefault(f, live))
	}
}

func (d *differ) list(f *kinds.Field, declared any) []any {
	items, ok := declared.([]any)
	if !ok && declared != nil {
		d.misfit(f)
	}
	return items
}

// readable notes a value that the state hides, and reports whether there is one to compare.
func (d *differ) readable(declared any) bool {
	hidden, unreadable := declared.(model.Unreadable)
	if unreadable {
		d.skip(hidden.Reason)
	}
	return !unreadable
}

func (d *differ) misfit(f *kinds.Field) {
	if f.Inferred {
		d.skip("its shape in the state is not that of its API field")
	} else if d.err == nil {
		d.err = fmt.Errorf("the state's %s has an unexpected shape", d.path())
	}
}

// report records a change at the current path, given the attribute's whole declared value.
func (d *differ) report(f *kinds.Field, declared, live any) {
	d.record(f, d.secrets.within(declared), plain(f, declared), live)
}

func (d *differ) record(f *kinds.Field, secret bool, declared, live any) *model.Change {
	d.changes = append(d.changes, model.Change{
		Path: d.path(), Declared: declared, Live: live, APIField: f.APIField, Sensitive: d.concealed || secret,
	})
	return &d.changes[len(d.changes)-1]
}

func (d *differ) skip(reason string) {
	if entry := (model.NotCompared{Path: d.path(), Reason: reason}); !slices.Contains(d.notCompared, entry) {
		d.notCompared = append(d.notCompared, entry)
	}
}

func (d *differ) path() model.Path {
	var path model.Path
	for _, step := range d.steps {
		path = path.Append(step)
	}
	return path
}
