package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"
)

func text(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

func halfway(w io.Writer) error { return errors.Join(text("half")(w), errors.New("broken")) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expectFolder compares the working folder's files, and so finds leftovers too.
func expectFolder(t *testing.T, want string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	must(t, err)
	var got []string
	for _, entry := range entries {
		content, _ := os.ReadFile(entry.Name())
		got = append(got, entry.Name()+"="+string(content))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestReplaceIsAllOrNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Replace("a b.txt", text("first")))
	must(t, Replace("a b.txt", text("second")))
	if Replace("a b.txt", halfway) == nil {
		t.Error("a failed write gave no error")
	}
	expectFolder(t, "a b.txt=second")
}

func TestCreateNeverOverwrites(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Create("a", text("first")))
	if err := Create("a", text("second")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v, want fs.ErrExist", err)
	}
	if Create("b", halfway) == nil {
		t.Error("a failed write gave no error")
	}
	expectFolder(t, "a=first")
}

func TestCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"old.json", "stack.json", "found.tfstate"} {
		must(t, Create(name, text("x")))
	}
	must(t, os.Link("stack.json", "twin.json"))
	for path, want := range map[string]string{
		"new.json":      "<nil>",
		"old.json":      "<nil>",
		"-":             "<nil>",
		"":              "name is empty",
		".":             "is a folder",
		"new/":          "is a folder",
		"no/new.json":   "create its folder first",
		"./stack.json":  "also an input",
		"twin.json":     "also an input",
		"found.tfstate": "named like a state",
	} {
		if err := Check(path, []string{"gs://bucket", "stack.json"}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v, want %q", path, err, want)
		}
	}
	expectFolder(t, "found.tfstate=x old.json=x stack.json=x twin.json=x")
}
