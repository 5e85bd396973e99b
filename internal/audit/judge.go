package audit

import (
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
)

// verdict is how a write bears on what is live. Up to agrees, the later ones are stronger evidence.
type verdict int

const (
	unrelated verdict = iota
	// possible is a write of the right field whose value the log does not show.
	possible
	// omits is a write that leaves the field out, which would clear it as it now is.
	omits
	agrees
	contradicts
)

func agreement(agreed bool) verdict {
	if agreed {
		return agrees
	}
	return contradicts
}

// existence judges writes against a resource that is, or is not, there.
func existence(resource *model.Resource) func(write) verdict {
	return func(w write) verdict {
		// A member's spec comes into being by being written.
		made := w.effect == creates || resource.Kind == model.FeatureMembership && w.call.method == "UpdateFeature" && w.effect != deletes
		if !made && w.effect != deletes {
			return unrelated
		}
		return agreement(made == (resource.Status == model.Unmanaged))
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
	if w.value == nil {
		if len(w.field) == 0 {
			return unrelated
		}
		return possible
	}
	below := field[len(w.field):]
	sent := pick(w.value, below, keys)
	if sent == nil && !w.clears(below) {
		return unrelated
	}
	return s.compare(sent, field, keys)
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

func (s *subject) compare(sent any, field []string, keys []model.Step) verdict {
	live := s.change.Live
	if s.body != nil {
		live = pick(s.body, field, keys)
	} else if len(field) > len(s.field) {
		live = pick(live, field[len(s.field):], nil)
	}
	if live == model.Masked || s.change.Sensitive && s.body == nil {
		return possible
	}
	asked, isText := sent.(string)
	switch {
	case sent == nil && (live == nil || len(keys) == 0 && isZero(live)):
		return omits
	case sent == nil && len(keys) == 0:
		return unrelated // GKE kept the value or chose it, or the log trimmed the request
	case len(keys) > 0 && (sent == nil || live == nil):
		return contradicts // an empty label is not an absent one
	case isText && s.isVersion() && (asked == "latest" || asked == "-" || strings.HasPrefix(text(live), asked+".") || strings.HasPrefix(text(live), asked+"-")):
		return possible // an alias, which GKE resolved
	}
	return agreement(fits(sent, live))
}

func (s *subject) isSize() bool { return s.change.Path == "node_count" }

func (s *subject) isVersion() bool {
	return s.change.APIField == masterVersion || s.change.APIField == poolVersion
}
