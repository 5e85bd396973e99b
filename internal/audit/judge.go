package audit

import (
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
)

// verdict is how a write bears on what is live.
type verdict int

const (
	unrelated verdict = iota
	// possible is a write of the right field whose value the log does not show.
	possible
	// blank is an empty block where something is live. As the last word it was
	// trimmed, or left the value to GKE; before another call it cleared the value.
	blank
	// hints is a write that fits without naming the field, such as one that clears it by leaving it out.
	hints
	// confirms is a write that leaves a resource there, or gone, as an earlier one may already have.
	confirms
	agrees
	contradicts
)

// existence judges writes against a resource that is, or is not, there.
func existence(resource *model.Resource) func(write) verdict {
	return func(w write) verdict {
		// A member's spec comes into being by being written.
		made := w.effect == creates || resource.Kind == model.FeatureMembership && w.call.method == "UpdateFeature" && w.effect != deletes
		switch {
		case !made && w.effect != deletes:
			return unrelated
		case made == (resource.Status == model.Unmanaged):
			return confirms
		}
		return contradicts
	}
}

// subject is a changed attribute, in the API's terms.
type subject struct {
	change *model.Change
	field  []string
	keys   []model.Step
	// body is the live resource. A saved report has none.
	body model.Tree
}

func newSubject(resource *model.Resource, change *model.Change) *subject {
	s := &subject{change: change, field: splitField(change.APIField)}
	steps, _ := change.Path.Steps() // a path that does not parse has no keys
	s.keys = slices.DeleteFunc(steps, func(step model.Step) bool { return step.Form == model.AttrStep })
	if s.isSize() {
		s.field = []string{poolSize} // which the API's body lacks
	} else if resource.Evidence != nil {
		s.body = resource.Evidence.Live()
	}
	if s.body != nil && !isZero(change.Live) && pick(s.body, s.field, s.keys) == nil && pick(s.body, s.field, nil) != nil {
		s.keys = nil // the API spells the key otherwise, so the whole list is compared
	}
	return s
}

func (s *subject) judge(w write) verdict {
	if len(s.field) == 0 || w.effect == deletes {
		return unrelated
	}
	field, keys := s.field, s.keys
	if !hasPrefix(field, w.field) {
		// The write may still be to a part of the block, or to one key of the map.
		if !hasPrefix(w.field, field) || len(keys) > 0 && strings.Join(w.field[len(field):], ".") != keys[0].Name {
			return unrelated
		}
		field, keys = w.field, nil
	}
	switch {
	case w.value == nil && len(w.field) == 0:
		return unrelated
	case w.value == nil && w.call.by(gke):
		return hints // GKE logs its upkeep of a cluster as it does an upgrade
	case w.value == nil:
		return possible
	}
	below := field[len(w.field):]
	sent := pick(w.value, below, keys)
	if sent == nil && !w.clears(below) && !w.isBlank() {
		return unrelated
	}
	return s.compare(w, sent, field, keys)
}

// clears is true when leaving out this field, below the write's own, resets it.
// A creation leaves it to GKE's defaults, and a merge clears only with an empty block.
func (w write) clears(field []string) bool {
	if w.effect == merges && len(field) > 1 {
		block := pick(w.value, field[:len(field)-1], nil)
		return block != nil && isZero(block)
	}
	return w.effect == replaces
}

func (w write) isBlank() bool {
	block, isBlock := w.value.(model.Tree)
	return isBlock && len(block) == 0 && len(w.field) > 0
}

func (s *subject) compare(w write, sent any, field []string, keys []model.Step) verdict {
	live := s.change.Live
	if s.body != nil {
		live = pick(s.body, field, keys)
	} else if len(field) > len(s.field) {
		live = pick(live, field[len(s.field):], nil)
	}
	if live == model.Masked || s.change.Sensitive && s.body == nil {
		return possible
	}
	switch {
	case sent == nil && (live == nil || len(keys) == 0 && isZero(live)):
		return hints
	case w.isBlank():
		return blank
	case sent == nil && len(keys) == 0 && !isZero(w.value):
		return unrelated // GKE kept the value or chose it, or the log trimmed the request
	case len(keys) > 0 && (sent == nil || live == nil):
		return contradicts // an empty label is not an absent one
	case fits(sent, live):
		return agrees
	case !s.isVersion() || !isAlias(text(sent), text(live)):
		return contradicts
	case w.effect == creates:
		return unrelated // the state holds what the alias meant then
	}
	return possible
}

// isAlias is true for a way to ask for a version that GKE may have resolved to the live one.
func isAlias(asked, live string) bool {
	return asked == "latest" || asked == "-" || strings.HasPrefix(live, asked+".") || strings.HasPrefix(live, asked+"-")
}

func (s *subject) isSize() bool { return s.change.Path == "node_count" }

func (s *subject) isVersion() bool {
	return s.change.APIField == masterVersion || s.change.APIField == poolVersion
}
