// Package filter is the explorer's query language.
package filter

import (
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
)

type field int

const (
	text field = iota
	path
	kind
	status
	severity
	project
	health
	novelty
	fieldCount
)

var fields = map[string]field{
	"path": path, "kind": kind, "status": status, "severity": severity,
	"project": project, "health": health, "is": novelty,
}

// Query is a parsed filter. The empty one matches everything.
type Query []term

// A term holds when any of its values does.
type term struct {
	field   field
	negated bool
	values  []value
}

type value struct {
	text  string
	whole bool
}

// Parse reads a filter. It cannot fail, because it sees every half-typed one:
// an unfinished term is left out, and an unknown key is free text.
func Parse(input string, projects []string) Query {
	var query Query
	for word := range strings.FieldsSeq(strings.ToLower(input)) {
		next := parseTerm(word, projects)
		if len(next.values) == 0 {
			continue
		}
		// A resource has one kind, so asking for two can only mean either.
		same := slices.IndexFunc(query, func(t term) bool { return t.field == next.field && t.negated == next.negated })
		if same >= 0 && next.field > path {
			query[same].values = append(query[same].values, next.values...)
		} else {
			query = append(query, next)
		}
	}
	return query
}

func parseTerm(word string, projects []string) term {
	var t term
	word, t.negated = strings.CutPrefix(word, "!")
	key, list, keyed := strings.Cut(word, ":")
	if !keyed || fields[key] == text {
		if word != "" {
			t.values = []value{{text: word}}
		}
		return t
	}
	t.field = fields[key]
	list, negatedValue := strings.CutPrefix(list, "!")
	t.negated = t.negated != negatedValue
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		t.values = append(t.values, parseValue(t.field, item, projects)...)
	}
	return t
}

// parseValue takes a full name to mean only itself, so that kind:feature
// leaves out feature_membership, and anything shorter as a part of a name.
func parseValue(f field, item string, projects []string) []value {
	switch f {
	case project:
		return []value{{item, slices.Contains(projects, item)}}
	case kind:
		item = strings.ReplaceAll(item, "-", "_")
		return []value{{item, slices.Contains(model.Kinds, model.Kind(item))}}
	case status:
		item = strings.ReplaceAll(item, "-", "_")
	case path:
		return []value{{text: item}, {text: string(model.Path(item).Effective())}}
	case severity:
		floor, orWorse := strings.CutSuffix(item, "+")
		if start := slices.Index(model.Severities, model.Severity(floor)); orWorse && start >= 0 {
			var values []value
			for _, level := range model.Severities[start:] {
				values = append(values, value{text: string(level)})
			}
			return values
		}
	}
	return []value{{text: item}}
}

// Matches is true when every term holds for the subject.
func (q Query) Matches(subject *Subject) bool {
	for _, t := range q {
		have := subject[t.field]
		found := slices.ContainsFunc(t.values, func(v value) bool {
			return have == v.text || !v.whole && strings.Contains(have, v.text)
		})
		if found == t.negated {
			return false
		}
	}
	return true
}
