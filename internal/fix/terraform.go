package fix

import (
	"strings"

	"github.com/gkedrift/gkedrift/internal/kinds"
	"github.com/gkedrift/gkedrift/internal/schema"
)

// terraform serves OpenTofu too.
type terraform struct{ command, workspace string }

func (t terraform) run(arguments string) string {
	if t.workspace == "" || t.workspace == "default" {
		return t.command + " " + arguments
	}
	return "TF_WORKSPACE=" + shellWord(t.workspace) + " " + t.command + " " + arguments
}

func (t terraform) apply(address string) string { return t.run("apply -target=" + shellWord(address)) }

func (t terraform) refresh(address string) string {
	return t.run("apply -refresh-only -target=" + shellWord(address))
}

func (t terraform) forget(address string) string { return t.run("state rm " + shellWord(address)) }

func (t terraform) importAs(kind *kinds.Kind, name, id string) string {
	return "import {\n  to = " + kind.TerraformType + "." + name + "\n  id = " + hclString(id) + "\n}\n" +
		comment("Then: "+t.run("plan -generate-config-out="+name+".tf"))
}

func (terraform) config(edits []edit) string {
	var w hclWriter
	w.edits(edits, 0)
	return strings.TrimSuffix(w.String(), "\n")
}

func (terraform) spell(attributes []*schema.Attribute) string { return dotted(attributes) }

func dotted(attributes []*schema.Attribute) string {
	names := make([]string, len(attributes))
	for i, attribute := range attributes {
		names[i] = attribute.Name
	}
	return strings.Join(names, ".")
}
