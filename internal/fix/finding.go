package fix

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/gkedrift/gkedrift/internal/display"
	"github.com/gkedrift/gkedrift/internal/model"
)

// The attributes through which a cluster can declare a pool.
const (
	inlinePoolBlocks model.Path = "node_pool"
	defaultPoolBlock model.Path = "node_config"
)

// finding is a declared resource that drifted or is missing.
type finding struct {
	*model.Resource
	tool tool
	// holder is the resource at Address: this one, or the cluster that declares this pool.
	holder *model.Resource
	// within is the holder's attribute that declares this pool, or "".
	within model.Path
	// state and liveBlocks keep what Evidence works out afresh on every call.
	state      func() model.Tree
	liveBlocks model.Tree
}

func (e *estate) finding(resource *model.Resource) finding {
	f := finding{Resource: resource, tool: e.toolAt(resource.Source), holder: resource, within: e.within(resource), liveBlocks: model.Tree{}}
	f.state = sync.OnceValue(func() model.Tree { return resource.Evidence.Declared() })
	if f.within != "" {
		if f.holder = e.byID[resource.Parent]; f.holder == nil { // --kind left the cluster out
			f.holder = &model.Resource{Kind: model.Cluster, ID: resource.Parent}
		}
	}
	return f
}

// within tells node_pool blocks from a cluster's own node_config. A state lists
// the default pool under node_pool either way, but only a cluster without such
// blocks has an initial_node_count.
func (e *estate) within(pool *model.Resource) model.Path {
	if !pool.DeclaredIn.Under(inlinePoolBlocks) {
		return pool.DeclaredIn
	}
	cluster := e.byID[pool.Parent]
	if pool.ID.Name() == "default-pool" && cluster != nil && cluster.Evidence != nil &&
		model.GetNumber(cluster.Evidence.Declared(), "initial_node_count") > 0 {
		return defaultPoolBlock
	}
	return inlinePoolBlocks
}

// resized warns of what a manual resize does besides: it rewrites
// initial_node_count, which cannot be changed in place.
func (f finding) resized(t *target) []string {
	if t.Path != "node_count" || reflect.DeepEqual(f.declared("initial_node_count"), f.glimpse("initial_node_count")) {
		return nil
	}
	return []string{"The resize also made initial_node_count " + display.Value(f.liveValue("initial_node_count")) +
		". If the config sets it, change it to match first, or an apply replaces " + f.casualty() + "."}
}

// declared gives the state's value at a path that has no keys or indexes.
func (f finding) declared(path model.Path) any { return model.Get(f.state(), string(path)) }

func (f finding) lacks(block model.Path) bool { return model.Object(f.declared(block)) == nil }

// glimpse gives the live value at such a path cheaply. It is for deciding and
// never for showing, since it may not be masked as fully as liveValue.
func (f finding) glimpse(path model.Path) any {
	top, _, _ := strings.Cut(string(path), ".")
	if _, kept := f.liveBlocks[top]; !kept {
		f.liveBlocks[top] = f.Evidence.LiveValue(model.Path(top))
	}
	return model.Get(f.liveBlocks, string(path))
}

// liveValue hides all of a value if any change inside it is secret.
func (f finding) liveValue(path model.Path) any {
	if slices.ContainsFunc(f.Changes, func(c model.Change) bool { return c.Sensitive && c.Path.Under(path) }) {
		return model.Masked
	}
	return f.Evidence.LiveValue(path)
}

// cameOrWent is true for a single block that only one side has.
func (f finding) cameOrWent(block model.Path) bool {
	return f.lacks(block) != (f.glimpse(block) == nil)
}
