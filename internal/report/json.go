package report

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/gkedrift/gkedrift/internal/model"
)

func renderJSON(out *bytes.Buffer, r *model.Report) error {
	// Scripts iterate over these, so they are never null.
	whole := *r
	whole.SchemaVersion = model.SchemaVersion
	whole.States, whole.Resources, whole.Errors = orEmpty(r.States), orEmpty(r.Resources), orEmpty(r.Errors)
	whole.Scope.Projects, whole.Scope.Kinds = orEmpty(r.Scope.Projects), orEmpty(r.Scope.Kinds)

	// This writes what encoding/json would, but indents in the same pass.
	if err := json.MarshalWrite(out, &whole, jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsontext.WithIndent("  ")); err != nil {
		return err
	}
	out.WriteByte('\n')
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
