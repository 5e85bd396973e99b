package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/gkedrift/gkedrift/internal/config"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/output"
	"github.com/gkedrift/gkedrift/internal/report"
)

// destination is one report to write.
type destination struct {
	path   string
	format report.Format
}

func (d destination) isStdout() bool { return d.path == "-" || d.path == "/dev/stdout" }

// destinations refuses, before any work is done, an output that cannot be written or that is one of the inputs.
func destinations(s config.Settings, inputs func() []string) ([]destination, error) {
	paths, protected := s.Outputs, []string(nil)
	if len(paths) == 0 {
		paths = []string{"-"}
	} else {
		protected = inputs()
	}
	var all []destination
	for _, path := range paths {
		format, err := report.FormatOf(path)
		if s.Format != "" {
			format, err = report.ParseFormat(s.Format)
		}
		if err == nil {
			err = output.Check(path, protected)
		}
		if err == nil && format != report.JSON && s.Baseline != "" && sameFile(path, s.Baseline) {
			err = fmt.Errorf("%s is the baseline, so it must be written as JSON; leave out --format", path)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, destination{path, format})
	}
	return all, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return a == b || (errA == nil && errB == nil && os.SameFile(first, second))
}

// writeAll goes on after a failure, so that one full disk does not cost the other reports.
func writeAll(all []destination, result *model.Report) error {
	var failure error
	for _, d := range all {
		err := output.Replace(d.path, func(w io.Writer) error { return report.Write(w, d.format, result) })
		if failure == nil {
			failure = err
		} else if err != nil {
			say(err.Error())
		}
	}
	return failure
}
