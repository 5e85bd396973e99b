package state

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

func gzipped(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write([]byte(text))
	writer.Close()
	return out.String()
}

func savedForms(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	return map[string]string{
		"CRLF": crlf, "BOM": "\ufeff" + text, "UTF-16LE": little, "UTF-16BE": big,
		"gzip": gzipped(text), "gzipped UTF-16": gzipped(little), "zstd": string(zstd.EncodeTo(nil, []byte(text))),
	}
}

func TestAStateAsPeopleSaveIt(t *testing.T) {
	for _, text := range []string{v4State, pulumiExport} {
		for name, saved := range savedForms(text) {
			t.Run(name, func(t *testing.T) {
				document, err := Parse(iotest.OneByteReader(strings.NewReader(saved)), "s", nil)
				expect(t, nil, err)
				expect(t, parse(t, text, nil), document)
			})
		}
	}
}

func TestNoPrefixOfAStatePasses(t *testing.T) {
	forms := savedForms(v4State)
	for _, saved := range []string{v4State, forms["gzip"], forms["zstd"]} {
		for length := 4; length < len(saved); length += 3 {
			if _, err := Parse(strings.NewReader(saved[:length]), "s", nil); !errors.Is(err, ErrCut) {
				t.Fatalf("%d of %d bytes gave %v", length, len(saved), err)
			}
		}
	}
}

var refusals = map[string]string{
	"":                              "is empty",
	"\ufeff \r\n":                   "is empty",
	gzipped(""):                     "is empty",
	"<html>":                        "not a JSON object",
	"[]":                            "not a JSON object",
	"PK\x03\x04":                    "saved plan",
	`{"name": "x", "version": 4}`:   "not a Terraform",
	`{"deployment": "blue"}`:        "not a Terraform",
	`{"version": 4, hunter2}`:       "invalid JSON at byte 15",
	v4State + v4State:               "more text after",
	"{\"x\": \"Z\xfcrich\"}":        "save it as UTF-8",
	"\x1f\x8bhunter2-hunter2":       "does not decompress",
	`{"version": 3, "modules": []}`: "before Terraform 0.12",
	`{"version": 5, "serial": 1}`:   "upgrade gkedrift",
	`{"format_version": "2.0"}`:     "upgrade gkedrift",

	`{"version": 5, "deployment": {}}`:                       "upgrade gkedrift",
	`{"version": 4, "resources": {"a": 1}}`:                  "resources is not a list",
	`{"format_version": "1.0", "valid": true}`:               "not a Terraform",
	`{"format_version": "1.2", "planned_values": {}}`:        "is a plan",
	`{"encrypted_data": "AA==", "encryption_version": "v0"}`: "tofu state pull | gkedrift --state -",
	`{"x": ` + strings.Repeat("[", 10_001):                   "10,000 levels",
}

func TestEachRefusalNamesItsCause(t *testing.T) {
	for text, want := range refusals {
		_, err := Parse(strings.NewReader(text), "s", nil)
		if _, ok := errors.AsType[*FormError](err); !ok || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q gave %v, want %q", text, err, want)
		}
	}
}

func TestAReadersFailureComesBackAsItIs(t *testing.T) {
	broken := errors.New("connection reset")
	for _, start := range []string{"", v4State[:50], v4State, gzipped(v4State)[:50]} {
		if _, err := Parse(io.MultiReader(strings.NewReader(start), iotest.ErrReader(broken)), "s", nil); !errors.Is(err, broken) {
			t.Errorf("after %d bytes: %v", len(start), err)
		}
	}
}

// repeated reads as prefix, count times unit, and suffix, without holding it all.
func repeated(prefix, unit string, count int, suffix string) io.Reader {
	readers := []io.Reader{strings.NewReader(prefix)}
	for range count {
		readers = append(readers, strings.NewReader(unit))
	}
	return io.MultiReader(append(readers, strings.NewReader(suffix))...)
}

var megabyte = strings.Repeat("a", 1<<20)

func TestSizeLimits(t *testing.T) {
	const start = `{"version": 4, "serial": 1, "x": "`
	if _, err := Parse(repeated(start, megabyte, 64, `"}`), "s", nil); err != nil {
		t.Errorf("a value at the limit: %v", err)
	}
	if _, err := Parse(repeated(start, megabyte, 65, `"}`), "s", nil); !errors.Is(err, errBigValue) {
		t.Errorf("a value over the limit: %v", err)
	}
	// Starting past the limit spares the test a gigabyte.
	bounded := &boundedReader{decoder: newStream(nil).decoder, total: maxStateBytes + 1}
	if _, err := bounded.Read(nil); !errors.Is(err, errTooLarge) {
		t.Errorf("a state over the limit: %v", err)
	}
}

func TestWhatIsKeptHasALimit(t *testing.T) {
	const typ, attributes = `"type": "google_container_cluster"`, `{"name": "c", "description": "%s"}`
	for _, form := range []string{
		`{"resources": [{` + typ + `, "instances": [{"attributes": ` + attributes + `}]}]}`,
		`{"resources": [{"instances": [{"attributes": ` + attributes + `}], ` + typ + `}]}`,
		`{"values": {"root_module": {"resources": [{"values": ` + attributes + `, ` + typ + `}]}}}`,
	} {
		// Starting near the limit spares the test the memory.
		p := &parser{doc: &Document{}, stream: newStream(strings.NewReader(fmt.Sprintf(form, megabyte)))}
		p.kept = maxKeptBytes - len(megabyte)
		for key := range p.members() {
			p.readTop(key)
		}
		if !errors.Is(p.err, errTooMany) {
			t.Errorf("%s gave %v", form, p.err)
		}
	}
}

func TestInstancesBeforeTheirTypeAreHeldWithinALimit(t *testing.T) {
	for typ, errorCount := range map[string]int{"local_file": 0, "google_container_cluster": 1} {
		text := repeated(`{"version": 4, "resources": [{"instances": [`, `{"private": "`+megabyte+`"},`, 33, `{}], "type": "`+typ+`"}]}`)
		document, err := Parse(text, "s", nil)
		if err != nil || len(document.Errors) != errorCount {
			t.Errorf("%s gave %+v, %v", typ, document, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{v4State, shownState, pulumiExport, gzipped(v4State), savedForms(shownState)["zstd"]} {
		f.Add([]byte(text))
	}
	for text := range refusals {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		document, err := Parse(bytes.NewReader(data), "s", nil)
		if err != nil {
			if _, ok := errors.AsType[*FormError](err); !ok {
				t.Fatalf("an error with no cure: %v", err)
			}
			return
		}
		for _, resource := range document.Resources {
			if resource.ID.Project() == "" || resource.Kind == "" || resource.Attributes == nil {
				t.Fatalf("declared %+v", resource)
			}
		}
	})
}

// BenchmarkOtherTypes reads 200 MB of resources that are not GKE's.
func BenchmarkOtherTypes(b *testing.B) {
	resource := fmt.Sprintf(`{"mode": "managed", "type": "local_file", "name": "f", "instances": [{"attributes": {%s"id": "x"}}]},`,
		strings.Repeat(`"some_attribute": "some value of it", `, 25))
	chunk := strings.Repeat(resource, (1<<20)/len(resource))
	b.SetBytes(200 * int64(len(chunk)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Parse(repeated(`{"version": 4, "resources": [`, chunk, 200, `{"mode": "data"}]}`), "s", nil); err != nil {
			b.Fatal(err)
		}
	}
}
