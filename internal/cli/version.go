package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/gkedrift/gkedrift/internal/schema"
)

// build is set by the linker in packaged builds.
var build string

func buildName() string {
	module := ""
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		module = info.Main.Version
	}
	return cmp.Or(build, module, "devel")
}

func version() string {
	return fmt.Sprintf("%s (%s, %s/%s, provider schema %s)", buildName(), runtime.Version(), runtime.GOOS, runtime.GOARCH, schema.ProviderVersion())
}
