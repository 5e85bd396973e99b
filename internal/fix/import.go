package fix

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/gkedrift/gkedrift/internal/kinds"
	"github.com/gkedrift/gkedrift/internal/model"
)

// importFix brings an unmanaged resource into the state nearest to it: its
// parent's, its cluster's, or one that declares something in its project.
func (e *estate) importFix(r *model.Resource) model.Fix {
	source := cmp.Or(e.sourceOf(r.Parent), e.sourceOf(r.Cluster), e.projectSources[r.ID.Project()])
	kind, id := kinds.Of(r.Kind), r.ID
	var warnings []string
	if r.Kind == model.FeatureMembership {
		id = model.NewID(id.Project(), "global", "features", id.Name(), "membershipId", id.Owner().Name())
		if location := r.ID.Location(); location != "global" {
			warnings = append(warnings, "The provider imports only for global memberships, and this one is in "+location+
				". Declare the resource with its membership_location and its live settings instead: creating it overwrites them.")
		}
	}
	if r.Kind == model.NodePool && e.inlinePools[r.Parent] {
		warnings = append(warnings, "The cluster declares its pools in node_pool blocks. While it has a pool that they lack, "+
			"an apply replaces the cluster: add a node_pool block for this pool instead of importing it, or delete the pool.")
	}
	return model.Fix{Action: model.Import, Text: e.toolAt(source).importAs(kind, e.freeName(kind, r), string(id)), Warnings: warnings}
}

func (e *estate) sourceOf(id model.ID) string {
	if resource := e.byID[id]; resource != nil {
		return resource.Source
	}
	return ""
}

// freeName proposes a name that no declared resource or other import has.
func (e *estate) freeName(kind *kinds.Kind, r *model.Resource) string {
	stem := r.ID.Name()
	if owner := r.ID.Owner(); owner != "" {
		stem = owner.Name() + "_" + stem
	}
	name := hclName(stem)
	if e.takenNames[kind.TerraformType+"."+name] {
		name = hclName(r.ID.Project() + "_" + r.ID.Location() + "_" + stem)
	}
	for base, n := name, 2; e.takenNames[kind.TerraformType+"."+name]; n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	e.takenNames[kind.TerraformType+"."+name] = true
	return name
}

// localName gives TYPE.NAME for a declared resource. One inside a module keeps
// its prefix, and so clashes with no import.
func localName(r *model.Resource) string {
	if strings.HasPrefix(r.Address, "urn:") {
		return kinds.Of(r.Kind).TerraformType + "." + r.Address[strings.LastIndexByte(r.Address, ':')+1:]
	}
	name, _, _ := strings.Cut(r.Address, "[")
	return name
}
