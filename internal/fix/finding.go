package fix

import (
	"slices"
	"strings"
	"sync"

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
	// state and liveBlocks keep what Evidence works out afresh on every call.
	state      func() model.Tree
	liveBlocks model.Tree
}

func (e *estate) finding(resource *model.Resource) finding {
	f := finding{Resource: resource, tool: e.toolAt(resource.Source), holder: resource, liveBlocks: model.Tree{}}
	f.state = sync.OnceValue(func() model.Tree { return resource.Evidence.Declared() })
	if resource.DeclaredIn != "" {
		if f.holder = e.byID[resource.Parent]; f.holder == nil { // --kind left the cluster out
			f.holder = &model.Resource{Kind: model.Cluster, ID: resource.Parent}
		}
	}
	return f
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
