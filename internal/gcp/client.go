// Package gcp speaks to Google's JSON APIs: it finds credentials and endpoints,
// follows pages, and turns refusals into problems that name their cure.
package gcp

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/gkedrift/gkedrift/internal/transport"
)

// Credentials says as whom to call. Empty fields fall back to the Terraform
// provider's variables, in its order, and then to Application Default Credentials.
type Credentials struct {
	AccessToken string
	// Key is a credentials file's path, or its JSON.
	Key string
	// Impersonate is a service account, or a chain of them with commas between.
	Impersonate    string
	BillingProject string
}

// Client calls Google's APIs as one identity. It is safe for concurrent use.
type Client struct {
	transport   *transport.Client
	credentials Credentials
	offline     bool
	session     session
}

// New returns a client that touches nothing until its first use.
func New(t *transport.Client, credentials Credentials) *Client {
	return &Client{transport: t, credentials: credentials}
}

// NewOffline returns a client for an in-process transport. It has a fixed token
// and Google's default hosts, whatever the environment says.
func NewOffline(t *transport.Client) *Client {
	return &Client{transport: t, credentials: Credentials{AccessToken: "offline-token"}, offline: true}
}

// With returns a client for a backend's own credentials. What they leave empty
// stays as it is in c.
func (c *Client) With(own Credentials) *Client {
	if c.offline || own == (Credentials{}) {
		return c
	}
	if own.AccessToken == "" && own.Key == "" {
		own.AccessToken, own.Key = c.credentials.AccessToken, c.credentials.Key
	}
	own.Impersonate = cmp.Or(own.Impersonate, c.credentials.Impersonate)
	own.BillingProject = cmp.Or(own.BillingProject, c.credentials.BillingProject)
	return New(c.transport, own)
}

// Check reports whether a token can be had. Its error is a model.Problem.
func (c *Client) Check(ctx context.Context) error {
	if _, err := c.login(ctx); err != nil {
		return Explain("get a Google access token", err)
	}
	return nil
}

// Get streams what lies at path, which is escaped and relative to the API's
// version: b/BUCKET/o/OBJECT, say. It treats read as transport.Client.Do does.
// Pass its error to Explain, or to transport.Status.
func (c *Client) Get(ctx context.Context, api API, path string, query url.Values, read func(*http.Response) error) error {
	return c.send(ctx, api, path, query, nil, read)
}

func (c *Client) send(ctx context.Context, api API, path string, query url.Values, body []byte, read func(*http.Response) error) error {
	root, err := c.root(api)
	if err != nil {
		return err
	}
	request := transport.Request{URL: root + path, Service: api.name, Slow: api == Logging}
	if len(query) > 0 {
		request.URL += "?" + query.Encode()
	}
	if body != nil {
		request.Method, request.Body = http.MethodPost, body
		request.Header = http.Header{"Content-Type": {"application/json"}}
	}
	// An emulator needs no login, so none is searched for on its account.
	if c.emulator(api) == "" || c.namedIdentity() != nil {
		request.Authorize = c.authorize
	}
	return asRefusal(api, c.transport.Do(ctx, request, read))
}

func (c *Client) authorize(ctx context.Context, header http.Header) error {
	pass, err := c.login(ctx)
	if err == nil {
		pass.sign(header)
	}
	return err
}

func (c *Client) getenv(name string) string {
	if c.offline {
		return ""
	}
	return strings.TrimSpace(os.Getenv(name))
}
