package transport

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

// watchedBody notes a body that breaks off, whatever a parser makes of that,
// and runs the watchdog only while it waits for the server.
type watchedBody struct {
	io.ReadCloser
	watchdog *time.Timer
	patience time.Duration
	// failure is atomic because decompressors read ahead on goroutines of their own.
	failure atomic.Pointer[error]
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.watchdog.Reset(b.patience)
	n, err := b.ReadCloser.Read(p)
	b.watchdog.Stop()
	if err != nil && !errors.Is(err, io.EOF) {
		b.failure.Store(new(fmt.Errorf("the answer was cut short: %w", err)))
	}
	return n, err
}
