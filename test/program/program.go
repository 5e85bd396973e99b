// Package program builds gkedrift for the tests and tools that run the real binary.
package program

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// With builds gkedrift in a temporary folder, which lasts until use returns.
func With(use func(binary string) error) error {
	dir, err := os.MkdirTemp("", "gkedrift")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "gkedrift")
	if out, err := exec.Command("go", "build", "-o", binary, "github.com/gkedrift/gkedrift/cmd/gkedrift").CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build gkedrift: %w\n%s", err, out)
	}
	return use(binary)
}
