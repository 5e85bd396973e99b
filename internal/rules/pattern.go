package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/kinds"
	"github.com/gkedrift/gkedrift/internal/model"
)

// PathPattern is an attribute path in which * stands for any text.
type PathPattern struct{ asWritten, effective *regexp.Regexp }

// NewPathPattern compiles a pattern. Every text is one.
func NewPathPattern(pattern model.Path) PathPattern {
	compile := func(pattern model.Path) *regexp.Regexp {
		anyElement := strings.ReplaceAll(strings.ToValidUTF8(string(pattern), "?"), `["*"]`, `[*]`)
		return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(anyElement), `\*`, `.*`) + `($|[.\[])`)
	}
	return PathPattern{compile(pattern), compile(pattern.Effective())}
}

// Covers is true for a path at or under the pattern. A pattern may leave out
// the keys of repeated blocks, and spell labels by either of their attributes.
func (p PathPattern) Covers(path model.Path) bool {
	return p.asWritten.MatchString(string(path)) ||
		p.effective.MatchString(string(path.Effective())) || p.effective.MatchString(path.Effective().Attributes())
}

// idPattern lets * stay within a segment, and ** cross them.
func idPattern(pattern string) *regexp.Regexp {
	wildcards := strings.NewReplacer(`/\*\*/`, `/(.*/)?`, `\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`)
	return regexp.MustCompile(`(?s)^` + wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?"))) + `$`)
}

// PatternSteps takes a pattern apart. It reads [*], which is not a path's own syntax, as the key "*".
func PatternSteps(pattern model.Path) ([]model.Step, error) {
	return model.Path(strings.ReplaceAll(string(pattern), `[*]`, `["*"]`)).Steps()
}

// anyKindHas tells whether a change could ever lie at the pattern.
func anyKindHas(only model.Kind, pattern model.Path) bool {
	// Every key and index becomes [*], so that one on a single block shows as a mistake.
	var shape model.Path
	steps, _ := PatternSteps(pattern)
	for _, step := range steps {
		if step.Form != model.AttrStep {
			step = model.Step{Form: model.KeyStep, Name: "*"}
		}
		shape = shape.Append(step)
	}
	matcher := NewPathPattern(shape)
	return slices.ContainsFunc(kinds.All(), func(kind *kinds.Kind) bool {
		return (only == "" || only == kind.Name) && matcher.coversBelow(kind.Fields(), "")
	})
}

func (p PathPattern) coversBelow(block *kinds.Field, at model.Path) bool {
	return slices.ContainsFunc(block.Children, func(f *kinds.Field) bool {
		path := at.Attr(f.Name)
		if f.IsMap() || (f.IsBlock() && f.Repeated()) {
			path = path.Key("key")
		}
		return f.Role != kinds.Mirror && (p.Covers(path) || p.coversBelow(f, path))
	})
}
