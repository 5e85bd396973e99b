package filter

import (
	"strings"

	"github.com/gkedrift/gkedrift/internal/display"
	"github.com/gkedrift/gkedrift/internal/model"
)

// Subject is a row's searchable text, prepared once so that a keystroke only compares.
type Subject [fieldCount]string

// ForResource describes a resource with all of its changes.
func ForResource(resource *model.Resource) *Subject {
	return describe(resource, resource.Changes, resource.Severity, resource.Novelty)
}

// ForChange describes one change of a resource.
func ForChange(resource *model.Resource, change *model.Change) *Subject {
	return describe(resource, []model.Change{*change}, change.Severity, change.Novelty)
}

func describe(r *model.Resource, changes []model.Change, level model.Severity, age model.Novelty) *Subject {
	subject := Subject{kind: string(r.Kind), status: string(r.Status), severity: string(level), project: r.ID.Project()}
	words := []string{string(r.ID), r.Address, string(r.Kind), string(r.Status), string(level)}
	if r.Cluster != r.ID.Owner() {
		words = append(words, string(r.Cluster))
	}
	for i := range changes {
		subject[path] += string(changes[i].Path) + "\n"
		words = append(words, string(changes[i].Path), display.Value(changes[i].Declared), display.Value(changes[i].Live))
	}
	if r.Health != nil {
		subject[health] = string(r.Health.State)
		words = append(append(words, subject[health]), r.Health.Messages...)
	}
	if age.Known() {
		subject[novelty] = "known"
	} else if age.New != nil {
		subject[novelty] = "new"
	}
	subject[text] = strings.Join(words, "\n")
	for i := range subject {
		subject[i] = strings.ToLower(subject[i])
	}
	return &subject
}
