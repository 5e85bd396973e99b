package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gkedrift/gkedrift/internal/kinds"
)

func apiModule(t *testing.T) string {
	t.Helper()
	output, err := exec.Command("go", "mod", "download", "-json", "google.golang.org/api").Output()
	if err != nil {
		t.Fatal(err)
	}
	var module struct{ Dir string }
	if err := json.Unmarshal(output, &module); err != nil {
		t.Fatal(err)
	}
	return module.Dir
}

func TestAPIDigestIsThatOfTheDiscoveryDocuments(t *testing.T) {
	bodies, err := apiBodies(apiModule(t))
	if err != nil {
		t.Fatal(err)
	}
	committed, err := os.ReadFile("../api.digest")
	if err != nil {
		t.Fatal(err)
	}
	_, got, _ := strings.Cut(string(committed), "\n")
	if _, want, _ := strings.Cut(digestOf("", bodies), "\n"); got != want {
		t.Error("api.digest differs from the discovery documents; run make schema")
	}
}

// Reading only the beta APIs is right only while they name each field as v1 does.
func TestBetaAPIsCoverWhatTheGAProviderReads(t *testing.T) {
	module := apiModule(t)
	checked := 0
	for _, kind := range kinds.All() {
		if !strings.Contains(kind.Discovery.File, "beta") {
			continue
		}
		document, err := readDiscovery(filepath.Join(module, regexp.MustCompile(`beta\d*`).ReplaceAllString(kind.Discovery.File, "")))
		if err != nil {
			t.Fatal(err)
		}
		v1 := document.node(discoverySchema{Ref: kind.Discovery.Schema})
		kind.Fields().Walk(func(f *kinds.Field) {
			if f.Role != kinds.Compared || f.Attribute.Beta || f.Path == "node_count" { // that is from Compute
				return
			}
			checked++
			at := v1
			for name := range strings.SplitSeq(f.APIField, ".") {
				isMapKey := at.shape == "map" && name == f.Name
				child, found := at.children[name]
				if at = child; !found && !isMapKey {
					t.Errorf("%s: %s is read from %s, which v1 lacks", kind.Name, f.Path, f.APIField)
					return
				}
			}
		})
	}
	if checked < 500 {
		t.Errorf("only %d attributes were checked", checked)
	}
}
