package source

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/state"
	"github.com/gkedrift/gkedrift/internal/transport"
)

const httpCure = "set TF_HTTP_USERNAME and TF_HTTP_PASSWORD (for GitLab, an access token); they go only to the host of TF_HTTP_ADDRESS, if that is set"

var (
	userinfo = regexp.MustCompile(`://[^/]*@`)
	query    = regexp.MustCompile(`(?s)[?#].*`)
	// A password with a raw / or # in it leaves no telling where it ends.
	anyUserinfo = regexp.MustCompile(`(?s)://.*@`)
)

// withoutCredentials drops the parts of a URL in which passwords and signatures travel.
func withoutCredentials(address string) string {
	credentials := userinfo
	if _, err := url.Parse(address); err != nil {
		credentials = anyUserinfo
	}
	return query.ReplaceAllString(credentials.ReplaceAllString(address, "://"), "")
}

func (l *Loader) httpSpec(address string) target {
	t, err := l.httpBackend(model.Tree{"address": address})
	if err != nil {
		return failed(withoutCredentials(address), model.Problem{Message: err.Error(), Cure: "check it, and percent-encode any password in it"})
	}
	return t
}

func (l *Loader) httpBackend(config model.Tree) (target, error) {
	address := setting(config, "address", "TF_HTTP_ADDRESS")
	location, err := url.Parse(address)
	if err != nil || location.Host == "" || location.Scheme != "http" && location.Scheme != "https" {
		return target{}, errors.New("the address is not a valid http or https URL")
	}
	login := http.Request{Header: http.Header{}}
	if username, password := httpLogin(config, location); username != "" || password != "" {
		login.SetBasicAuth(username, password)
	}
	for name := range model.GetObject(config, "headers") {
		if value, ok := model.GetObject(config, "headers")[name].(string); ok {
			login.Header.Set(name, value)
		}
	}
	location.User = nil
	s := service{Loader: l, loginCure: httpCure}
	t := target{name: withoutCredentials(location.String()), key: location.String()}
	t.read = func(ctx context.Context) (*state.Document, error) {
		return s.state(ctx, transport.Request{URL: t.key, Header: login.Header}, t.name)
	}
	return t, nil
}

func httpLogin(config model.Tree, location *url.URL) (username, password string) {
	if password, given := location.User.Password(); given && setting(config, "username") == "" {
		return location.User.Username(), password
	}
	username, password = setting(config, "username"), setting(config, "password")
	if home := os.Getenv("TF_HTTP_ADDRESS"); home == "" || sameOrigin(home, location) {
		username, password = setting(config, "username", "TF_HTTP_USERNAME"), setting(config, "password", "TF_HTTP_PASSWORD")
	}
	if username == "" {
		username = location.User.Username()
	}
	return username, password
}

func sameOrigin(address string, other *url.URL) bool {
	home, err := url.Parse(address)
	return err == nil && home.Scheme == other.Scheme && strings.EqualFold(home.Host, other.Host)
}
