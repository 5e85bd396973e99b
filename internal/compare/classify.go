package compare

import (
	"cmp"
	"slices"

	"github.com/gkedrift/gkedrift/internal/kinds"
	"github.com/gkedrift/gkedrift/internal/model"
)

// classify says whose doing each change is and how severe, then masks and orders all that the walk found.
func (d *differ) classify(declared *declaration) {
	var changes []model.Change
	for _, change := range d.changes {
		switch rule := d.kind.RuleFor(d.subject, change); {
		case rule == nil:
			change.Class, change.Severity = model.ClassDrift, d.kind.Severity(d.subject, change)
		case rule.Blind:
			d.notCompared = append(d.notCompared, model.NotCompared{Path: change.Path, Reason: rule.Reason})
			continue
		default:
			change.Class, change.Rule, change.Reason = model.ClassGKEManaged, rule.Name, rule.Reason
		}
		changes = append(changes, change)
	}
	d.changes = d.withoutEchoes(changes)

	ignored := func(path model.Path) bool { return d.ignoredByProgram(declared, path) }
	for i := range d.changes {
		change := &d.changes[i]
		if change.Class == model.ClassDrift && slices.ContainsFunc(d.aliases.Of(change.Path), ignored) {
			change.Class, change.Severity, change.Reason = model.ClassIgnored, "", "the Pulumi program lists it in ignoreChanges"
		}
		if change.Sensitive = change.Sensitive || d.secrets.within(change.Live); change.Sensitive {
			d.secrets.collect(change.Live, true)
			change.Declared, change.Live = model.Masked, model.Masked
		}
	}

	slices.SortFunc(d.changes, func(a, b model.Change) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortFunc(d.notCompared, func(a, b model.NotCompared) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortStableFunc(d.labels, func(a, b model.Label) int { return cmp.Compare(a.Map, b.Map) })
}

// withoutEchoes keeps the paths of what it drops, since a user's rule may name either side of a pair.
func (d *differ) withoutEchoes(changes []model.Change) []model.Change {
	for _, echo := range d.kind.Echoes {
		i := slices.IndexFunc(changes, func(c model.Change) bool { return c.Class == model.ClassDrift && c.Path.Under(echo.Cause) })
		if i < 0 {
			continue
		}
		isEffect := func(c model.Change) bool { return c.Path.Under(echo.Effect) }
		for _, effect := range changes {
			if isEffect(effect) {
				d.absorb(&changes[i], effect, echo)
			}
		}
		changes = slices.DeleteFunc(changes, isEffect)
	}
	return changes
}

func (d *differ) absorb(cause *model.Change, effect model.Change, echo kinds.Echo) {
	if !echo.Apart {
		d.aliases[cause.Path] = append(d.aliases[cause.Path], effect.Path)
	}
	if cause.Sensitive || effect.Sensitive { // either value gives the other away
		cause.Sensitive, d.secrets.fields[cause.APIField], d.secrets.fields[effect.APIField] = true, true, true
	}
}
