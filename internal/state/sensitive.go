package state

import (
	"github.com/gkedrift/gkedrift/internal/model"
)

func secret(value any) any {
	switch value.(type) {
	case model.Secret, model.Unreadable:
		return value
	}
	return model.Secret{Value: value}
}

// markAttribute applies one path of sensitive_attributes. The empty path marks everything.
func markAttribute(attributes model.Tree, steps []any) {
	if len(steps) > 0 {
		markPath(attributes, steps)
		return
	}
	for name, value := range attributes {
		attributes[name] = secret(value)
	}
}

// markPath wraps what the steps lead to. Where a step cannot be followed, as
// into a set, whose elements have no index, it wraps the whole collection.
func markPath(value any, steps []any) any {
	if len(steps) == 0 {
		return secret(value)
	}
	key := model.Get(steps[0], "value")
	if typed, ok := key.(model.Tree); ok {
		key = typed["value"]
	}
	switch value := value.(type) {
	case model.Tree:
		name, ok := key.(string)
		if !ok {
			return secret(value)
		}
		if child, present := value[name]; present {
			value[name] = markPath(child, steps[1:])
		}
	case []any:
		index, ok := key.(float64)
		if !ok {
			return secret(value)
		}
		if index >= 0 && index < float64(len(value)) {
			value[int(index)] = markPath(value[int(index)], steps[1:])
		}
	}
	return value
}

// markMirrored applies sensitive_values, which has true where value is sensitive.
func markMirrored(value, mirror any) any {
	switch mirror := mirror.(type) {
	case bool:
		if mirror {
			return secret(value)
		}
	case model.Tree:
		object, _ := value.(model.Tree)
		for name, marks := range mirror {
			if child, present := object[name]; present {
				object[name] = markMirrored(child, marks)
			}
		}
	case []any:
		list, _ := value.([]any)
		for i := range min(len(list), len(mirror)) {
			list[i] = markMirrored(list[i], mirror[i])
		}
	}
	return value
}

// copiesOf names the attributes into which the provider copies a configured
// map. A copy does not inherit the mark that makes a value secret.
var copiesOf = map[string][]string{
	"labels":          {"terraform_labels", "effective_labels"},
	"resource_labels": {"terraform_labels", "effective_labels"},
	"annotations":     {"effective_annotations"},
}

// spreadSecrets marks the copies of secret labels, annotations and taints.
func spreadSecrets(attributes model.Tree) {
	for name, copies := range copiesOf {
		_, whole := attributes[name].(model.Secret)
		for key, value := range model.Object(attributes[name]) {
			if !whole && !holdsSecret(value) {
				continue
			}
			for _, other := range copies {
				if copied := model.Object(attributes[other]); copied[key] != nil {
					copied[key] = secret(copied[key])
				}
			}
		}
	}
	config := model.Object(attributes["node_config"])
	if holdsSecret(config["taint"]) && config["effective_taints"] != nil {
		config["effective_taints"] = secret(config["effective_taints"])
	}
	for _, pool := range model.GetList(attributes, "node_pool") {
		spreadSecrets(model.Object(pool))
	}
}

func holdsSecret(value any) bool {
	switch value := value.(type) {
	case model.Secret, model.Unreadable:
		return true
	case model.Tree:
		for _, child := range value {
			if holdsSecret(child) {
				return true
			}
		}
	case []any:
		for _, child := range value {
			if holdsSecret(child) {
				return true
			}
		}
	}
	return false
}
