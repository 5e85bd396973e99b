//go:build unix

// Package terminal runs the gkedrift binary in a pseudo-terminal and emulates
// its screen, for the explorer's tests and its picture.
package terminal

import (
	"fmt"
	"image/color"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// Patience bounds every wait. It is long because only a failure uses it up.
const Patience = 30 * time.Second

// Terminal is a running program's terminal.
type Terminal struct {
	// Master is the keyboard's end.
	Master *os.File

	changed chan struct{}
	mutex   sync.Mutex
	screen  *vt.Emulator
	output  strings.Builder
}

// Start runs cmd in a new terminal. It is also standard input, unless cmd has one.
func Start(cmd *exec.Cmd, width, height int, background color.Color) (*Terminal, error) {
	size := &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}
	master, err := pty.StartWithAttrs(cmd, size, &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1})
	if err != nil {
		return nil, err
	}
	defer master.Close()
	// Only a non-blocking file can be closed under a reader, which is how a terminal hangs up.
	descriptor, err := syscall.Dup(int(master.Fd()))
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(descriptor)
	if err := syscall.SetNonblock(descriptor, true); err != nil {
		return nil, err
	}
	t := &Terminal{Master: os.NewFile(uintptr(descriptor), "pty"), screen: vt.NewEmulator(width, height), changed: make(chan struct{}, 1)}
	t.screen.SetBackgroundColor(background)
	go func() {
		_, _ = io.Copy(t.Master, t.screen) // the answers to queries
		_, _ = io.Copy(io.Discard, t.screen)
	}()
	go func() { _, _ = io.Copy(t, t.Master) }()
	return t, nil
}

// Write takes the program's output.
func (t *Terminal) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.output.Write(data)
	select {
	case t.changed <- struct{}{}:
	default:
	}
	return t.screen.Write(data)
}

// Await returns once ready accepts the screen and all output so far.
func (t *Terminal) Await(ready func(screen *vt.Emulator, output string) bool) error {
	for deadline := time.After(Patience); ; {
		t.mutex.Lock()
		done, text := ready(t.screen, t.output.String()), t.screen.String()
		t.mutex.Unlock()
		if done {
			return nil
		}
		select {
		case <-t.changed:
		case <-deadline:
			return fmt.Errorf("gave up waiting on this screen:\n%s", text)
		}
	}
}

// Type sends keys, and waits for a text to be on the screen.
func (t *Terminal) Type(keys, expected string) error {
	if _, err := t.Master.WriteString(keys); err != nil {
		return err
	}
	if err := t.Await(func(screen *vt.Emulator, _ string) bool { return strings.Contains(screen.String(), expected) }); err != nil {
		return fmt.Errorf("no %q after %q: %w", expected, keys, err)
	}
	return nil
}
