package report

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func TestReadAsPeopleSave(t *testing.T) {
	crlf := strings.ReplaceAll(savedSample(t), "\n", "\r\n")
	for _, form := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		saved, _ := form.NewEncoder().String(crlf)
		got, err := Read(strings.NewReader(saved))
		if diff := cmp.Diff(sample(t), got); diff != "" {
			t.Errorf("%s: %v\n%s", form, err, diff)
		}
	}
}

func refusals(t testing.TB) map[string]string {
	saved := savedSample(t)
	return map[string]string{
		" \r\n":                                 "empty",
		saved[:len(saved)/2]:                    "cut short",
		saved + saved:                           "appended",
		"gkedrift: no drift":                    "not a JSON report",
		`{"version": 4, "resources": []}`:       "not a gkedrift report",
		`[1]`:                                   "not a gkedrift report",
		`null`:                                  "not a gkedrift report",
		`{"schema_version": 2, "resources": 1}`: "upgrade gkedrift",
		`{"schema_version": 1, "resources": 1}`: "damaged",
		`{"schema_version": 1}`:                 "lacks resources",
		strings.Repeat("[", 20_000):             "not a JSON report",
		strings.Replace(saved, `"drifted"`, `"x"`, 1): `unknown status "x"`,
	}
}

func TestReadNamesTheCause(t *testing.T) {
	for input, want := range refusals(t) {
		_, err := Read(strings.NewReader(input))
		contains(t, fmt.Sprint(err), want)
	}
}

// FuzzRead checks that whatever is accepted renders safely, and can be saved and read again.
func FuzzRead(f *testing.F) {
	f.Add(savedSample(f))
	f.Add(`{"schema_version":1,"scanned_at":"2027-01-04T03:00:12Z","resources":[{"id":"\u001b","kind":"\u009b","status":"missing","severity":"\r"}]}`)
	for input := range refusals(f) {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		r, err := Read(strings.NewReader(input))
		if err != nil {
			checkNoControls(t, err.Error())
			return
		}
		for _, format := range Formats {
			var out bytes.Buffer
			if err := Write(&out, format, r); err != nil {
				t.Fatal(err)
			}
			checkNoControls(t, out.String())
			if format == JSON {
				if _, err := Read(&out); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}
