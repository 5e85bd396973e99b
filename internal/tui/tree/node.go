// Package tree arranges a report as the explorer lists it: by project and
// cluster, or by changed attribute.
package tree

import (
	"cmp"
	"iter"
	"slices"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/tui/filter"
)

// Role says what a node stands for.
type Role int

// The roles.
const (
	Root Role = iota
	Project
	// Fleet holds a project's features, and the memberships that have no cluster.
	Fleet
	// AbsentCluster holds what hangs on a cluster that the report does not list.
	AbsentCluster
	Resource
	// Group holds the resources that share a changed attribute, or a status.
	Group
	Member
)

// Node is a row of the list, with all that lies below it.
type Node struct {
	Role Role
	// Key names the node across scans.
	Key  string
	Name string
	// ID is set for a resource, a member and an absent cluster.
	ID       model.ID
	Resource *model.Resource
	// Change is set for the member of an attribute's group.
	Change   *model.Change
	Parent   *Node
	Children []*Node
	// Own counts the node alone, and Tally all below it as well.
	Own, Tally Tally

	subject *filter.Subject
}

// Tally sums up a node and all below it.
type Tally struct {
	Resources, Findings, New int
	Unknown, Trouble, Busy   int
	// Unread counts the errors that hide a part of a project.
	Unread int
	Worst  model.Severity
}

// NeedsAttention is true for anything wrong, or not known to be right.
func (t Tally) NeedsAttention() bool { return t.Findings+t.Unknown+t.Trouble+t.Busy+t.Unread > 0 }

func (t *Tally) add(other Tally) {
	t.Resources += other.Resources
	t.Findings += other.Findings
	t.New += other.New
	t.Unknown += other.Unknown
	t.Trouble += other.Trouble
	t.Busy += other.Busy
	t.Unread += other.Unread
	t.Worst = t.Worst.Worse(other.Worst)
}

func (t *Tally) addFinding(severity model.Severity, novelty model.Novelty) {
	t.Findings, t.Worst = 1, severity
	if novelty.New != nil && *novelty.New {
		t.New = 1
	}
}

// All yields the node and everything below it, in the list's order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.walk(yield) })
}

// Cluster returns the cluster that the node is or lies under, or else the node itself.
func (n *Node) Cluster() *Node {
	for at := n; at != nil; at = at.Parent {
		if at.IsCluster() {
			return at
		}
	}
	return n
}

// IsCluster is true for a cluster's row in the tree, listed in the report or not.
func (n *Node) IsCluster() bool {
	return n.Role == AbsentCluster || n.Role == Resource && n.Resource.Kind.IsCluster()
}

func (n *Node) adopt(child *Node) *Node {
	child.Parent = n
	n.Children = append(n.Children, child)
	return child
}

// settle rolls the tallies up and puts the worst first.
func (n *Node) settle() {
	n.Own = n.Tally
	for _, child := range n.Children {
		child.settle()
		n.Tally.add(child.Tally)
	}
	slices.SortStableFunc(n.Children, func(a, b *Node) int {
		first := func(ofA, ofB int) int { return min(ofB, 1) - min(ofA, 1) }
		return cmp.Or(
			first(a.Tally.Findings, b.Tally.Findings),
			b.Tally.Worst.Compare(a.Tally.Worst),
			first(a.Tally.New, b.Tally.New),
			first(a.Tally.Unknown+a.Tally.Unread, b.Tally.Unknown+b.Tally.Unread),
			first(a.Tally.Trouble, b.Tally.Trouble),
			first(a.Tally.Busy, b.Tally.Busy),
			a.rank()-b.rank(),
			cmp.Compare(a.Name, b.Name),
		)
	})
}

func (n *Node) rank() int {
	switch n.Role {
	case Group:
		return -len(n.Children)
	case Resource:
		return slices.Index(model.Kinds, n.Resource.Kind)
	}
	return len(model.Kinds)
}
