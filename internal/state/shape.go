package state

import (
	"errors"
	"fmt"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/schema"
)

// checkShape refuses attributes that no provider could have written, since
// comparing them would report drift that is not there. Which sort of scalar an
// attribute holds has changed between versions, so that is left alone.
func checkShape(attributes model.Tree, resource *schema.Attribute) error {
	if len(attributes) == 0 {
		return errors.New("it has no attributes")
	}
	if path := misshapenChild(attributes, resource); path != "" {
		return fmt.Errorf("%s has an unexpected shape", path)
	}
	return nil
}

// misshapenChild returns the path of the first attribute of the wrong shape, or "".
func misshapenChild(object model.Tree, block *schema.Attribute) string {
	for _, attribute := range block.Children {
		if below, ok := fits(object[attribute.Name], attribute); !ok {
			return attribute.Name + below
		}
	}
	return ""
}

func fits(value any, attribute *schema.Attribute) (below string, ok bool) {
	isList := attribute.Repeated() || attribute.Type == schema.Block && attribute.Shape == schema.One
	switch value := model.Reveal(value).(type) {
	case nil, model.Unreadable:
		return "", true
	case model.Tree:
		// timeouts is the one block that a state keeps as a bare object.
		return "", attribute.Shape == schema.Map || attribute.Name == "timeouts"
	case []any:
		for _, element := range value {
			if below, ok := elementFits(element, attribute); !ok {
				return below, false
			}
		}
		return "", isList
	}
	return "", !isList && attribute.Shape == schema.One
}

func elementFits(element any, attribute *schema.Attribute) (below string, ok bool) {
	switch element := model.Reveal(element).(type) {
	case nil, model.Unreadable:
		return "", true
	case model.Tree:
		if path := misshapenChild(element, attribute); path != "" {
			return "." + path, false
		}
		return "", attribute.Type == schema.Block
	case []any:
		return "", false
	}
	return "", attribute.Type != schema.Block
}
