// Package state turns the forms in which Terraform, OpenTofu and Pulumi keep
// state into one declared shape. It streams, and keeps only GKE's resources.
package state

import (
	"fmt"
	"io"
	"strings"

	"github.com/gkedrift/gkedrift/internal/kinds"
	"github.com/gkedrift/gkedrift/internal/model"
)

// Document is what one state holds.
type Document struct {
	State     model.State
	Resources []model.Declared
	// Errors has an entry for each resource that could not be understood.
	Errors   []model.Problem
	Warnings []model.Problem
	// Passphrase tells how the keyring fared on a Pulumi stack.
	Passphrase Fit
	// Backend is set, and nothing else is, when the file only points to a state.
	Backend *Backend
}

// Backend is the backend that `terraform init` recorded. Config may hold credentials.
type Backend struct {
	Type   string
	Config model.Tree
}

// Parse reads one state of any form, compressed or not, under the name source.
// keys may be nil. A failure of r is returned as it came, so that the caller
// can retry; any other error is a *FormError.
func Parse(r io.Reader, source string, keys *Keyring) (*Document, error) {
	input := &watchedReader{Reader: r}
	p := &parser{doc: &Document{State: model.State{Source: source}}}
	err := p.read(input)
	if input.err != nil {
		return nil, input.err
	}
	if err != nil {
		return nil, explain(err)
	}
	if err := p.finish(keys); err != nil {
		return nil, err
	}
	return p.doc, nil
}

// parser gathers every form at once: keys come in any order, so the form is
// known only at the end.
type parser struct {
	*stream
	doc *Document

	// has holds the top-level keys that tell forms apart.
	has           map[string]bool
	otherKeys     bool
	version       float64
	formatVersion string
	backend       Backend
	openTofu      bool
	stack         stack
}

func (p *parser) read(r io.Reader) error {
	text, release, err := decode(r)
	if err != nil {
		return err
	}
	defer release()
	p.stream = newStream(text)
	if err := p.begin(); err != nil {
		return err
	}
	p.has = map[string]bool{}
	for key := range p.members() {
		// A stack that was never deployed has a null deployment.
		if (p.peek() != 'n' || key == "deployment") && p.readTop(key) {
			p.has[key] = true
		}
	}
	return p.end()
}

// readTop reads a top-level member, and reports whether it helps to tell the form.
func (p *parser) readTop(key string) bool {
	switch key {
	case "version":
		p.version, _ = p.tree().(float64)
	case "format_version":
		p.formatVersion = p.text()
	case "encryption_version":
		return p.text() != ""
	case "serial":
		if serial, ok := p.tree().(float64); ok {
			p.doc.State.Serial = new(int64(serial))
		}
	case "backend":
		backend := p.tree()
		p.backend = Backend{Type: model.GetString(backend, "type"), Config: model.GetObject(backend, "config")}
	case "resources":
		p.readList("resources", p.readResource)
	case "values":
		p.readShownValues()
	case "deployment", "latest":
		p.readDeployment()
	case "checkpoint":
		p.readCheckpoint()
	case "stack":
		p.stack.name = p.text()
	case "modules", "lineage", "terraform_version", "planned_values", "resource_changes", "prior_state":
	default:
		p.otherKeys = true
		return false
	}
	return true
}

func (p *parser) finish(keys *Keyring) error {
	has := p.has
	switch {
	case has["encryption_version"]:
		return errEncrypted
	case has["deployment"] && has["version"], has["checkpoint"] && has["version"], has["stack"] && has["latest"]:
		return p.finishPulumi(keys)
	case has["format_version"] && (has["planned_values"] || has["resource_changes"] || has["prior_state"]):
		return errPlan
	case has["format_version"] && !has["values"] && p.otherKeys:
		// The output of `validate -json` or `providers schema -json` must not pass for an empty state.
		return ErrForeign
	case has["format_version"]:
		if major, _, _ := strings.Cut(p.formatVersion, "."); major != "0" && major != "1" {
			return tooNew("`show -json`", p.formatVersion)
		}
	case p.backend.Type != "" && !has["resources"]:
		p.doc.Backend = &p.backend
		return nil
	case p.version < 1 || !has["resources"] && !has["modules"] && !has["lineage"] && !has["serial"] && !has["terraform_version"]:
		return ErrForeign
	case p.version < 4:
		return ErrTooOld
	case p.version > 4:
		return tooNew("state", fmt.Sprint(p.version))
	}
	p.doc.State.Tool, p.doc.State.Command = model.Terraform, "terraform"
	if p.openTofu {
		p.doc.State.Command = "tofu"
	}
	return nil
}

// readList reads a list of resources or modules. Anything else in its place
// may hide resources, so it never passes for an empty list.
func (p *parser) readList(name string, readOne func()) {
	if kind := p.peek(); kind != '[' && kind != 'n' {
		p.stop(damaged(name + " is not a list"))
	}
	for range p.elements() {
		p.flaw = ""
		readOne()
	}
}

// declare adds a resource once its shape and its id hold up.
func (p *parser) declare(kind *kinds.Kind, resource model.Declared) {
	err := checkShape(resource.Attributes, kind.Schema())
	if err == nil {
		resource.ID, err = kind.Identify(resource.Attributes)
	}
	switch {
	case err == nil:
		spreadSecrets(resource.Attributes)
		resource.Kind, resource.Source = kind.Name, p.doc.State.Source
		p.doc.Resources = append(p.doc.Resources, resource)
	case !resource.Retiring:
		p.reject(resource.Address, err.Error())
	}
}

// reject records that one resource is lost to the scan.
func (p *parser) reject(address, why string) {
	if len(p.doc.Errors) == maxRejected {
		p.stop(damaged(fmt.Sprintf("over %d resources cannot be read", maxRejected)))
		return
	}
	p.doc.Errors = append(p.doc.Errors, model.Problem{
		Source:  p.doc.State.Source,
		Message: fmt.Sprintf("cannot read %s: %s", address, why),
		Cure:    "refresh the state with the tool that wrote it, or import the resource again",
	})
}

func (p *parser) countUnchecked(typ string, count int) {
	if count == 0 {
		return
	}
	if p.doc.State.Unchecked == nil {
		p.doc.State.Unchecked = map[string]int{}
	}
	p.doc.State.Unchecked[typ] += count
}
