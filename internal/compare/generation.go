package compare

import (
	"maps"
	"slices"

	"github.com/gkedrift/gkedrift/internal/kinds"
	"github.com/gkedrift/gkedrift/internal/model"
)

// generation is what a state's keys reveal of the provider that wrote it,
// which no state records.
type generation struct {
	// version is the oldest one whose new attributes the state lacks, or "".
	version string
	beta    bool
}

// providerKnows tells whether the state would have a key for the attribute.
// It is asked inside empty blocks, which have no keys to go by.
func (d *differ) providerKnows(f *kinds.Field) bool {
	if d.unknownFrom == nil {
		d.unknownFrom = generationOf(d.kind.Fields(), d.subject.Declared)
	}
	if f.Attribute.Beta {
		return d.unknownFrom.beta
	}
	return d.unknownFrom.version == "" || kinds.CompareVersions(f.Attribute.Since, d.unknownFrom.version) < 0
}

// generationOf goes by majority within each version, since google-beta has
// some attributes early, and Pulumi leaves out some that are null.
func generationOf(root *kinds.Field, attributes model.Tree) *generation {
	var g generation
	balance := map[string]int{}
	var count func(f *kinds.Field, object model.Tree)
	count = func(f *kinds.Field, object model.Tree) {
		for _, child := range f.Children {
			value, recorded := object[child.Name]
			switch {
			case child.Attribute.Beta:
				g.beta = g.beta || recorded
			case recorded:
				balance[child.Attribute.Since]++
			case child.Role == kinds.Compared:
				balance[child.Attribute.Since]--
			}
			if nested := model.Object(value); nested != nil && child.IsBlock() {
				count(child, nested)
			}
		}
	}
	count(root, attributes)
	for _, version := range slices.Backward(slices.SortedFunc(maps.Keys(balance), kinds.CompareVersions)) {
		if balance[version] > 0 {
			return &g
		}
		if balance[version] < 0 {
			g.version = version
		}
	}
	// No provider wrote so few keys, so their absence tells nothing.
	return &generation{beta: g.beta}
}
