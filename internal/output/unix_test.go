//go:build unix

package output

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestReplaceKeepsTheModeAndHonoursTheUmask(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("old", nil, 0o600))
	defer syscall.Umask(syscall.Umask(0o027))
	for name, want := range map[string]fs.FileMode{"old": 0o600, "new": 0o640} {
		must(t, Replace(name, text("x")))
		info, err := os.Stat(name)
		must(t, err)
		if info.Mode() != want {
			t.Errorf("%s has mode %v, want %v", name, info.Mode(), want)
		}
	}
}

func TestReplaceFollowsLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("target", "link"))
	for _, content := range []string{"made", "replaced"} {
		must(t, Check("link", nil))
		must(t, Replace("link", text(content)))
		expectFolder(t, "link="+content+" target="+content)
	}
	must(t, os.Symlink("loop", "loop"))
	if Check("loop", nil) == nil || Check("link", []string{"target"}) == nil {
		t.Error("a loop, or a link to an input, was accepted")
	}
}

func TestDescriptorsAreWrittenInPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.Create("log")
	must(t, err)
	defer log.Close()
	defer func(original *os.File) { os.Stdout = original }(os.Stdout)
	os.Stdout = log
	for i, path := range []string{"/dev/stdout", "-", fmt.Sprint("/dev/fd/", log.Fd()), os.DevNull} {
		must(t, Check(path, nil))
		must(t, Replace(path, text(fmt.Sprint(i))))
	}
	expectFolder(t, "log=012")
}

func TestAPipeWhoseReaderLeavesIsNoError(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600))
	must(t, Check("pipe", nil))
	done := make(chan error)
	go func() { done <- Replace("pipe", text(strings.Repeat("x", 1<<20))) }()
	reader, err := os.Open("pipe")
	must(t, err)
	_, err = reader.Read(make([]byte, 1))
	must(t, err)
	reader.Close()
	must(t, <-done)
}

func TestAFullDiskLeavesTheEarlierReport(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Replace("report", text("old")))
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := Replace("report", text(strings.Repeat("x", 2<<20)))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if !strings.HasPrefix(fmt.Sprint(err), "cannot write report: ") {
		t.Errorf("got %v", err)
	}
	expectFolder(t, "report=old")
}
