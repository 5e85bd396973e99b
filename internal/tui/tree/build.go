package tree

import (
	"cmp"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/tui/filter"
)

// Estate is a report, arranged. Its nodes point into the report.
type Estate struct {
	Report  *model.Report
	Summary model.Summary
	// Compared is false when there was no state, so that no status is a verdict.
	Compared          bool
	ByPlace, ByChange *Node
	Projects          []string

	nodes map[string]*Node
}

// Build arranges a report.
func Build(report *model.Report) *Estate {
	e := &Estate{
		Report: report, Summary: report.Summary(),
		ByPlace: &Node{}, ByChange: &Node{}, nodes: map[string]*Node{},
	}
	e.Compared = len(report.States) > 0 || e.Summary.ByStatus[model.Unknown] < len(report.Resources)
	for _, project := range report.Scope.Projects {
		e.project(project)
	}
	for _, problem := range report.Errors {
		if problem.Project != "" {
			e.project(problem.Project).Tally.Unread++
		}
	}
	nodes := make([]*Node, len(report.Resources))
	for i := range report.Resources {
		nodes[i] = e.resource(&report.Resources[i])
	}
	for _, node := range nodes {
		e.home(node.Resource).adopt(node)
		e.group(node)
	}
	for _, root := range []*Node{e.ByPlace, e.ByChange} {
		root.settle()
		index(root)
	}
	return e
}

// index prepares the searchable text in the list's order, so that it lies in
// memory as a filter reads it: on a large estate, cache misses are the cost.
func index(root *Node) {
	for node := range root.All() {
		if node.Change != nil {
			node.subject = filter.ForChange(node.Resource, node.Change)
		} else if node.Resource != nil {
			node.subject = filter.ForResource(node.Resource)
		}
	}
}

// Find returns a resource's node in the tree by place, or nil.
func (e *Estate) Find(id model.ID) *Node { return e.nodes[string(id)] }

func (e *Estate) resource(r *model.Resource) *Node {
	node := &Node{Role: Resource, Key: string(r.ID), Name: r.ID.Name(), ID: r.ID, Resource: r}
	node.Tally.Resources = 1
	if r.Status.IsFinding() {
		node.Tally.addFinding(r.Severity, r.Novelty)
	} else if r.Status == model.Unknown && e.Compared {
		node.Tally.Unknown = 1
	}
	if r.Health != nil && r.Health.State == model.Trouble {
		node.Tally.Trouble = 1
	} else if r.Health != nil && r.Health.State == model.Busy {
		node.Tally.Busy = 1
	}
	e.nodes[node.Key] = node
	return node
}

// home finds the node under which a resource belongs.
func (e *Estate) home(r *model.Resource) *Node {
	if r.Kind.IsCluster() {
		return e.project(r.ID.Project())
	}
	cluster := cmp.Or(r.Cluster, r.Parent)
	if r.Kind == model.FeatureMembership {
		cluster = r.Cluster
		if membership := e.Find(r.Parent); cluster == "" && membership != nil && membership.Resource != nil && membership.Resource.Kind == model.Membership {
			return membership
		}
	}
	switch listed := e.Find(cluster); {
	case listed != nil && listed.IsCluster():
		return listed
	case cluster != "":
		return e.child(e.project(cluster.Project()), Node{Role: AbsentCluster, Key: "absent " + string(cluster), Name: cluster.Name(), ID: cluster})
	case r.Kind == model.Feature || r.Kind == model.Membership || r.Kind == model.FeatureMembership:
		return e.child(e.project(r.ID.Project()), Node{Role: Fleet, Key: "fleet " + r.ID.Project(), Name: "fleet"})
	}
	return e.project(r.ID.Project())
}

func (e *Estate) project(name string) *Node {
	key := "project " + name
	if e.nodes[key] == nil {
		e.Projects = append(e.Projects, name)
	}
	return e.child(e.ByPlace, Node{Role: Project, Key: key, Name: name})
}

// child returns the node with want's key, adding it under parent if it is new.
func (e *Estate) child(parent *Node, want Node) *Node {
	if e.nodes[want.Key] == nil {
		e.nodes[want.Key] = parent.adopt(new(want))
	}
	return e.nodes[want.Key]
}

// group files a resource under each of its changes. What is wrong without
// having a change goes under its status, so that regrouping hides no finding.
func (e *Estate) group(node *Node) {
	r := node.Resource
	join := func(key, name string, member Node) {
		group := e.child(e.ByChange, Node{Role: Group, Key: "group " + key, Name: name})
		member.Role, member.Key, member.Name = Member, group.Key+" "+node.Key, node.Key
		member.ID, member.Resource, member.Tally.Resources = r.ID, r, 1
		group.adopt(&member)
	}
	if r.Status == model.Missing || r.Status == model.Unmanaged || node.Tally.Unknown > 0 {
		tally := node.Tally
		tally.Trouble, tally.Busy = 0, 0
		join(string(r.Status), string(r.Status)+" resources", Node{Tally: tally})
	}
	for i := range r.Changes {
		change := &r.Changes[i]
		member := Node{Change: change}
		if change.Class == model.ClassDrift {
			member.Tally.addFinding(change.Severity, change.Novelty)
		}
		path := string(change.Path.Effective())
		join(string(change.Class)+" "+path, path, member)
	}
}
