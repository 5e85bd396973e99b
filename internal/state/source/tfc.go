package source

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/state"
	"github.com/gkedrift/gkedrift/internal/transport"
)

const hcpHost = "app.terraform.io"

// organization is one on HCP Terraform or Terraform Enterprise.
type organization struct {
	*Loader
	host, name string
	// token is the backend's own, if it has one.
	token string
}

// tfcSpec takes ORG or ORG/WORKSPACE.
func (l *Loader) tfcSpec(spec string) target {
	names := segments(spec, 2)
	if names == nil {
		return failed(withoutCredentials("tfc://"+spec), model.Problem{
			Message: "is not of the form tfc://ORG[/WORKSPACE]", Cure: "correct it; TF_CLOUD_HOSTNAME names a Terraform Enterprise host",
		})
	}
	o := organization{Loader: l, host: tfcHost(nil, "TF_CLOUD_HOSTNAME", "TFE_ADDRESS", "TFE_HOSTNAME"), name: names[0]}
	if len(names) == 2 {
		return o.workspace(names[1], nil, named)
	}
	return target{name: "tfc://" + o.name, list: o.list}
}

func tfcHost(config model.Tree, variables ...string) string {
	host := strings.ToLower(cmp.Or(setting(config, "hostname", variables...), hcpHost))
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(host, "https://"), "/"), ":443")
}

func (l *Loader) tfcBackend(backend *state.Backend, selected string) (target, error) {
	config := backend.Config
	o := organization{Loader: l, host: tfcHost(config), name: setting(config, "organization"), token: setting(config, "token")}
	if backend.Type == "cloud" {
		o.host, o.name = tfcHost(config, "TF_CLOUD_HOSTNAME"), setting(config, "organization", "TF_CLOUD_ORGANIZATION")
	}
	workspace := setting(config, "workspaces.name")
	switch {
	case o.name == "":
		return target{}, errors.New("it names no organization, nor does TF_CLOUD_ORGANIZATION")
	case workspace == "" && selected == defaultWorkspace:
		return target{}, errors.New("no workspace is selected")
	case workspace == "":
		workspace = selected
		if prefix := setting(config, "workspaces.prefix"); !strings.HasPrefix(selected, prefix) {
			workspace = prefix + selected
		}
	}
	return o.workspace(workspace, nil, pointed), nil
}

func (o organization) root() string {
	if strings.HasPrefix(o.host, "http://") { // TFE_ADDRESS may ask for it
		return o.host + "/api/v2/"
	}
	return "https://" + o.host + "/api/v2/"
}

func (o organization) connect() (service, error) {
	host := strings.TrimPrefix(o.host, "http://")
	s := service{Loader: o.Loader, loginCure: "run `terraform login " + host + "`, or set " + tokenVariable(host) + " to a token that may read state versions"}
	token, origin, err := o.token, "the backend", error(nil)
	if token == "" {
		token, origin, err = terraformToken(host)
	}
	if token == "" && err == nil && o.host == tfcHost(nil, "TFE_ADDRESS", "TFE_HOSTNAME") {
		token, origin = os.Getenv("TFE_TOKEN"), "TFE_TOKEN"
	}
	if token == "" && err == nil {
		err = errors.New("no token for " + host)
	}
	if err == nil {
		token, err = authorization("Bearer", token, origin)
	}
	if err != nil {
		return s, model.Problem{Message: err.Error(), Cure: s.loginCure}
	}
	s.header = http.Header{"Authorization": {token}, "Accept": {"application/vnd.api+json"}}
	return s, nil
}

func (o organization) workspaces() string {
	return o.root() + "organizations/" + url.PathEscape(o.name) + "/workspaces"
}

func (o organization) list(ctx context.Context, add func(target)) error {
	s, err := o.connect()
	if err != nil {
		return err
	}
	listed := 0
	err = eachPage(func(number string) (string, error) {
		query := url.Values{"page[number]": {cmp.Or(number, "1")}, "page[size]": {"100"}}
		page, err := s.object(ctx, o.workspaces()+"?"+query.Encode(), "data")
		for _, item := range model.GetList(page, "data") {
			add(o.workspace(model.GetString(item, "attributes.name"), model.Object(item), found))
			listed++
		}
		if next := model.GetNumber(page, "meta.pagination.next-page"); next > 0 {
			return strconv.Itoa(int(next)), err
		}
		return "", err
	})
	if err == nil && listed == 0 {
		return s.notFound("workspaces", errNoStateYet)
	}
	return s.notFound("organization", err)
}

// workspace looks the workspace up unless a listing has described it.
func (o organization) workspace(name string, listed model.Tree, origin origin) target {
	t := target{name: "tfc://" + o.name + "/" + name, workspace: name, origin: origin}
	t.key = o.host + " " + t.name
	t.read = func(ctx context.Context) (*state.Document, error) {
		s, err := o.connect()
		if err != nil {
			return nil, err
		}
		workspace := listed
		if workspace == nil {
			answer, err := s.object(ctx, o.workspaces()+"/"+url.PathEscape(name), "data")
			if err != nil {
				return nil, s.notFound("workspace", err)
			}
			workspace = model.GetObject(answer, "data")
		}
		id := url.PathEscape(model.GetString(workspace, "id"))
		version, err := s.object(ctx, o.root()+"workspaces/"+id+"/current-state-version", "data")
		// A token that may not read states gets the same 404 as an empty workspace.
		if model.Get(workspace, "relationships.current-state-version.data") != nil {
			err = s.notFound("its current state", err)
		}
		if err != nil {
			return nil, err
		}
		return o.download(ctx, s, model.GetString(version, "data.attributes.hosted-state-download-url"), t.name)
	}
	return t
}

func (o organization) download(ctx context.Context, s service, link, name string) (*state.Document, error) {
	root, err := url.Parse(o.root())
	if err != nil {
		return nil, err
	}
	location, err := root.Parse(link)
	if link == "" || err != nil {
		return nil, model.Problem{Message: "its current state has no download link", Cure: "wait for the upload to end, or " + s.loginCure}
	}
	request := transport.Request{URL: location.String(), SecretPath: true}
	// HCP Terraform's own download host wants the token too.
	if sameOrigin(o.root(), location) || o.host == hcpHost && sameOrigin("https://archivist.terraform.io", location) {
		request.Header = http.Header{"Authorization": s.header["Authorization"]}
	}
	document, err := s.state(ctx, request, name)
	return document, s.notFound("its state's download", err)
}
