package kinds

import (
	"sync"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/schema"
)

// Kind describes one kind of resource. Every function in it is optional.
type Kind struct {
	Name          model.Kind
	TerraformType string
	PulumiType    string
	Discovery     Discovery
	// Missing and Unmanaged grade those findings.
	Missing, Unmanaged model.Severity
	// Rules excuse the changes that GKE makes by itself. The first to apply wins.
	Rules  []Rule
	Echoes []Echo

	identify func(attributes model.Tree) model.ID
	mappings mappings
	grades   []grade
	// parent is needed only where the id does not show it.
	parent func(Subject) model.ID
	// contents returns the resources that the API embeds in this one's body.
	contents func(live model.Live, groupSizes map[string]int) model.Inventory
	// copies returns the resources that a state embeds in this one's attributes.
	copies func(id model.ID, attributes model.Tree) []Copy
	// madeByGKE says why a resource without one of its own in a state is GKE's, or "".
	madeByGKE func(Subject) string
	health    func(body model.Tree) model.Health

	resolve sync.Once
	root    *Field
}

// Echo pairs attributes that move together. When Cause has drifted, changes
// under Effect are left out: one cause is one change.
type Echo struct {
	Cause, Effect model.Path
	// Apart means that a user's rule on Effect says nothing about Cause.
	Apart bool
}

func echo(cause, effect model.Path) Echo { return Echo{Cause: cause, Effect: effect} }

// Discovery locates a kind's body in the google.golang.org/api module.
type Discovery struct{ File, Schema string }

// Subject is one resource as both sides know it. A side that lacks it is nil.
type Subject struct {
	ID             model.ID
	Declared, Live model.Tree
	Estate         Estate
}

// Estate lets a rule look at the resources around its subject.
type Estate interface {
	// Lookup returns a subject with nil sides for an id that neither side has.
	Lookup(id model.ID) Subject
	All(kind model.Kind) []Subject
	// MayExist is false only where the API's answer shows that the resource does not.
	MayExist(kind model.Kind, id model.ID) bool
	// ProjectID resolves a project number where it can, and returns anything else as it is.
	ProjectID(project string) string
}

// Copy is a resource as it is recorded inside another's attributes.
type Copy struct {
	Kind       model.Kind
	ID         model.ID
	In         model.Path
	Attributes model.Tree
	// Declares is false where the copy only mirrors what a refresh found.
	Declares bool
	// OnlyIfLive means that the copy does not prove that the resource existed.
	OnlyIfLive bool
}

// Schema returns the provider's schema of the kind.
func (k *Kind) Schema() *schema.Attribute { return schema.Resource(k.TerraformType) }

// Parent returns the resource that the subject belongs to, or "".
func (k *Kind) Parent(s Subject) model.ID {
	if k.parent == nil {
		return s.ID.Owner()
	}
	return k.parent(s)
}

// Contents returns the live resources that are embedded in this one.
func (k *Kind) Contents(live model.Live, groupSizes map[string]int) model.Inventory {
	if k.contents == nil {
		return model.Inventory{}
	}
	return k.contents(live, groupSizes)
}

// Copies returns the resources that are recorded inside a declared one.
func (k *Kind) Copies(id model.ID, attributes model.Tree) []Copy {
	if k.copies == nil {
		return nil
	}
	return k.copies(id, attributes)
}

// MadeByGKE says why GKE, and not a person, made or removed the subject, or returns "".
func (k *Kind) MadeByGKE(s Subject) string {
	if k.madeByGKE == nil {
		return ""
	}
	return k.madeByGKE(s)
}

// Health reads a live resource's condition from its body.
func (k *Kind) Health(body model.Tree) model.Health { return k.health(body) }

// Unfinished is true for a state that was saved while the provider still
// waited for GKE, and so holds the config's values in place of a reading.
func Unfinished(attributes model.Tree) bool { return model.GetString(attributes, "operation") != "" }

// unreadable is the gap left by resources that are embedded in a shape other than the API's.
func unreadable(kind model.Kind, in model.ID) model.Gap {
	return model.Gap{Project: in.Project(), Kinds: []model.Kind{kind}, Problem: model.Problem{
		Project: in.Project(), Kind: kind, Cure: model.CureMisfit,
		Message: "the " + kind.Noun() + "s of " + string(in) + " have an unexpected shape",
	}}
}

// either returns the text at a live field, or else at a declared attribute.
func (s Subject) either(field, attribute string) string {
	if text := model.GetString(s.Live, field); text != "" {
		return text
	}
	return model.GetString(s.Declared, attribute)
}

// linked turns a reference to another resource into its id.
func (s Subject) linked(reference string) model.ID {
	id := model.ParseID(reference)
	if id == "" {
		return ""
	}
	return id.InProject(s.Estate.ProjectID(id.Project()))
}
