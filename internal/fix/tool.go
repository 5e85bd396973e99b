package fix

import (
	"cmp"

	"github.com/gkedrift/gkedrift/internal/kinds"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/schema"
)

// tool writes commands and config for the program that manages one state.
type tool interface {
	// apply makes one resource agree with its config, and records it in the state.
	apply(address string) string
	// refresh records one resource in the state, and changes nothing live.
	refresh(address string) string
	forget(address string) string
	importAs(kind *kinds.Kind, name, id string) string
	// config writes edits, which are ordered by path.
	config(edits []edit) string
	// spell writes the path through attributes as the config does.
	spell(attributes []*schema.Attribute) string
}

func toolOf(state model.State) tool {
	if state.Tool == model.Pulumi {
		return pulumi{stack: state.Workspace}
	}
	return terraform{command: cmp.Or(state.Command, "terraform"), workspace: state.Workspace}
}
