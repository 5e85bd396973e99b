package compare

import (
	"maps"
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/kinds"
	"github.com/gkedrift/gkedrift/internal/model"
)

// scalars compares a list of scalars as one value, in any order: GKE keeps the order of none.
func (d *differ) scalars(f *kinds.Field, declared, live any) {
	items := slices.Clone(d.list(f, declared))
	if !d.allReadable(items) {
		return
	}
	for i, item := range items {
		var ok bool
		if items[i], ok = convert(f, model.Reveal(item)); !ok {
			d.misfit(f)
			return
		}
	}
	if !sameItems(items, asList(live), func(a, b any) bool { return d.same(f, a, b) }) {
		d.report(f, declared, live)
	}
}

func (d *differ) allReadable(items []any) bool {
	return !slices.ContainsFunc(items, func(item any) bool { return !d.readable(model.Reveal(item)) })
}

func sameItems(declared, live []any, same func(declared, live any) bool) bool {
	if len(declared) != len(live) {
		return false
	}
	unmatched := slices.Clone(live)
	for _, item := range declared {
		i := slices.IndexFunc(unmatched, func(other any) bool { return same(item, other) })
		if i < 0 {
			return false
		}
		unmatched = slices.Delete(unmatched, i, i+1)
	}
	return true
}

func (d *differ) repeated(f *kinds.Field, declared, live []any, siblings model.Tree) {
	if len(declared)+len(live) == 0 || !d.allReadable(declared) {
		return
	}
	same := func(a, b any) bool { return d.sameElement(f, a, b) }
	switch {
	case len(f.Key) == 0:
		d.byIndex(f, declared, live, same)
	case !d.concealed && !slices.ContainsFunc(declared, func(element any) bool { return d.hasSecretKey(f, element) }):
		d.byKey(f, declared, live, siblings, same)
	case !sameItems(declared, live, same): // a key in the path would give the secret away
		d.record(f, true, plain(f, declared), live)
	}
}

func (d *differ) sameElement(f *kinds.Field, declared, live any) bool {
	trial := differ{kind: d.kind, subject: d.subject, secrets: d.secrets, steps: d.steps, omitsNulls: d.omitsNulls, written: d.written, settings: model.Tree{}}
	trial.element(f, model.Reveal(declared), live)
	return len(trial.changes) == 0 && trial.err == nil
}

func (d *differ) hasSecretKey(f *kinds.Field, element any) bool {
	return slices.ContainsFunc(f.Key, func(key string) bool {
		value := model.Get(element, key)
		_, unreadable := value.(model.Unreadable)
		return unreadable || d.secrets.within(value)
	})
}

func (d *differ) byKey(f *kinds.Field, declared, live []any, siblings model.Tree, same func(a, b any) bool) {
	before, after := groupByKey(f, declared), groupByKey(f, live)
	for _, key := range unionOfKeys(before, after) {
		first := len(d.changes)
		d.at(model.Step{Form: model.KeyStep, Name: key}, nil, func(any) {
			if len(before[key]) <= 1 && len(after[key]) <= 1 {
				d.pair(f, before[key], after[key])
			} else if !sameItems(before[key], after[key], same) {
				d.report(f, before[key], orNil(after[key]))
			}
		})
		for i := first; f.Plain != nil && i < len(d.changes); i++ {
			d.changes[i].Origin = model.FromOutside
			if groupByKey(f, model.GetList(siblings, f.Plain.Name))[key] != nil {
				d.changes[i].Origin = model.FromConfig
			}
		}
	}
}

// byIndex reports a reordering as one change, and an insertion without shifting all that follows it.
func (d *differ) byIndex(f *kinds.Field, declared, live []any, same func(a, b any) bool) {
	start, declaredEnd, liveEnd := 0, len(declared), len(live)
	for ; start < min(declaredEnd, liveEnd) && same(declared[start], live[start]); start++ {
		d.pairAt(f, start, declared[start:start+1], live[start:start+1]) // for what it does not compare
	}
	for start < min(declaredEnd, liveEnd) && same(declared[declaredEnd-1], live[liveEnd-1]) {
		declaredEnd, liveEnd = declaredEnd-1, liveEnd-1
	}
	before, after := declared[start:declaredEnd], live[start:liveEnd]
	if len(before) > 0 && len(after) > 0 && (len(before) != len(after) || sameItems(before, after, same)) {
		d.report(f, declared, live)
		return
	}
	for i := range max(len(before), len(after)) {
		d.pairAt(f, start+i, before[min(i, len(before)):], after[min(i, len(after)):])
	}
}

func (d *differ) pairAt(f *kinds.Field, index int, declared, live []any) {
	d.at(model.Step{Form: model.IndexStep, Index: index}, nil, func(any) { d.pair(f, declared, live) })
}

// pair compares the first element of each list. One of the lists may be empty.
func (d *differ) pair(f *kinds.Field, declared, live []any) {
	switch {
	case len(declared) == 0:
		d.record(f, false, nil, live[0])
	case len(live) == 0:
		d.record(f, d.secrets.within(declared[0]), plainElement(f, orEmptyBlock(declared[0])), nil)
	default:
		d.inside(declared[0], func(element any) { d.element(f, element, live[0]) })
	}
}

func orNil(items []any) any {
	if len(items) == 0 {
		return nil
	}
	return items
}

func orEmptyBlock(element any) any {
	if element == nil {
		return model.Tree{}
	}
	return element
}

func groupByKey(f *kinds.Field, elements []any) map[string][]any {
	groups := map[string][]any{}
	for _, element := range elements {
		key := naturalKey(f, element)
		groups[key] = append(groups[key], element)
	}
	return groups
}

// naturalKey names a declared or projected element of a repeated block.
func naturalKey(f *kinds.Field, element any) string {
	var parts []string
	for _, attribute := range f.Key {
		part := model.GetString(element, attribute)
		if key := f.Known(attribute); key != nil && key.Reference {
			part = model.ID(part).Name()
		} else if key != nil && key.Spell != nil {
			part = key.Spell(part)
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "/")
}

func unionOfKeys[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
