package compare

import (
	"slices"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
)

// secrets remembers what a state marks secret by value as well as by place,
// because providers copy values to unmarked places such as effective_labels.
type secrets struct {
	texts map[string]bool
	// fields holds the API fields behind secret attributes.
	fields map[string]bool
}

func secretsOf(attributes model.Tree) *secrets {
	s := &secrets{texts: map[string]bool{}, fields: map[string]bool{}}
	s.collect(attributes, false)
	return s
}

func (s *secrets) collect(value any, secret bool) {
	switch value := value.(type) {
	case model.Secret:
		s.collect(value.Value, true)
	case model.Tree:
		for _, child := range value {
			s.collect(child, secret)
		}
	case []any:
		for _, child := range value {
			s.collect(child, secret)
		}
	case string:
		if secret && value != "" {
			s.texts[value] = true
		}
	}
}

// within is true for a value that is, or holds, a secret.
func (s *secrets) within(value any) bool {
	switch value := value.(type) {
	case model.Secret:
		return true
	case model.Tree:
		for _, child := range value {
			if s.within(child) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(value, s.within)
	case string:
		return s.texts[value]
	}
	return false
}

// mask copies a declared or projected value without its secrets.
func (s *secrets) mask(value any) any { return s.maskAt("", value) }

// maskAt also masks by place, for a value that lies at a dotted API field.
func (s *secrets) maskAt(field string, value any) any {
	if s.fields[field] {
		return model.Masked
	}
	switch value := value.(type) {
	case model.Secret, model.Unreadable:
		return model.Masked
	case model.Tree:
		masked := make(model.Tree, len(value))
		for key, child := range value {
			masked[key] = model.Masked
			if !isCredential(key) {
				masked[key] = s.maskAt(strings.TrimPrefix(field+"."+key, "."), child)
			}
		}
		return masked
	case []any:
		masked := make([]any, len(value))
		for i, child := range value {
			masked[i] = s.maskAt(field, child)
		}
		return masked
	case string:
		if s.texts[value] {
			return model.Masked
		}
	}
	return value
}

// isCredential covers what states leave unmarked, and the fleet's identity service settings.
func isCredential(key string) bool {
	return slices.Contains([]string{
		"master_auth", "masterAuth", "clientSecret", "encryptedClientSecret", "password", "encryptedPassword",
	}, key)
}
