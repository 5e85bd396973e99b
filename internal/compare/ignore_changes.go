package compare

import (
	"slices"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/rules"
)

// ignoredByProgram tells whether Pulumi's ignoreChanges covers a change.
func (d *differ) ignoredByProgram(declared *declaration, path model.Path) bool {
	return slices.ContainsFunc(declared.IgnoreChanges, func(pattern model.Path) bool {
		steps, err := rules.PatternSteps(pattern)
		steps, applies := relativeTo(declared.in, steps)
		return err == nil && applies && (len(steps) == 0 || rules.NewPathPattern(d.withKeys(steps)).Covers(path))
	})
}

// relativeTo respells a cluster's pattern for the pool that is declared inside it, at in.
func relativeTo(in model.Path, pattern []model.Step) (rest []model.Step, applies bool) {
	if in == "" || len(pattern) == 0 || pattern[0].Name == "node_config" {
		return pattern, true
	}
	place, _ := in.Steps()
	shared := min(len(place), len(pattern))
	return pattern[shared:], slices.EqualFunc(pattern[:shared], place[:shared], func(a, b model.Step) bool { return a == b || a.Name == "*" })
}

// withKeys turns positions into the natural keys by which changes name elements.
func (d *differ) withKeys(steps []model.Step) (pattern model.Path) {
	f, value := d.kind.Fields(), any(d.subject.Declared)
	for _, step := range steps {
		switch elements := asList(value); {
		case step.Form == model.AttrStep:
			f, value = f.Child(step.Name), model.Get(value, step.Name)
		case step.Form == model.IndexStep && step.Index < len(elements):
			if value = elements[step.Index]; len(f.Key) > 0 {
				step = model.Step{Form: model.KeyStep, Name: naturalKey(f, value)}
			}
		}
		pattern = pattern.Append(step)
	}
	return pattern
}
