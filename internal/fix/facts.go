package fix

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/gkedrift/gkedrift/internal/model"
)

//go:embed provider.facts
var providerFacts string

// fact holds the marks that provider.facts explains.
type fact struct{ replaces, replaced, computed bool }

// facts is keyed by kind, then by dotted attribute.
var facts = sync.OnceValue(func() map[model.Kind]map[string]fact {
	byKind := map[model.Kind]map[string]fact{}
	var current map[string]fact
	for line := range strings.Lines(providerFacts) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case line[0] != '\t':
			current = map[string]fact{}
			byKind[model.Kind(words[0])] = current
		default:
			current[words[0]] = fact{
				replaces: slices.Contains(words, "replaces"),
				replaced: slices.Contains(words, "replaced"),
				computed: slices.Contains(words, "computed"),
			}
		}
	}
	return byKind
})
