// Command manual writes the man pages and the shell completions that the packages carry.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"github.com/gkedrift/gkedrift/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manual FOLDER")
	}
	man, completions := filepath.Join(os.Args[1], "man"), filepath.Join(os.Args[1], "completions")
	root := cli.Command()
	root.DisableAutoGenTag = true
	root.InitDefaultVersionFlag()
	if err := errors.Join(
		os.MkdirAll(man, 0o755),
		os.MkdirAll(completions, 0o755),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "gkedrift", Manual: "User Commands"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "gkedrift.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_gkedrift")),
		root.GenFishCompletionFile(filepath.Join(completions, "gkedrift.fish"), true),
	); err != nil {
		log.Fatal(err)
	}
}
