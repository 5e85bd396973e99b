package transport

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const maxRedirects = 10

// ErrRefused marks a request that was not sent.
var ErrRefused = errors.New("not sent")

// readOnly lies under the redirect logic, so it sees every request that leaves.
type readOnly struct{ next http.RoundTripper }

func (r readOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodGet || request.Method == http.MethodPost && changesNothing(request) {
		return r.next.RoundTrip(request)
	}
	return nil, fmt.Errorf("%w: gkedrift only reads, and this %s might write", ErrRefused, request.Method)
}

func changesNothing(post *http.Request) bool {
	path := post.URL.Path
	return strings.HasSuffix(path, "/v2/entries:list") || strings.HasSuffix(path, ":generateAccessToken") || isTokenExchange(post)
}

var grantTypes = []string{
	"refresh_token",
	"urn:ietf:params:oauth:grant-type:jwt-bearer",
	"urn:ietf:params:oauth:grant-type:token-exchange",
}

// isTokenExchange goes by the form, because a key file may name any token URL.
func isTokenExchange(post *http.Request) bool {
	if post.Header.Get("Content-Type") != "application/x-www-form-urlencoded" || post.GetBody == nil {
		return false
	}
	body, err := post.GetBody()
	if err != nil {
		return false
	}
	text, _ := io.ReadAll(body) // it is in memory
	form, err := url.ParseQuery(string(text))
	return err == nil && slices.Contains(grantTypes, form.Get("grant_type"))
}

// confineCredentials is stricter than net/http, which keeps Authorization for
// subdomains and other ports, and keeps headers that it does not know for all.
func confineCredentials(next *http.Request, earlier []*http.Request) error {
	if len(earlier) >= maxRedirects {
		return fmt.Errorf("%w: more than %d redirects", ErrRefused, maxRedirects)
	}
	next.Header.Del("Referer") // it would repeat a signed link
	home := earlier[0].URL
	strayed := func(request *http.Request) bool { return !sameOrigin(home, request.URL) }
	if !strayed(next) && !slices.ContainsFunc(earlier, strayed) {
		return nil
	}
	if next.Method != http.MethodGet {
		return fmt.Errorf("%w: a redirect would take the request's body to another host", ErrRefused)
	}
	next.Header = http.Header{"User-Agent": next.Header["User-Agent"]}
	return nil
}

// sameOrigin also accepts a move from http to https on the default ports.
func sameOrigin(home, other *url.URL) bool {
	return strings.EqualFold(home.Host, other.Host) && (home.Scheme == other.Scheme || other.Scheme == "https")
}
