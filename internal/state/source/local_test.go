package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gkedrift/gkedrift/internal/model"
)

var tree = map[string]string{
	"infra/terraform.tfstate":                                 aState,
	"infra/terraform.tfstate.backup":                          aState,
	"infra/.terraform.tfstate.lock.info":                      "{}",
	"infra/._terraform.tfstate":                               "\x00\x05",
	"infra/terraform.tfvars.json":                             "{}",
	"infra/terraform.tfstate.d/prod/terraform.tfstate":        aState,
	"infra/terraform.tfstate.d/new/terraform.tfstate":         "",
	"infra/.terraform/terraform.tfstate":                      `{"version": 3, "serial": 2, "modules": []}`,
	"infra/.terraform/modules/gke/test/terraform.tfstate":     aState,
	"unité un/.terragrunt-cache/a/b/terraform.tfstate":        aState,
	"web/.pulumi/meta.yaml":                                   "version: 1",
	"web/.pulumi/stacks/shop/prod.json":                       aStack,
	"web/.pulumi/stacks/shop/prod.json.bak":                   aStack,
	"web/.pulumi/stacks/shop/prod.json.attrs":                 "{}",
	"web/.pulumi/stacks/shop/prod.json.1762077600":            aStack,
	"web/.pulumi/history/shop/prod/prod-1762.checkpoint.json": aStack,
}

const (
	inDefault = "infra/terraform.tfstate"
	inProd    = "infra/terraform.tfstate.d/prod/terraform.tfstate"
	inCache   = "unité un/.terragrunt-cache/a/b/terraform.tfstate"
	inPulumi  = "web/.pulumi/stacks/shop/prod.json"
)

func TestFoldersAndGlobs(t *testing.T) {
	inFolder(t, tree)
	estate := expectSources(t, specs(), inDefault, inProd, inCache, inPulumi)
	expect(t, []string{"default", "prod"}, []string{estate.States[0].Workspace, estate.States[1].Workspace})
	expect(t, nil, estate.Warnings)
	for spec, want := range map[string][]string{
		"**":                   {inDefault, inProd, inCache, inPulumi},
		"*":                    {inDefault, inProd, inCache, inPulumi},
		"**/terraform.tfstate": {inDefault, inProd, inCache},
		"infra/*":              {inDefault, inProd},
		"web/**/*.json":        {inPulumi},
		"web/.pulumi/stacks":   {inPulumi},
		"file://web":           {inPulumi},
		inDefault + ".backup":  {inDefault + ".backup"},
	} {
		t.Run(spec, func(t *testing.T) { expectSources(t, specs(spec), want...) })
	}
}

func TestAStateReachedTwiceCountsOnce(t *testing.T) {
	inFolder(t, tree)
	absolute, _ := filepath.Abs(inDefault)
	options := specs("./infra/", "infra/*.tfstate", absolute)
	if os.Symlink("infra", "link") == nil {
		options.Specs = append(options.Specs, "link")
	}
	expectSources(t, options, inDefault, inProd)
}

func TestTheNewestVariantOfAStackWins(t *testing.T) {
	inFolder(t, map[string]string{inPulumi: "stale", inPulumi + ".gz": aStack})
	expect(t, nil, os.Chtimes(inPulumi, time.Time{}, time.Now().Add(-time.Hour)))
	expectSources(t, specs(), inPulumi+".gz")
}

func TestExclusions(t *testing.T) {
	inFolder(t, tree)
	absolute, _ := filepath.Abs("infra")
	for _, pattern := range []string{"prod", "**/prod/**", "./infra/*/prod/", inProd, absolute + "/*/prod/*"} {
		estate := expectSources(t, Options{Specs: []string{"infra"}, Exclude: []string{pattern}}, inDefault)
		expect(t, []string{filepath.FromSlash(inProd)}, estate.Excluded)
	}
	expectRefusal(t, Options{Exclude: []string{"**"}}, "--exclude-state leaves no state")
	expectRefusal(t, Options{Exclude: []string{"["}}, "not a valid glob")
}

func TestOnlyABareSearchGivesErrNoState(t *testing.T) {
	inFolder(t, map[string]string{"terraform.tfstate": "", "main.tf": ""})
	if _, err := load(t, specs()); !errors.Is(err, ErrNoState) {
		t.Error(err)
	}
	expectRefusal(t, specs("."), "is empty")
}

func TestAFailedUploadIsAWarning(t *testing.T) {
	inFolder(t, map[string]string{"terraform.tfstate": aState, "errored.tfstate": aState})
	if estate := expectSources(t, specs(), "terraform.tfstate"); len(estate.Warnings) != 1 {
		t.Error(estate.Warnings)
	}
}

func TestWhatWasPipedIsKeptForARescan(t *testing.T) {
	inFolder(t, map[string]string{"a.tfstate": aState})
	loader := newLoader(t, Options{Specs: []string{"-", "a.tfstate"}, Stdin: strings.NewReader(aState)})
	for _, serial := range []string{"8", "9"} {
		write(t, "a.tfstate", strings.Replace(aState, "7", serial, 1))
		declared := 0
		estate, err := loader.Load(t.Context(), func(_ model.State, resources []model.Declared) { declared += len(resources) })
		if err != nil || declared != 2 || fmt.Sprint(*estate.States[0].Serial) != serial {
			t.Fatalf("%+v, %v", estate, err)
		}
	}
}

func TestAnEmbeddedTree(t *testing.T) {
	files := fstest.MapFS{"a/b.tfstate": {Data: []byte(aState)}, inPulumi: {Data: []byte(aStack)}, "live.json": {}}
	expectSources(t, Options{FS: files, Specs: []string{"ignored"}}, "a/b.tfstate", inPulumi)
}

func TestLocalFiles(t *testing.T) {
	inFolder(t, map[string]string{"a.tfstate": "unread", "b/.terraform/terraform.tfstate": pointerTo("local", `"path": "../kept.json"`), "c.json": ""})
	files := newLoader(t, specs(".", "c.json", "-", "gs://b")).LocalFiles()
	slices.Sort(files)
	expect(t, []string{"a.tfstate", filepath.FromSlash("b/.terraform/terraform.tfstate"), "c.json", "kept.json"}, files)
}

func TestAPassphraseMustFitSomeStack(t *testing.T) {
	stack := func(salt string) string {
		return `{"version": 3, "deployment": {"secrets_providers": {"type": "passphrase", "state": {"salt": "` + salt + `"}}}}`
	}
	inFolder(t, map[string]string{"fits": stack("v1:kV+n3VBMpqI=:v1:i8dACKHpZF09OwVq:QmaB2XO71i9WMJSWt+f5deJUE7lvVw=="), "other": stack("v1:?")})
	t.Setenv("PULUMI_CONFIG_PASSPHRASE", "not-a-real-passphrase")
	if estate := expectSources(t, specs("fits", "other"), "fits", "other"); len(estate.Warnings) != 1 || estate.Warnings[0].Source != "other" {
		t.Error(estate.Warnings)
	}
	expectRefusal(t, specs("other"), "PULUMI_CONFIG_PASSPHRASE does not fit")

	t.Setenv("PULUMI_CONFIG_PASSPHRASE", "")
	t.Setenv("PULUMI_CONFIG_PASSPHRASE_FILE", token)
	expectRefusal(t, specs("other"), "cannot read the passphrase file")
}

func TestAStateWithNoSerialHasItsFilesTime(t *testing.T) {
	inFolder(t, map[string]string{"shown.json": `{"format_version": "1.0"}`, "a.tfstate": aState})
	saved := time.Date(2024, 5, 1, 12, 0, 0, 0, time.UTC)
	if err := os.Chtimes("shown.json", saved, saved); err != nil {
		t.Fatal(err)
	}
	states := expectSources(t, specs("a.tfstate", "shown.json"), "a.tfstate", "shown.json").States
	expect(t, []time.Time{{}, saved}, []time.Time{states[0].UpdatedAt, states[1].UpdatedAt})
}
