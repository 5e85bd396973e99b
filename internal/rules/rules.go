// Package rules applies the user's ignore and severity rules to verdicts.
package rules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/gkedrift/gkedrift/internal/model"
)

// Match selects resources, or changes on them. Every key that is given must match.
type Match struct {
	ID   string
	Kind model.Kind
	// Path is empty for the whole resource.
	Path model.Path
}

// Rule either ignores what it matches, for a Reason, or gives it a Level.
type Rule struct {
	Match
	// Name tells the user which rule is meant, such as "gkedrift.toml: ignore rule 2".
	Name   string
	Reason string
	Level  model.Severity
	// LapsesAt is the first moment at which the rule has no effect, if there is one.
	LapsesAt time.Time
}

// Check refuses a match that can only be a mistake.
func (m Match) Check() error {
	if m == (Match{}) {
		return errors.New("it would match everything; give id, kind or path")
	}
	if m.Kind != "" {
		if _, err := model.ParseKind(string(m.Kind)); err != nil {
			return err
		}
	}
	if m.Path == "" {
		return nil
	}
	_, err := PatternSteps(m.Path)
	return err
}

type compiled struct {
	Rule
	id   *regexp.Regexp
	path PathPattern
}

// Set is the rules in force. The zero value has none.
type Set struct{ ignores, levels []compiled }

// Compile leaves out the rules that have lapsed by now, and warns of those and of any that cannot match.
func Compile(all []Rule, now time.Time) (set Set, warnings []model.Problem) {
	warn := func(rule Rule, message, cure string) {
		warnings = append(warnings, model.Problem{Message: rule.Name + " " + message, Cure: cure})
	}
	for _, rule := range all {
		if !rule.LapsesAt.IsZero() && !now.Before(rule.LapsesAt) {
			lastDay := rule.LapsesAt.AddDate(0, 0, -1).Format(time.DateOnly)
			warn(rule, fmt.Sprintf("(%s) expired on %s and has lapsed", rule.Reason, lastDay), "remove it, or move its expires")
			continue
		}
		path, found := resolve(rule.Kind, rule.Path)
		if rule.Path != "" && !found {
			warn(rule, fmt.Sprintf("has the path %s, which no kind that it covers has", rule.Path),
				"take the path from a report or from `gkedrift coverage`")
		}
		if rule.ID != "" && !couldBeID(rule.ID) {
			warn(rule, fmt.Sprintf("has the id %s, which no resource can have", rule.ID),
				"write it like projects/P/locations/L/clusters/C, or with ** for the start, like **/nodePools/web")
		}
		entry := compiled{Rule: rule, id: idPattern(rule.ID), path: NewPathPattern(path)}
		if rule.Level == "" {
			set.ignores = append(set.ignores, entry)
		} else {
			set.levels = append(set.levels, entry)
		}
	}
	return set, warnings
}

// Aliases holds, by a change's path, the other paths that changed with it and are not reported.
type Aliases map[model.Path][]model.Path

// Of returns every path by which a rule may name a change.
func (a Aliases) Of(path model.Path) []model.Path { return append([]model.Path{path}, a[path]...) }

// first returns the first rule that covers one of the paths on r or, given none, r itself.
func first(candidates []compiled, r *model.Resource, paths ...model.Path) *compiled {
	i := slices.IndexFunc(candidates, func(rule compiled) bool {
		return (rule.Kind == "" || rule.Kind == r.Kind) && (rule.ID == "" || rule.id.MatchString(string(r.ID))) &&
			(rule.Path == "" || slices.ContainsFunc(paths, rule.path.Covers))
	})
	if i < 0 {
		return nil
	}
	return &candidates[i]
}

// Apply ignores and grades a resource's drift, and settles its status and severity by what remains.
func (s Set) Apply(r *model.Resource, aliases Aliases) {
	for i := range r.Changes {
		change := &r.Changes[i]
		if change.Class != model.ClassDrift {
			continue
		}
		paths := aliases.Of(change.Path)
		if rule := first(s.ignores, r, paths...); rule != nil {
			change.Class, change.Severity, change.Reason = model.ClassIgnored, "", rule.Reason
		} else if rule := first(s.levels, r, paths...); rule != nil {
			change.Severity = rule.Level
		}
		r.Severity = r.Severity.Worse(change.Severity)
	}
	switch ignore, level := first(s.ignores, r), first(s.levels, r); {
	case ignore != nil:
		r.Status, r.Severity, r.Reason = model.Ignored, "", ignore.Reason
	case r.Status == model.Drifted && r.Severity == "":
		r.Status = model.InSync
	case r.Status != model.Drifted && r.Status.IsFinding() && level != nil:
		r.Severity = level.Level
	}
}
