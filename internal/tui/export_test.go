package tui

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/gkedrift/gkedrift/internal/model"
)

func exporting(t *testing.T, report *model.Report) *driver {
	t.Chdir(t.TempDir())
	return scanned(t, report, 120, 24)
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestExportNamesANewFileEachTime(t *testing.T) {
	d := exporting(t, shop())
	d.hit("/web enter e enter").sees("Wrote 1 resource to gkedrift-20270104-030012.md")
	d.hit("esc e enter").sees("gkedrift-20270104-030012-2.md")
	if first := read(t, "gkedrift-20270104-030012.md"); !strings.Contains(first, "max_node_count") || strings.Contains(first, "debug") {
		t.Errorf("the filtered export holds:\n%s", first)
	}
}

func TestExportScopes(t *testing.T) {
	for keys, want := range map[string]int{"down left": 1, "": 3, "down right": 12} {
		exporting(t, troubled()).hit("/kind:pool space !cache enter e " + keys + " out.json enter")
		var got model.Report
		if err := json.Unmarshal([]byte(read(t, "out.json")), &got); err != nil {
			t.Fatal(err)
		}
		if len(got.Resources) != want || got.Complete || len(got.Errors) != 1 {
			t.Errorf("%q: %d resources, errors %v; want %d and the scan's error", keys, len(got.Resources), got.Errors, want)
		}
		if excerpt := strings.Contains(read(t, "out.json"), "leaves out"); excerpt != (want < 12) {
			t.Errorf("%q: marked as an excerpt: %v", keys, excerpt)
		}
	}
}

func TestExportAsksBeforeOverwriting(t *testing.T) {
	d := exporting(t, shop())
	if err := os.WriteFile("notes.md", []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	d.hit("e notes.md enter").sees("notes.md exists").hit("enter enter n")
	if got := read(t, "notes.md"); got != "mine" {
		t.Fatalf("overwritten unasked: %s", got)
	}
	d.hit("enter y").sees("Wrote")
	if got := read(t, "notes.md"); !strings.Contains(got, "0.0.0.0/0") {
		t.Errorf("not overwritten: %s", got)
	}
}

func TestFailedExportIsShown(t *testing.T) {
	exporting(t, shop()).hit("e absent/out.md enter").sees("✗ cannot write", "absent").hit("esc").sees("pool web")
}

func TestExtensionFollowsTheFormat(t *testing.T) {
	exporting(t, shop()).hit("e out.csv").sees("[csv]").hit("down right").sees("[html]", "out.html")
}
