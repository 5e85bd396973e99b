package cli

import (
	"context"
	"errors"
	"time"
)

// lastWords is how long one step may still wait for others once a signal has
// asked the run to end. A few of them together stay within a second.
const lastWords = 250 * time.Millisecond

var errInterrupted = errors.New("interrupted")

// withLastWords returns a context that outlives ctx by lastWords, counted from now at the earliest.
func withLastWords(ctx context.Context) (context.Context, context.CancelFunc) {
	late, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(lastWords, func() { cancel(errInterrupted) }) })
	return late, func() { stop(); cancel(nil) }
}

// await runs work that a pipe or a terminal can block for good, and leaves it behind after a signal.
func await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	ctx, cancel := withLastWords(ctx)
	defer cancel()
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, errInterrupted
	}
}
