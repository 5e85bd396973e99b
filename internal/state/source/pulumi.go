package source

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/state"
	"github.com/gkedrift/gkedrift/internal/transport"
)

const (
	pulumiAPI  = "https://api.pulumi.com"
	pulumiCure = "run `pulumi login`, or set PULUMI_ACCESS_TOKEN to a token that may read the stack"
)

// pulumiCloud is Pulumi's service, or a self-hosted one.
type pulumiCloud struct {
	service
	root string
}

// pulumiSpec takes ORG, ORG/PROJECT or ORG/PROJECT/STACK.
func (l *Loader) pulumiSpec(spec string) target {
	names := segments(spec, 3)
	if names == nil {
		return failed(withoutCredentials("pulumi://"+spec), model.Problem{
			Message: "is not of the form pulumi://ORG[/PROJECT[/STACK]]", Cure: "correct it; `pulumi stack ls --all` lists the stacks",
		})
	}
	name := "pulumi://" + strings.Join(names, "/")
	cloud, err := l.connectPulumi()
	switch {
	case err != nil:
		return failed(name, model.Problem{Message: err.Error(), Cure: pulumiCure})
	case len(names) == 3:
		return cloud.stack(names[0], names[1], names[2], named)
	}
	return target{name: name, list: func(ctx context.Context, add func(target)) error { return cloud.list(ctx, names, add) }}
}

// connectPulumi picks the service and the token as the CLI does.
func (l *Loader) connectPulumi() (pulumiCloud, error) {
	folder := cmp.Or(os.Getenv("PULUMI_CREDENTIALS_PATH"), os.Getenv("PULUMI_HOME"), inHome(".pulumi"))
	file := filepath.Join(folder, "credentials.json")
	logins, loginErr := readLogin(file)
	root := pulumiAPI
	// The last wins, unless it names a bucket or a folder, which pulumi:// does not mean.
	for _, backend := range []string{os.Getenv("PULUMI_API"), model.GetString(logins, "current"), os.Getenv("PULUMI_BACKEND_URL")} {
		if strings.HasPrefix(backend, "https://") || strings.HasPrefix(backend, "http://") {
			root = strings.TrimSuffix(backend, "/")
		}
	}
	if root == "https://app.pulumi.com" {
		root = pulumiAPI
	}
	token, origin := os.Getenv("PULUMI_ACCESS_TOKEN"), "PULUMI_ACCESS_TOKEN"
	for _, key := range []string{root, root + "/"} {
		if token == "" {
			legacy, _ := model.GetObject(logins, "accessTokens")[key].(string)
			token, origin = cmp.Or(model.GetString(model.GetObject(logins, "accounts")[key], "accessToken"), legacy), file
		}
	}
	if token == "" {
		return pulumiCloud{}, cmp.Or(loginErr, errors.New("no token for "+withoutCredentials(root)))
	}
	token, err := authorization("token", token, origin)
	header := http.Header{"Authorization": {token}, "Accept": {"application/vnd.pulumi+8"}}
	return pulumiCloud{service{l, header, pulumiCure}, root}, err
}

func (c pulumiCloud) list(ctx context.Context, names []string, add func(target)) error {
	query := url.Values{"organization": {names[0]}}
	if len(names) > 1 {
		query.Set("project", names[1])
	}
	listed := 0
	err := eachPage(func(token string) (string, error) {
		if token != "" {
			query.Set("continuationToken", token)
		}
		page, err := c.object(ctx, c.root+"/api/user/stacks?"+query.Encode(), "stacks")
		for _, item := range model.GetList(page, "stacks") {
			add(c.stack(model.GetString(item, "orgName"), model.GetString(item, "projectName"), model.GetString(item, "stackName"), found))
			listed++
		}
		return model.GetString(page, "continuationToken"), err
	})
	if err == nil && listed == 0 {
		err = errNoStateYet
	}
	return c.notFound("stacks", err)
}

func (c pulumiCloud) stack(organization, project, stack string, origin origin) target {
	name := organization + "/" + project + "/" + stack
	address := c.root + "/api/stacks/" + url.PathEscape(organization) + "/" + url.PathEscape(project) + "/" + url.PathEscape(stack) + "/export"
	t := target{name: "pulumi://" + name, workspace: name, origin: origin}
	t.read = func(ctx context.Context) (*state.Document, error) {
		document, err := c.state(ctx, transport.Request{URL: address, Header: c.header}, t.name)
		return document, c.notFound("stack", err)
	}
	return t
}
