package tofu

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"

	"github.com/bmatcuk/doublestar/v4"
)

// PluginDirVariable names a folder that holds the Google provider, at any depth.
const PluginDirVariable = "GKEDRIFT_PLUGIN_DIR"

const providerFile = "terraform-provider-google{,_v*}"

// findProvider looks in the plugin folder, then on the PATH. The default plugin
// folder lies beside tofu's bin folder, where conda-forge installs providers.
func findProvider(tofu string) (string, error) {
	plugins := cmp.Or(os.Getenv(PluginDirVariable), filepath.Join(filepath.Dir(tofu), "..", "plugins"))
	patterns := []string{filepath.Join(plugins, "**", providerFile)}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		patterns = append(patterns, filepath.Join(folder, providerFile))
	}
	for _, pattern := range patterns {
		if found, _ := doublestar.FilepathGlob(pattern, doublestar.WithFilesOnly()); len(found) > 0 {
			return filepath.Abs(found[len(found)-1])
		}
	}
	return "", errors.New("the Google provider is not installed; put terraform-provider-google on the PATH, or in the folder that " + PluginDirVariable + " names")
}

var version = regexp.MustCompile(`\d+\.\d+\.\d+`)

// versionOf reads a provider's version from its file name. A mirror needs one, but any will do.
func versionOf(provider string) string {
	return cmp.Or(version.FindString(filepath.Base(provider)), "1.0.0")
}
