package baseline

import (
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
)

// An earlier finding that is not resolved meets one of these fates.
const (
	// hidden: this scan could not see it, so it is carried.
	hidden model.Resolution = "hidden"
	// listed: this report lists it, as a finding, as ignored or as GKE's doing.
	// The last two are forgotten, so that it is new when its rule lapses.
	listed model.Resolution = "listed"
)

// sight is what the current scan could and could not see.
type sight struct {
	current   *model.Report
	resources map[model.ID]*model.Resource
	// read holds the sources that this scan read, under their names of today and of before.
	read map[string]bool
	// unchanged holds the sources that nothing has written since the baseline.
	unchanged map[string]bool
}

func newSight(current, earlier *model.Report) sight {
	s := sight{current, map[model.ID]*model.Resource{}, map[string]bool{}, map[string]bool{}}
	for i := range current.Resources {
		s.resources[current.Resources[i].ID] = &current.Resources[i]
	}
	before := map[string]model.State{}
	for _, state := range earlier.States {
		before[state.Source] = state
	}
	for _, state := range current.States {
		old, found := before[state.Source]
		dated := state.Serial != nil || !state.UpdatedAt.IsZero()
		s.read[state.Source] = true
		s.unchanged[state.Source] = found && dated && sameValue(old.Serial, state.Serial) && old.UpdatedAt.Equal(state.UpdatedAt)
	}
	// A state that comes under another name each night is known by its resources.
	for i := range earlier.Resources {
		old := &earlier.Resources[i]
		if now := s.resources[old.ID]; now != nil && now.Source != "" && old.Source != "" && before[now.Source].Source == "" {
			s.read[old.Source] = true
		}
	}
	return s
}

func (s sight) fate(old finding) model.Resolution {
	was, now := old.resource, s.resources[old.resource.ID]
	switch {
	case was.Kind.IsPool() && opaque(s.resources[was.Parent]) && (now == nil || opaque(now)):
		return hidden // nobody can tell which pools its cluster declares
	case now == nil:
		return s.fateOfAbsent(was)
	case now.Status == model.Unknown:
		return hidden
	case now.Source == "" && s.stateUnread(was):
		return hidden
	case now.Status == model.Ignored || now.Status == model.GKEManaged:
		return listed
	case now.Status == was.Status && old.change == nil:
		return listed
	case was.Status == model.Missing:
		return model.Reverted
	case now.Status == model.Missing || now.Status == model.Unmanaged:
		return model.Gone
	case was.Status == model.Unmanaged:
		return model.Absorbed
	}
	return s.fateOfChange(old.change, now)
}

func opaque(r *model.Resource) bool { return r != nil && !compared(r, "") }

func (s sight) stateUnread(was *model.Resource) bool { return was.Source != "" && !s.read[was.Source] }

func (s sight) fateOfAbsent(was *model.Resource) model.Resolution {
	// What was live would now be listed as unmanaged, even with its state unread.
	// Multi-cloud is only looked for where a state or a membership points.
	provenDeleted := was.Status == model.Drifted && !s.current.Scope.OnlyManaged && api(was.Kind) != "multi-cloud"
	switch {
	case !s.inScope(was) || slices.ContainsFunc(s.current.Errors, hides(was)) || (s.stateUnread(was) && !provenDeleted):
		return hidden
	case was.Status == model.Missing:
		return model.Absorbed // the state has let go of it, and it is still deleted
	}
	return model.Gone
}

func (s sight) inScope(r *model.Resource) bool {
	scope := s.current.Scope
	if scope.OnlyManaged && r.Status == model.Unmanaged {
		if cluster := s.resources[r.Parent]; !r.Kind.IsPool() || cluster == nil || cluster.Source == "" {
			return false
		}
	}
	names := func(name string) bool {
		return r.Root().Name() == name || (r.Root() != "" && r.Root() == model.ParseID(name))
	}
	return slices.Contains(scope.Projects, r.ID.Project()) &&
		(len(scope.Kinds) == 0 || slices.Contains(scope.Kinds, r.Kind)) &&
		(len(scope.Clusters) == 0 || slices.ContainsFunc(scope.Clusters, names))
}

// hides tells the errors that could be why a resource is absent. An error names
// one kind, but its list call may serve more.
func hides(r *model.Resource) func(model.Problem) bool {
	return func(problem model.Problem) bool {
		if problem.Project != "" && problem.Project != r.ID.Project() {
			return false
		}
		return problem.Kind == "" || api(problem.Kind) == api(r.Kind) ||
			(api(problem.Kind) == "fleet" && api(r.Kind) == "multi-cloud") // memberships name its regions
	}
}

func api(kind model.Kind) string {
	switch {
	case kind == model.Cluster || kind == model.NodePool:
		return "container"
	case kind.IsCluster() || kind.IsPool():
		return "multi-cloud"
	case strings.HasSuffix(string(kind), "_plan"):
		return string(kind)
	}
	return "fleet"
}

func (s sight) fateOfChange(old *model.Change, now *model.Resource) model.Resolution {
	path := old.Path.Effective()
	for _, change := range now.Changes {
		if other := change.Path.Effective(); other.Under(path) || path.Under(other) {
			return listed
		}
	}
	if !compared(now, path) {
		return hidden
	}
	if old.Sensitive || now.Evidence == nil {
		// With no values to go by, only a state that nobody wrote rules out absorption.
		if s.unchanged[now.Source] {
			return model.Reverted
		}
		return model.Absorbed
	}
	if sameValue(now.Evidence.LiveValue(old.Path), old.Live) {
		return model.Absorbed
	}
	return model.Reverted
}

func compared(r *model.Resource, path model.Path) bool {
	// Where effective labels cannot be read, those that the config names still are.
	for _, label := range r.Labels {
		if label.Declared != nil && label.Map.Key(label.Key).Effective() == path {
			return true
		}
	}
	return !slices.ContainsFunc(r.NotCompared, func(gap model.NotCompared) bool {
		return gap.Path == "" || path.Under(gap.Path.Effective()) || model.Path(path.Attributes()).Under(gap.Path)
	})
}
