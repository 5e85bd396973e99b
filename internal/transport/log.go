package transport

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/gkedrift/gkedrift/internal/display"
)

// secretPath is the context key that carries Request.SecretPath to the logger.
type secretPath struct{}

// logger writes a line for each request, retries and redirects included.
type logger struct {
	next  http.RoundTripper
	mutex sync.Mutex
	out   io.Writer
}

func (l *logger) RoundTrip(request *http.Request) (*http.Response, error) {
	start := time.Now()
	response, err := l.next.RoundTrip(request)
	var outcome string
	if err != nil {
		outcome = "failed: " + withoutURL(err).Error()
	} else {
		outcome = strconv.Itoa(response.StatusCode)
	}
	path := request.URL.EscapedPath()
	// A redirect often leads to a signed link.
	if request.Response != nil || request.Context().Value(secretPath{}) != nil {
		path = "/..."
	}
	line := fmt.Sprintf("%s %s://%s%s %s (%d ms)", request.Method, request.URL.Scheme, request.URL.Host, path, outcome, time.Since(start).Milliseconds())

	l.mutex.Lock()
	defer l.mutex.Unlock()
	fmt.Fprintln(l.out, display.Safe(line))
	return response, err
}
