// Package notify posts a short summary of a run to a chat's incoming webhook.
package notify

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/gkedrift/gkedrift/internal/display"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/report"
)

const (
	urlVariable    = "GKEDRIFT_WEBHOOK_URL"
	attempts       = 4
	attemptTimeout = 8 * time.Second
	// patience bounds all attempts together, with the waits that a server asks for.
	patience = 25 * time.Second
)

var errSilent = errors.New("the server did not answer in time")

// Webhook is a Slack or Google Chat incoming webhook. Its URL is a secret.
type Webhook struct {
	url        string
	client     *http.Client
	firstPause time.Duration
}

// FromEnv returns the webhook that GKEDRIFT_WEBHOOK_URL names, or nil without one.
func FromEnv() (*Webhook, error) {
	// A secret made from a file often ends in a newline.
	address := strings.TrimSpace(os.Getenv(urlVariable))
	if address == "" {
		return nil, nil
	}
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || (parsed.Scheme != "https" && parsed.Scheme != "http") {
		return nil, errors.New(urlVariable + " is not an http(s) URL; set it to the whole address of an incoming webhook, without quotes")
	}
	client := &http.Client{
		Timeout: attemptTimeout,
		// Following one would turn the POST into a GET, and a login page into a success.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return &Webhook{url: address, client: client, firstPause: backoff.DefaultInitialInterval}, nil
}

// Report posts the summary of a scan.
func (w *Webhook) Report(ctx context.Context, r *model.Report) error {
	news, summary := report.Digest(r)
	return w.post(ctx, message(report.Headline(r), news, summary))
}

// Failure posts why a run could not scan, or could not write a report.
func (w *Webhook) Failure(ctx context.Context, cause error) error {
	var lines []string
	for line := range strings.SplitSeq(strings.ReplaceAll(cause.Error(), w.url, "$"+urlVariable), "\n") {
		lines = append(lines, display.Safe(line))
	}
	return w.post(ctx, message("the run FAILED", lines, nil))
}

func (w *Webhook) post(ctx context.Context, text string) error {
	body, err := json.Marshal(map[string]string{"text": text})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errSilent)
	defer cancel()
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = w.firstPause
	_, err = backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, w.attempt(ctx, body) },
		backoff.WithBackOff(pauses), backoff.WithMaxTries(attempts), backoff.WithMaxElapsedTime(patience))
	if err != nil {
		return fmt.Errorf("the webhook notification was not delivered: %w; check %s", err, urlVariable)
	}
	return nil
}

// attempt never quotes the answer's body, which may echo the URL.
func (w *Webhook) attempt(ctx context.Context, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url, bytes.NewReader(body))
	if err != nil {
		return backoff.Permanent(withoutAddress(err))
	}
	request.Header.Set("Content-Type", "application/json; charset=UTF-8")
	response, err := w.client.Do(request)
	if err != nil {
		return withoutAddress(err)
	}
	response.Body.Close()
	status := response.StatusCode
	if status/100 == 2 {
		return nil
	}
	refusal := fmt.Errorf("the server answered %d %s", status, http.StatusText(status))
	if status < 500 && status != http.StatusTooManyRequests && status != http.StatusRequestTimeout {
		return backoff.Permanent(refusal)
	}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16); err == nil {
		return fmt.Errorf("%w (%w)", refusal, backoff.RetryAfter(int(seconds)))
	}
	return refusal
}

// withoutAddress words a transport error afresh, since Go's own name the URL or its host.
func withoutAddress(err error) error {
	var (
		lookup      *net.DNSError
		certificate *tls.CertificateVerificationError
		errno       syscall.Errno
	)
	switch {
	case errors.As(err, &lookup):
		return errors.New("its host name was not found")
	case errors.As(err, &certificate):
		return errors.New("its certificate is not trusted")
	case errors.As(err, &errno):
		return errno
	case os.IsTimeout(err):
		return errSilent
	}
	return errors.New("the connection failed")
}
