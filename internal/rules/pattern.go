package rules

import (
	"regexp"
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

// parsable respells [*], which is not a path's own syntax.
func parsable(pattern model.Path) model.Path {
	return model.Path(strings.ReplaceAll(string(pattern), `[*]`, `["*"]`))
}

// anyKindHas tells whether a change could ever lie at the pattern.
func anyKindHas(only model.Kind, pattern model.Path) bool {
	attributes := NewPathPattern(model.Path(parsable(pattern).Attributes()))
	found := false
	for _, kind := range kinds.All() {
		if only == "" || only == kind.Name {
			kind.Fields().Walk(func(f *kinds.Field) {
				found = found || (f.Role != kinds.Mirror && attributes.Covers(model.Path(f.Path)))
			})
		}
	}
	return found
}
