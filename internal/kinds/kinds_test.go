package kinds

import (
	"slices"
	"strings"
	"testing"

	"github.com/gkedrift/gkedrift/internal/model"
)

func TestTheRegistryHoldsEveryKindInOrder(t *testing.T) {
	var names []model.Kind
	for _, kind := range All() {
		names = append(names, kind.Name)
		if kind.Schema() == nil || kind.Missing == "" || kind.Unmanaged == "" || ByPulumiType(kind.PulumiType) != kind {
			t.Errorf("%s is not fully described", kind.Name)
		}
	}
	if !slices.Equal(names, model.Kinds) {
		t.Errorf("got %v", names)
	}
}

func TestEverySettableAttributeIsMappedOrMarked(t *testing.T) {
	compared, settable := 0, 0
	for _, kind := range All() {
		kind.Fields().Walk(func(f *Field) {
			switch {
			case f.Role == Unmapped:
				t.Errorf("%s: %s has no API field; map it, or mark it with a reason", kind.Name, f.Path)
			case f.Role == Skipped && f.Reason == "":
				t.Errorf("%s: %s is skipped with no reason", kind.Name, f.Path)
			case f.Role == Compared && f.api != nil && f.Read == nil && (f.IsBlock() != (f.api.Type == "block") || f.Repeated() != (f.api.Repeated() || f.KeyedInAPI())):
				t.Errorf("%s: %s is not shaped like %s", kind.Name, f.Path, f.APIField)
			case f.Role == Compared && f.IsBlock() && f.IsSet() && len(f.Key) == 0:
				t.Errorf("%s: %s is a set of blocks, and needs a key", kind.Name, f.Path)
			}
		})
		if kind.Discovery.File != "" {
			c, s := kind.Share()
			compared, settable = compared+c, settable+s
		}
	}
	if compared*100 < settable*97 {
		t.Errorf("only %d of %d attributes are compared", compared, settable)
	}
}

func TestTablesNameRealAttributes(t *testing.T) {
	for _, kind := range All() {
		var paths []string
		for _, rule := range kind.Rules {
			if paths = append(paths, rule.Paths...); rule.Name == "" || rule.Reason == "" {
				t.Errorf("%s: the rule on %v lacks a name or a reason", kind.Name, rule.Paths)
			}
		}
		// The fleet default and multi-cloud share their grades with kinds that have more attributes.
		if kind.Name != model.Feature && kind.Discovery.File != "" {
			for _, g := range kind.grades {
				paths = append(paths, g.paths...)
			}
		}
		for _, pair := range kind.Echoes {
			paths = append(paths, string(pair.Cause), string(pair.Effect))
		}
		for _, path := range paths {
			f := kind.Fields()
			for name := range strings.SplitSeq(path, ".") {
				f = f.Child(name)
			}
			if f.Role != Compared {
				t.Errorf("%s: %s is not a compared attribute", kind.Name, path)
			}
		}
	}
}

func TestIdentify(t *testing.T) {
	for _, c := range []struct {
		kind       model.Kind
		attributes model.Tree
		want       model.ID
	}{
		{model.Cluster, model.Tree{"id": "projects/p/zones/z/clusters/c"}, "projects/p/locations/z/clusters/c"},
		{model.Cluster, model.Tree{"id": "c", "name": "c", "project": model.Secret{Value: "p"}, "zone": "z"}, "projects/p/locations/z/clusters/c"},
		{model.Cluster, model.Tree{"name": "c", "location": "l"}, ""},
		{model.Cluster, model.Tree{"name": "c", "project": "p"}, ""},
		{model.NodePool, model.Tree{"name": "n", "cluster": "projects/p/locations/l/clusters/c"}, "projects/p/locations/l/clusters/c/nodePools/n"},
		{model.NodePool, model.Tree{"cluster": "c", "project": "p", "location": "l"}, ""},
		{model.Membership, model.Tree{"membership_id": "m", "project": "p"}, "projects/p/locations/global/memberships/m"},
		{model.FeatureMembership, model.Tree{"membership": "m", "feature": "f", "project": "p", "location": "global", "membership_location": "l"},
			"projects/p/locations/l/memberships/m/features/f"},
	} {
		if got, err := Of(c.kind).Identify(c.attributes); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%v: got %q, %v", c.attributes, got, err)
		}
	}
}
