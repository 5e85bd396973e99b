package cli

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/spf13/cobra"
)

func executeFunc(t *testing.T, work func() error) error {
	root := &cobra.Command{SilenceErrors: true, SilenceUsage: true, RunE: func(*cobra.Command, []string) error { return work() }}
	root.SetArgs([]string{})
	return execute(t.Context(), root)
}

func TestACrashIsAnError(t *testing.T) {
	if err := executeFunc(t, func() error { panic("on purpose") }); !strings.HasPrefix(fmt.Sprint(err), "crashed") {
		t.Errorf("got %v", err)
	}
}

func TestABrokenConnectionIsNoSuccess(t *testing.T) {
	if err := executeFunc(t, func() error { return fmt.Errorf("get a token: %w", syscall.EPIPE) }); !errors.Is(err, syscall.EPIPE) {
		t.Errorf("got %v", err)
	}
}
