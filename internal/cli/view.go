package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/gkedrift/gkedrift/internal/config"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/report"
	"github.com/gkedrift/gkedrift/internal/tui"
)

func viewCommand() *cobra.Command {
	var s config.Settings
	cmd := &cobra.Command{
		Use:   "view REPORT.json",
		Short: "Open a saved report offline, or convert it with --format or --output",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("view takes one saved report, or - for standard input; write one with --once --output report.json")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			saved, err := await(cmd.Context(), func() (*model.Report, error) { return readSaved(args[0]) })
			if err != nil {
				return err
			}
			if s.Format == "" && len(s.Outputs) == 0 && isTerminal(os.Stdout) {
				return tui.Run(cmd.Context(), tui.Options{Saved: saved, IgnoreRule: config.IgnoreRule})
			}
			targets, err := destinations(s, func() []string { return args })
			if err != nil {
				return err
			}
			return writeAll(cmd.Context(), targets, saved)
		},
	}
	bindOutputFlags(cmd.Flags(), &s)
	completeFlags(cmd)
	return cmd
}

func readSaved(path string) (*model.Report, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, fmt.Errorf("%w; name a report that --format json wrote", err)
		}
		defer file.Close()
	}
	saved, err := report.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return saved, nil
}
