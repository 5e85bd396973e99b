package rules

import (
	"regexp"
	"strings"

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

// couldBeID holds a pattern's leading segments against those that every id starts with.
func couldBeID(pattern string) bool {
	segments := strings.Split(pattern, "/")
	start := []string{"projects", "", "locations", "", "", ""}
	for i, fixed := range start[:min(len(start), len(segments))] {
		if strings.Contains(segments[i], "**") {
			return true
		}
		if fixed != "" && !idPattern(segments[i]).MatchString(fixed) {
			return false
		}
	}
	return len(segments) >= len(start)
}

// PatternSteps takes a pattern apart. It reads [*], which is not a path's own syntax, as the key "*".
func PatternSteps(pattern model.Path) ([]model.Step, error) {
	return model.Path(strings.ReplaceAll(string(pattern), `[*]`, `["*"]`)).Steps()
}
