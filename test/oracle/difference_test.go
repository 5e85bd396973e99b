//go:build oracle

package oracle

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/kinds"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/schema"
	"github.com/gkedrift/gkedrift/test/tofu"
)

// differences lists the attributes that differ across one of tofu's changes,
// leaving out those that only report a status.
func differences(kind model.Kind, change tofu.Change) []model.Path {
	return differing(kinds.Of(kind).Schema(), "", change.Before, change.After)
}

func differing(block *schema.Attribute, at model.Path, before, after model.Tree) []model.Path {
	var paths []model.Path
	for _, attribute := range block.Children {
		name := attribute.Name
		switch path := at.Attr(name); {
		case !attribute.Settable && !strings.HasPrefix(name, "effective_") && name != "master_version":
		case attribute.Type == schema.Block && !attribute.Repeated():
			paths = append(paths, differing(attribute, path, model.Object(before[name]), model.Object(after[name]))...)
		case !reflect.DeepEqual(withoutZeros(before[name]), withoutZeros(after[name])):
			paths = append(paths, path)
		}
	}
	return paths
}

// withoutZeros makes null, false, 0 and the empty values alike, as they are to the provider.
func withoutZeros(value any) any {
	switch value := value.(type) {
	case model.Tree:
		kept := model.Tree{}
		for key, item := range value {
			kept[key] = withoutZeros(item)
		}
		if maps.DeleteFunc(kept, func(_ string, item any) bool { return item == nil }); len(kept) == 0 {
			return nil
		}
		return kept
	case []any:
		var kept []any
		for _, item := range value {
			kept = append(kept, withoutZeros(item))
		}
		if len(kept) == 0 {
			return nil
		}
		return kept
	}
	if value == false || value == 0.0 || value == "" {
		return nil
	}
	return value
}

// unmatched lists the paths that lie neither above nor below one of the others.
func unmatched(paths, others []model.Path) []model.Path {
	return slices.DeleteFunc(slices.Clone(paths), func(path model.Path) bool {
		return slices.ContainsFunc(others, func(other model.Path) bool {
			return path.Effective().Under(other.Effective()) || other.Effective().Under(path.Effective())
		})
	})
}
