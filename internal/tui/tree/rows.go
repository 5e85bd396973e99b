package tree

import (
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/tui/filter"
)

// View says which nodes are listed.
type View struct {
	// Query searches everything, whatever ShowAll says.
	Query   filter.Query
	ShowAll bool
	// Folds holds the user's own choices by key; true is open.
	Folds map[string]bool
}

// Row is a node as it is listed.
type Row struct {
	*Node
	Depth int
	// Listed counts the resources at and below the row that the view admits.
	Listed         int
	Foldable, Open bool
	// Context marks a row that is there only because of what lies below it.
	Context bool
}

// Listing is a tree seen through a view.
type Listing struct {
	Rows []Row
	// Admitted holds the nodes with a resource that the view admits, folded away or not.
	Admitted []*Node
}

// List applies the view to a tree. It reuses the listing's memory.
func (l *Listing) List(root *Node, view View) {
	l.Rows, l.Admitted = l.Rows[:0], l.Admitted[:0]
	for _, child := range root.Children {
		l.add(child, 0, &view)
	}
}

func (l *Listing) add(n *Node, depth int, view *View) (listed bool) {
	filtering := len(view.Query) > 0
	if !filtering && !view.ShowAll && n.hidden() {
		return false
	}
	at, before := len(l.Rows), len(l.Admitted)
	matches := n.subject != nil && view.Query.Matches(n.subject)
	if matches {
		l.Admitted = append(l.Admitted, n)
	}
	l.Rows = append(l.Rows, Row{Node: n, Depth: depth, Context: filtering && !matches})
	foldable := false
	for _, child := range n.Children {
		foldable = l.add(child, depth+1, view) || foldable
	}
	if filtering && !matches && !foldable {
		l.Rows = l.Rows[:at]
		return false
	}
	row := &l.Rows[at]
	row.Listed, row.Foldable, row.Open = len(l.Admitted)-before, foldable, foldable && view.open(n)
	if !row.Open {
		l.Rows = l.Rows[:at+1]
	}
	return true
}

// hidden is true for what would only crowd the findings. Projects and clusters
// always have a row, and unfolding a clean one shows what it holds.
func (n *Node) hidden() bool {
	switch {
	case n.Tally.NeedsAttention() || n.Role == Project || n.IsCluster():
		return false
	case n.Role == Group:
		return true
	case n.Role == Resource:
		return n.Resource.Status != model.InSync || n.Parent.Tally.NeedsAttention()
	}
	return false
}

func (v *View) open(n *Node) bool {
	if open, chosen := v.Folds[n.Key]; chosen {
		return open
	}
	if n.Role == Group {
		return false
	}
	allClean := n.Role == Project && !n.Parent.Tally.NeedsAttention()
	return v.ShowAll || len(v.Query) > 0 || n.Tally.NeedsAttention() || allClean
}
