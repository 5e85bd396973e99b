package audit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
)

// sameName looks past spelling, since masks are in snake case or camel case.
func sameName(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

func hasPrefix(field, prefix []string) bool {
	return len(prefix) <= len(field) && slices.EqualFunc(field[:len(prefix)], prefix, sameName)
}

// pick follows an API field into a value. At a map or a list on the way it
// takes the element that the next of a path's keys or indexes names.
func pick(value any, field []string, keys []model.Step) any {
	if len(field) == 0 && len(keys) == 0 {
		return value
	}
	switch value := value.(type) {
	case model.Tree:
		for name, inner := range value {
			if len(field) > 0 && sameName(name, field[0]) {
				return pick(inner, field[1:], keys)
			}
		}
		if len(keys) > 0 {
			return pick(value[keys[0].Name], field, keys[1:])
		}
	case []any:
		return pickInList(value, field, keys)
	}
	return nil
}

func pickInList(list []any, field []string, keys []model.Step) any {
	var all []any
	for i, element := range list {
		switch {
		case len(keys) == 0:
			all = append(all, pick(element, field, nil))
		case keys[0].Form == model.IndexStep && keys[0].Index == i, keys[0].Form == model.KeyStep && holds(element, keys[0].Name):
			return pick(element, field, keys[1:])
		}
	}
	if all == nil {
		return nil
	}
	return all
}

func holds(element any, key string) bool {
	for _, value := range model.Object(element) {
		if value == key {
			return true
		}
	}
	return element == key
}

// isZero is true for what the APIs may leave out.
func isZero(value any) bool {
	switch value := value.(type) {
	case model.Tree:
		for _, inner := range value {
			if !isZero(inner) {
				return false
			}
		}
		return true
	case []any:
		return !slices.ContainsFunc(value, func(element any) bool { return !isZero(element) })
	case string:
		return value == "" || value == "0" || strings.HasSuffix(value, "UNSPECIFIED")
	}
	return value == nil || value == false || value == 0.0
}

// fits is true when live holds all that was sent. The server may have filled in
// more, and may have reordered a list.
func fits(sent, live any) bool {
	if isZero(sent) || isZero(live) {
		return isZero(sent) && isZero(live)
	}
	switch sent := sent.(type) {
	case model.Tree:
		for name, inner := range sent {
			if !fits(inner, pick(model.Object(live), []string{name}, nil)) {
				return false
			}
		}
		return true
	case []any:
		have, _ := live.([]any)
		return len(sent) == len(have) && !slices.ContainsFunc(sent, func(element any) bool {
			return !slices.ContainsFunc(have, func(other any) bool { return fits(element, other) })
		})
	}
	// 64-bit numbers come as text, and names such as image types in either case.
	return strings.EqualFold(text(sent), text(live))
}

func text(scalar any) string {
	if number, ok := scalar.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(scalar)
}
