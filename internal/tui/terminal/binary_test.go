//go:build unix

package terminal

import (
	"image/color"
	"log"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"

	"github.com/gkedrift/gkedrift/test/program"
)

var binary string

func TestMain(m *testing.M) {
	if err := program.With(func(built string) error { binary = built; m.Run(); return nil }); err != nil {
		log.Fatal(err)
	}
}

type session struct {
	*Terminal
	t   *testing.T
	cmd *exec.Cmd
}

func command(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"TERM=xterm-256color", "HOME=" + cmd.Dir, "GOOGLE_APPLICATION_CREDENTIALS=" + filepath.Join(cmd.Dir, "absent.json")}
	return cmd
}

func open(t *testing.T, cmd *exec.Cmd, expected string) session {
	t.Helper()
	terminal, err := Start(cmd, 120, 30, color.Black)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { terminal.Master.Close() })
	return session{terminal, t, cmd}.press("", expected)
}

func (s session) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s session) press(keys, expected string) session {
	s.t.Helper()
	s.must(s.Type(keys, expected))
	return s
}

func (s session) exits(status int) session {
	s.t.Helper()
	defer time.AfterFunc(Patience, func() { _ = s.cmd.Process.Kill() }).Stop()
	if err := s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != status {
		s.t.Fatalf("ended with %v, want status %d", err, status)
	}
	return s
}

func (s session) isRestored() {
	s.t.Helper()
	s.must(s.Await(func(screen *vt.Emulator, _ string) bool { return !screen.IsAltScreen() && !screen.CursorHidden() }))
}

func TestExportAndViewIt(t *testing.T) {
	s := open(t, command(t, "--demo"), "drifted").press("y", "Copied")
	s.must(s.Await(func(_ *vt.Emulator, output string) bool { return strings.Contains(output, "\x1b]52;c;") }))
	s.press("/kind:pool status:drifted\r", "matching").press("epools.json\r", "to pools.json").press("q", "").exits(0).isRestored()
	open(t, command(t, "view", filepath.Join(s.cmd.Dir, "pools.json")), "node pool").press("q", "").exits(0)
}

func TestEveryExitRestoresTheTerminal(t *testing.T) {
	open(t, command(t, "--demo"), "drifted").press("/\x03", "").exits(0).isRestored()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		s := open(t, command(t, "--demo"), "drifted")
		s.must(s.cmd.Process.Signal(signal))
		s.exits(0).isRestored()
	}
	open(t, command(t, "--state", "absent.tfstate"), "absent.tfstate").exits(1).isRestored()
}

func TestEndsWithItsTerminal(t *testing.T) {
	s := open(t, command(t, "--demo"), "drifted")
	s.must(s.Master.Close())
	s.exits(0)
}

func TestSuspendHandsTheTerminalBack(t *testing.T) {
	s := open(t, command(t, "--demo"), "drifted").press("\x1a", "")
	s.isRestored()
	// The signal is repeated because one that comes before the program waits for it is lost.
	ticker := time.NewTicker(10 * time.Millisecond)
	defer ticker.Stop()
	go func() {
		for range ticker.C {
			_ = s.cmd.Process.Signal(syscall.SIGCONT)
		}
	}()
	s.press("", "drifted").press("q", "").exits(0)
}

func TestNoColorAndNoMouse(t *testing.T) {
	cmd := command(t, "--demo")
	cmd.Env = append(cmd.Env, "NO_COLOR=yes")
	s := open(t, cmd, "drifted")
	s.must(s.Await(func(_ *vt.Emulator, output string) bool {
		if found := regexp.MustCompile(`\x1b\[(\d+;)*([34][0-8]|9[0-7])(;\d+)*m|\x1b\[\?100[0-6]h`).FindString(output); found != "" {
			t.Errorf("the explorer wrote %q", found)
		}
		return true
	}))
	s.press("q", "").exits(0)
}

func TestKeysWorkWithAStateOnStandardInputAndASilentAPI(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	t.Cleanup(api.Close)
	cmd := command(t, "--state", "-")
	cmd.Env = append(cmd.Env, "GOOGLE_OAUTH_ACCESS_TOKEN=test", "HTTPS_PROXY="+api.URL)
	for _, name := range []string{"CONTAINER", "GKEHUB", "GKEBACKUP", "COMPUTE", "CLOUDRESOURCEMANAGER"} {
		cmd.Env = append(cmd.Env, "CLOUDSDK_API_ENDPOINT_OVERRIDES_"+name+"="+api.URL+"/")
	}
	cmd.Stdin = strings.NewReader(`{"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "l", "resources": [{
		"mode": "managed", "type": "google_container_cluster", "name": "main", "instances": [{"attributes": {
		"id": "projects/shop-prod/locations/us-east1/clusters/main", "project": "shop-prod", "location": "us-east1", "name": "main"}}]}]}`)
	open(t, cmd, "shop-prod").press("?", "half a page").press("q", "").exits(0).isRestored()
}
