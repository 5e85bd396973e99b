package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/gkedrift/gkedrift/internal/model"
)

func renderJSON(out *bytes.Buffer, r *model.Report) error {
	// Scripts iterate over these, so they are never null.
	whole := *r
	whole.SchemaVersion = model.SchemaVersion
	whole.States, whole.Resources, whole.Errors = orEmpty(r.States), orEmpty(r.Resources), orEmpty(r.Errors)
	whole.Scope.Projects, whole.Scope.Kinds = orEmpty(r.Scope.Projects), orEmpty(r.Scope.Kinds)

	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(whole); err != nil {
		return err
	}
	if !bytes.ContainsFunc(out.Bytes(), actsOnTerminal) {
		return nil
	}
	encoded := out.String()
	out.Reset()
	for _, char := range encoded {
		if actsOnTerminal(char) {
			fmt.Fprintf(out, `\u%04x`, char)
		} else {
			out.WriteRune(char)
		}
	}
	return nil
}

// actsOnTerminal finds the control characters that JSON need not escape.
func actsOnTerminal(char rune) bool {
	return char >= utf8.RuneSelf-1 && unicode.In(char, unicode.Cc, unicode.Bidi_Control)
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
