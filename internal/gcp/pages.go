package gcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/transport"
)

const (
	maxResponse = 64 << 20
	maxPages    = 1000
)

var (
	errLimit   = errors.New("past a limit")
	errForeign = errors.New("the answer is not the API's JSON")
	errTooBig  = fmt.Errorf("%w: the answer is larger than %d MB", errLimit, maxResponse>>20)
)

// List is a call that answers in pages.
type List struct {
	API API
	// Path is escaped, and relative to the API's version.
	Path  string
	Query url.Values
	// Body, when set, is posted, and carries the page token.
	Body model.Tree
	// Field is the key under which a page holds its items.
	Field string
}

// Pages hands each page to visit, once and in order, until the last or an error.
func (c *Client) Pages(ctx context.Context, list List, visit func(page model.Tree) error) error {
	seen := map[string]bool{}
	for token := ""; !seen[token]; {
		if len(seen) == maxPages {
			return fmt.Errorf("%w: the list has more than %d pages", errLimit, maxPages)
		}
		seen[token] = true
		page, err := c.page(ctx, list, token)
		if err != nil {
			return err
		}
		if err := visit(page); err != nil {
			return err
		}
		if token = model.GetString(page, "nextPageToken"); token == "" {
			return nil
		}
	}
	return errors.New("the list's pages go round in a loop")
}

func (c *Client) page(ctx context.Context, list List, token string) (page model.Tree, err error) {
	query, fields := url.Values{"prettyPrint": {"false"}}, maps.Clone(list.Body)
	maps.Copy(query, list.Query)
	var body []byte
	if fields != nil {
		if token != "" {
			fields["pageToken"] = token
		}
		if body, err = json.Marshal(fields); err != nil {
			return nil, err
		}
		query = list.Query
	} else if token != "" {
		query.Set("pageToken", token)
	}
	err = c.send(ctx, list.API, list.Path, query, body, func(response *http.Response) error {
		if page, err = decode(response); err == nil && !isPage(page, list.Field) {
			return transport.Transient(errForeign)
		}
		return err
	})
	return page, err
}

// envelope lists what a page may hold besides its items.
var envelope = []string{
	"nextPageToken", "missingZones", "unreachable", "unreachables",
	"kind", "id", "selfLink", "etag", "warning", "prefixes",
}

// isPage keeps some other JSON, such as a proxy's error, from passing for an
// empty list. The APIs leave out the field of an empty list, so {} is a page.
func isPage(page model.Tree, field string) bool {
	if _, isText := page["nextPageToken"].(string); !isText && page["nextPageToken"] != nil {
		return false
	}
	switch page[field].(type) {
	case []any, model.Tree:
		return page["error"] == nil
	case nil:
		for key := range page {
			if key != field && !slices.Contains(envelope, key) {
				return false
			}
		}
		return true
	}
	return false
}

// Object reads one JSON object.
func (c *Client) Object(ctx context.Context, api API, path string) (object model.Tree, err error) {
	err = c.Get(ctx, api, path, nil, func(response *http.Response) error {
		object, err = decode(response)
		return err
	})
	return object, err
}

// decode measures before it parses, since a tree is many times its text.
func decode(response *http.Response) (model.Tree, error) {
	if response.ContentLength > maxResponse {
		return nil, errTooBig
	}
	text := bytes.NewBuffer(make([]byte, 0, max(response.ContentLength, 0)+bytes.MinRead))
	if _, err := text.ReadFrom(io.LimitReader(response.Body, maxResponse+1)); err != nil {
		return nil, err
	}
	if text.Len() > maxResponse {
		return nil, errTooBig
	}
	var value any
	err := json.Unmarshal(text.Bytes(), &value, jsontext.AllowInvalidUTF8(true))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && syntax.Err.Error() == "exceeded max depth" {
		return nil, fmt.Errorf("%w: the answer is nested more than 10,000 deep", errLimit)
	}
	object, isObject := value.(model.Tree)
	if err != nil || !isObject {
		return nil, transport.Transient(errForeign)
	}
	return object, nil
}
