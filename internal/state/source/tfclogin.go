package source

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/state"
)

const tokenPrefix = "TF_TOKEN_"

func tokenVariable(host string) string {
	return tokenPrefix + strings.NewReplacer(".", "_", "-", "__").Replace(host)
}

// terraformToken finds a host's token where Terraform and OpenTofu do, or returns "".
func terraformToken(host string) (token, origin string, err error) {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		spelled, isToken := strings.CutPrefix(name, tokenPrefix)
		if isToken && value != "" && strings.EqualFold(strings.NewReplacer("__", "-", "_", ".").Replace(spelled), host) {
			return value, name, nil
		}
	}
	for _, file := range cliConfigFiles() {
		if token, err := tokenInFile(file, host); token != "" || err != nil {
			return token, file, err
		}
	}
	return "", "", nil
}

func cliConfigFiles() []string {
	xdg := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), inHome(".config")), "opentofu")
	files := []string{inHome(".tofurc"), inHome(".terraformrc"), filepath.Join(xdg, "tofurc")}
	folders := []string{inHome(".terraform.d"), xdg}
	if runtime.GOOS == "windows" {
		data := os.Getenv("APPDATA")
		files, folders = []string{filepath.Join(data, "tofu.rc"), filepath.Join(data, "terraform.rc")}, []string{filepath.Join(data, "terraform.d")}
	}
	if chosen := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); chosen != "" {
		files = []string{chosen}
	}
	for _, folder := range folders {
		files = append(files, filepath.Join(folder, "credentials.tfrc.json"))
	}
	return files
}

var (
	// stringOrComment matches strings too, so that a # inside one starts no comment.
	stringOrComment  = regexp.MustCompile(`"(?:\\.|[^"\\])*"|(?:#|//)[^\n]*|/\*(?s:.*?)\*/`)
	credentialsBlock = regexp.MustCompile(`\bcredentials\s+"([^"]+)"\s*=?\s*\{[^}]*?\btoken"?\s*=\s*"([^"]*)"`)
)

func tokenInFile(file, host string) (string, error) {
	text, _ := state.ReadText(file) // readLogin reports on the file that `login` writes
	if strings.HasSuffix(file, ".json") || strings.HasPrefix(strings.TrimSpace(text), "{") {
		logins, err := readLogin(file)
		for name, login := range model.GetObject(logins, "credentials") {
			if strings.EqualFold(name, host) {
				return model.GetString(login, "token"), nil
			}
		}
		return "", err
	}
	text = stringOrComment.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return ""
	})
	for _, block := range credentialsBlock.FindAllStringSubmatch(text, -1) {
		if strings.EqualFold(block[1], host) {
			return block[2], nil
		}
	}
	return "", nil
}
