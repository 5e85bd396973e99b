package fix

import (
	"maps"
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/kinds"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/schema"
)

// edit gives one attribute of a config its value. A nil value removes it.
type edit struct {
	// path leads from the resource, through single blocks, to the attribute.
	path  []*schema.Attribute
	value any
}

func (e edit) attribute() *schema.Attribute { return e.path[len(e.path)-1] }

func (f finding) adopt() model.Fix {
	edits := map[string]edit{}
	var warnings, unsettable []string
	targets := f.targets()
	for i := range targets {
		t := &targets[i]
		changed := f.edits(t, targets)
		if len(changed) == 0 {
			unsettable = append(unsettable, string(t.Path))
		}
		for _, edit := range changed {
			edits[dotted(edit.path)] = edit
		}
		if t.Origin == model.FromProvider && t.Live == nil {
			warnings = append(warnings, string(t.Path)+" comes from the provider's default or attribution labels: remove it there, or an apply puts it back.")
		}
	}
	if len(unsettable) > 0 {
		warnings = append(warnings, "This resource's config cannot set "+list(unsettable)+": the apply only records it in the state.")
	}
	var ordered []edit
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		ordered = append(ordered, edits[path])
	}
	if slices.ContainsFunc(ordered, func(e edit) bool { return masked(e.value) }) {
		warnings = append(warnings, "Sensitive values are left out: fill them in before you apply.")
	}
	lines := []string{comment("In " + f.place() + ":"), f.tool.config(ordered), comment("Then: " + f.tool.apply(f.Address))}
	return model.Fix{Action: model.Adopt, Text: strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"), Warnings: warnings}
}

// place names the block that the edits belong in.
func (f finding) place() string {
	if f.DeclaredIn.Under(inlinePoolBlocks) {
		pools := kinds.Of(model.Cluster).Schema().Child(string(inlinePoolBlocks))
		return "the " + f.tool.spell([]*schema.Attribute{pools}) + " entry " + quote(f.ID.Name()) + " of " + f.Address
	}
	return f.Address
}

// defaultPoolNames gives the cluster's attribute for each of its default pool's.
var defaultPoolNames = map[string]string{"node_config": "node_config", "version": "node_version", "node_locations": "node_locations"}

// edits gives the edits that adopt one target, or none if no config can.
func (f finding) edits(t *target, all []target) []edit {
	path := slices.Clone(t.attributes[:t.whole])
	if f.DeclaredIn == defaultPoolBlock {
		if path[0] = kinds.Of(model.Cluster).Schema().Child(defaultPoolNames[path[0].Name]); path[0] == nil {
			return nil
		}
	}
	if !path[len(path)-1].Settable {
		return nil
	}
	var edits []edit
	for depth := 1; depth < len(path); depth++ {
		block := model.Path(dotted(path[:depth]))
		switch computed, moved := facts()[f.Kind][string(block)].computed, f.cameOrWent(block); {
		case computed, moved && f.lacks(block):
			edits = append(edits, f.required(path[:depth])...)
		case moved && !path[depth-1].Required:
			return []edit{{path: path[:depth]}}
		}
	}
	value := f.adoptedValue(t, all)
	if attribute := path[len(path)-1]; attribute.Shape == schema.List && (attribute.Type != schema.Block || t.key != "") {
		value = inStateOrder(attribute, value, f.declared(model.Path(dotted(path))))
	}
	return append(edits, edit{path, value})
}

// required gives what a block that may be new to the config must hold, although it did not change.
func (f finding) required(block []*schema.Attribute) []edit {
	var edits []edit
	for _, child := range block[len(block)-1].Children {
		if path := append(slices.Clip(block), child); child.Required && child.Type != schema.Block {
			edits = append(edits, edit{path, explicit(child, f.Evidence.LiveValue(model.Path(dotted(path))))})
		}
	}
	return edits
}

func (f finding) adoptedValue(t *target, all []target) any {
	attribute := t.attributes[t.whole-1]
	switch {
	case attribute.Shape == schema.Map && t.Path != t.reported:
		return f.adoptedMap(t, all)
	case slices.ContainsFunc(f.Changes, func(c model.Change) bool { return c.Sensitive && c.Path.Under(t.reported) }):
		return model.Masked
	case t.reported == "node_config.effective_taints":
		return f.adoptedTaints(t, all)
	case t.Path != t.reported:
		return explicit(attribute, f.Evidence.LiveValue(t.reported))
	}
	return explicit(attribute, t.Live)
}

// adoptedMap is the config's map with every drifted key set to its live value.
// It is written whole, so that pasting it loses no key.
func (f finding) adoptedMap(t *target, all []target) any {
	declared := f.declared(model.Path(dotted(t.attributes[:t.whole])))
	adopted := model.Tree{}
	maps.Copy(adopted, model.Object(declared))
	maps.DeleteFunc(adopted, func(key string, _ any) bool { return strings.HasPrefix(key, "goog-gke") })
	for _, other := range all {
		switch {
		case other.reported != t.reported:
		case other.Sensitive:
			adopted[other.key] = model.Masked
		case other.Live == nil:
			delete(adopted, other.key)
		default:
			adopted[other.key] = other.Live
		}
	}
	if declared == model.Masked {
		adopted["(the other keys)"] = model.Masked
	}
	return adopted
}

// adoptedTaints leaves out the live taints that neither drifted nor are the config's, such as GKE's own.
func (f finding) adoptedTaints(t *target, all []target) any {
	wanted := map[string]bool{}
	for _, taint := range elements(f.declared("node_config.taint")) {
		wanted[model.GetString(taint, "key")] = true
	}
	for _, other := range all {
		if other.reported == t.reported {
			wanted[other.key] = true
			wanted[model.GetString(other.Live, "key")] = true
		}
	}
	var taints []any
	for _, taint := range elements(f.Evidence.LiveValue(t.reported)) {
		if wanted[model.GetString(taint, "key")] {
			taints = append(taints, taint)
		}
	}
	return explicit(t.attributes[t.whole-1], taints)
}
