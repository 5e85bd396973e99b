package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gkedrift/gkedrift/internal/kinds"
	"github.com/gkedrift/gkedrift/internal/schema"
)

type discoverySchema struct {
	Ref                  string `json:"$ref"`
	Type, Format         string
	ReadOnly             bool
	Items                *discoverySchema
	AdditionalProperties *discoverySchema
	Properties           map[string]discoverySchema
}

type discoveryDocument struct {
	Schemas map[string]discoverySchema
}

func apiBodies(module string) (map[string]node, error) {
	bodies := map[string]node{}
	for _, kind := range kinds.All() {
		if kind.Discovery.File == "" {
			continue
		}
		document, err := readDiscovery(filepath.Join(module, kind.Discovery.File))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", kind.Discovery.File, err)
		}
		bodies[string(kind.Name)] = document.node(discoverySchema{Ref: kind.Discovery.Schema})
	}
	return bodies, nil
}

func readDiscovery(file string) (document discoveryDocument, err error) {
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &document)
	}
	return document, err
}

func (d discoveryDocument) node(s discoverySchema) node {
	switch {
	case s.Ref != "":
		return d.node(d.Schemas[s.Ref])
	case s.Items != nil:
		element := d.node(*s.Items)
		element.shape = schema.List
		return element
	case s.AdditionalProperties != nil:
		element := d.node(*s.AdditionalProperties)
		element.shape = schema.Map
		return element
	case s.Type == "object":
		object := node{typ: schema.Block, shape: schema.One, children: map[string]node{}}
		for name, property := range s.Properties {
			child := d.node(property)
			if property.ReadOnly {
				child.flags = []string{"computed"}
			}
			object.children[name] = child
		}
		return object
	case s.Type == "boolean":
		return node{typ: schema.Bool, shape: schema.One}
	case s.Type == "integer" || s.Type == "number" || s.Format == "int64":
		return node{typ: schema.Number, shape: schema.One}
	}
	return node{typ: schema.String, shape: schema.One}
}
