package compare

import (
	"maps"
	"strings"

	"github.com/gkedrift/gkedrift/internal/kinds"
	"github.com/gkedrift/gkedrift/internal/model"
)

// mapByKey compares a map. An empty value is real, and differs from no key.
func (d *differ) mapByKey(f *kinds.Field, declared, live any, siblings model.Tree) {
	after := model.Object(live)
	if !d.readable(declared) {
		if !isLabels(f) {
			return
		}
		d.labelsPartial = true
		if f.Plain == nil {
			return
		}
		declared, after = configuredOnly(model.GetObject(siblings, f.Plain.Name), after)
	}
	before, ok := declared.(model.Tree)
	if !ok && declared != nil {
		d.misfit(f)
		return
	}
	mapPath := d.path()
	for _, key := range unionOfKeys(before, after) {
		d.at(model.Step{Form: model.KeyStep, Name: key}, before[key], func(value any) {
			if !d.readable(value) {
				d.labelsPartial = d.labelsPartial || isLabels(f)
				return
			}
			value, ok := convert(f, value)
			if !ok {
				d.misfit(f)
				return
			}
			d.entry(f, model.Label{Map: mapPath, Key: key, Origin: origin(f, key, before, siblings)}, value, after[key])
		})
	}
}

func (d *differ) entry(f *kinds.Field, label model.Label, declared, live any) {
	secret := d.concealed || d.secrets.within(declared)
	if declared != live {
		d.record(f, secret, declared, live).Origin = label.Origin
	}
	if isLabels(f) {
		label.Declared, label.Live = labelValue(declared, secret), labelValue(live, secret || d.secrets.within(live))
		d.labels = append(d.labels, label)
	}
}

// configuredOnly narrows both sides to the keys that the config names: without
// the effective map, other live keys prove nothing.
func configuredOnly(configured, live model.Tree) (before, after model.Tree) {
	before, after = maps.Clone(configured), maps.Clone(live)
	// A refresh leaves a deleted label behind as an empty one.
	maps.DeleteFunc(before, func(key string, value any) bool { return value == "" && live[key] == nil })
	maps.DeleteFunc(after, func(key string, _ any) bool { return before[key] == nil })
	return before, after
}

func isLabels(f *kinds.Field) bool {
	return strings.HasSuffix(f.Name, "labels") || strings.HasSuffix(f.Name, "annotations")
}

func origin(f *kinds.Field, key string, declared, siblings model.Tree) model.Origin {
	has := func(attribute string) bool { return model.GetObject(siblings, attribute)[key] != nil }
	switch {
	case !isLabels(f):
		return ""
	case f.Plain != nil && has(f.Plain.Name):
		return model.FromConfig
	case f.Plain != nil && has("terraform_labels"):
		return model.FromProvider
	case f.Plain == nil && declared[key] != nil && !strings.HasPrefix(key, kinds.GKELabelPrefix):
		return model.FromConfig
	}
	return model.FromOutside
}

func labelValue(value any, secret bool) *string {
	text, ok := value.(string)
	if !ok {
		return nil
	}
	if secret {
		text = model.Masked
	}
	return &text
}
