package source

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gkedrift/gkedrift/internal/gcp"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/state"
	"github.com/gkedrift/gkedrift/internal/transport"
)

type bucket struct {
	*Loader
	google *gcp.Client
	name   string
	// encryptionKey is a customer-supplied key in base64, or its file's path.
	encryptionKey string
}

// bucketSpec takes BUCKET, BUCKET/OBJECT, BUCKET/PREFIX or BUCKET/GLOB.
func (l *Loader) bucketSpec(spec string) target {
	name, object, _ := strings.Cut(spec, "/")
	if name == "" {
		return failed("gs://"+spec, model.Problem{Message: "names no bucket", Cure: "write gs://BUCKET/OBJECT-OR-PREFIX"})
	}
	b := l.bucket(name, nil)
	return target{name: "gs://" + spec, key: "spec gs://" + spec, list: func(ctx context.Context, add func(target)) error {
		// An object is asked for first, because reading it takes no right to list.
		if object != "" && !strings.HasSuffix(object, "/") && !isGlob(object) {
			t := b.object(object, named)
			document, err := t.read(ctx)
			if _, absent := errors.AsType[absence](err); !absent && (isState(object) || !mayBeFolder(err)) {
				t.read = func(context.Context) (*state.Document, error) { return document, err }
				add(t)
				return nil
			}
		}
		return b.search(ctx, object, add)
	}}
}

// mayBeFolder covers a folder's marker, and a grant that reaches only what lies below a prefix.
func mayBeFolder(err error) bool {
	return errors.Is(err, state.ErrEmpty) || transport.Status(err) == http.StatusForbidden
}

func isGlob(name string) bool { return strings.ContainsAny(name, "*?[{") }

func (b bucket) search(ctx context.Context, folder string, add func(target)) error {
	folder, pattern := strings.TrimSuffix(folder, "/"), ""
	if isGlob(folder) {
		pattern = folder
		folder, _ = doublestar.SplitPattern(pattern)
	}
	query := url.Values{"fields": {"nextPageToken,items(name,updated)"}}
	if folder != "" && folder != "." {
		query.Set("prefix", folder+"/")
	}
	var entries []entry
	list := gcp.List{API: gcp.Storage, Path: "b/" + url.PathEscape(b.name) + "/o", Query: query, Field: "items"}
	err := b.google.Pages(ctx, list, func(page model.Tree) error {
		for _, item := range model.GetList(page, "items") {
			if name := model.GetString(item, "name"); takesObject(pattern, name) {
				modified, _ := time.Parse(time.RFC3339, model.GetString(item, "updated")) // it only breaks ties
				entries = append(entries, entry{name, modified})
			}
		}
		return nil
	})
	for _, e := range newestVariants(entries) {
		if isState(e.name) {
			add(b.object(e.name, found))
		} else {
			add(b.object(e.name, matched))
		}
	}
	switch {
	case transport.Status(err) == http.StatusNotFound:
		return b.notFound()
	case err != nil:
		return gcp.Explain("list the bucket", err)
	case len(entries) == 0:
		return model.Problem{
			Message: "no state found there: no such object, and no state below it",
			Cure:    "check the name with `gcloud storage ls`; a search takes *.tfstate and .pulumi/stacks",
		}
	}
	return nil
}

func takesObject(pattern, name string) bool {
	switch {
	case strings.HasSuffix(name, "/") || isLeftover(name) || strings.Contains("/"+name, "/"+dataFolder+"/"):
		return false
	case isState(name):
		return pattern == "" || covers(pattern, name) || strings.HasPrefix(name, pattern+"/")
	}
	return !strings.HasSuffix(pattern, "**") && doublestar.MatchUnvalidated(pattern, name)
}

func (b bucket) object(object string, origin origin) target {
	t := target{name: "gs://" + b.name + "/" + object, origin: origin}
	if workspace, isTerraform := strings.CutSuffix(path.Base(object), ".tfstate"); isTerraform && workspace != "terraform" {
		t.workspace = workspace
	}
	t.read = func(ctx context.Context) (document *state.Document, err error) {
		download := func(header http.Header) error {
			address := "b/" + url.PathEscape(b.name) + "/o/" + url.PathEscape(object)
			return b.google.Get(ctx, gcp.Storage, address, url.Values{"alt": {"media"}}, header, func(response *http.Response) error {
				document, err = state.Parse(response.Body, t.name, b.keys)
				return err
			})
		}
		key, err := encryptionHeader(b.encryptionKey)
		if err != nil {
			return nil, err
		}
		// An object that has no such key refuses one, and a bucket may hold both sorts.
		if err = download(key); key != nil && transport.Status(err) == http.StatusBadRequest {
			err = download(nil)
		}
		return document, b.explain(err, origin)
	}
	return t
}

func (b bucket) explain(err error, origin origin) error {
	refusal, refused := errors.AsType[*transport.StatusError](err)
	if !refused {
		return err
	}
	switch said := strings.ToLower(string(refusal.Body)); {
	case refusal.Code == http.StatusNotFound && strings.Contains(said, "bucket does not exist"):
		return b.notFound()
	case refusal.Code == http.StatusNotFound && (origin == named || origin == pointed): // one that was listed is owed
		return errNoStateYet
	case refusal.Code == http.StatusBadRequest && strings.Contains(said, "encryption key"):
		return model.Problem{Message: "is encrypted with a customer-supplied key that was not given", Cure: "put it in GOOGLE_ENCRYPTION_KEY, or " + state.PullCure}
	}
	return err
}

func (b bucket) notFound() error {
	return model.Problem{Message: "bucket " + b.name + " not found", Cure: "check its name"}
}
