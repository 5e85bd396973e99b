package gcp

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gkedrift/gkedrift/internal/transport"
)

// inProcess answers for every host, so that no request can leave the test.
type inProcess http.HandlerFunc

func (h inProcess) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h(recorder, request)
	response := recorder.Result()
	response.Request = request
	return response, nil
}

func through(handler inProcess) *transport.Client {
	return transport.New(transport.Options{Base: handler, Backoff: time.Microsecond})
}

// setEnv clears the user's settings, and keeps the libraries from probing for a metadata server.
func setEnv(t *testing.T, env map[string]string) {
	t.Helper()
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		for _, prefix := range []string{"GOOGLE_", "GCLOUD_", "CLOUDSDK_", "STORAGE_", "USER_PROJECT_"} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "")
			}
		}
	}
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", filepath.Join(t.TempDir(), "absent.json"))
	for name, value := range env {
		t.Setenv(name, value)
	}
}

func userKey(refreshToken string) string {
	return fmt.Sprintf(`{"type": "authorized_user", "client_id": "i", "client_secret": "secret", "refresh_token": %q, "quota_project_id": "own"}`, refreshToken)
}

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my key.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// accounts issues tokens, and tells each API call who made it and who pays.
func accounts(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	caller := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	switch {
	case r.URL.Path == "/token" && r.FormValue("refresh_token") == "expired-secret":
		http.Error(w, `{"error": "invalid_grant", "error_description": "expired-secret is revoked"}`, http.StatusBadRequest)
	case r.URL.Path == "/token":
		fmt.Fprintf(w, `{"access_token": "from-%s", "expires_in": 3600}`, r.FormValue("refresh_token"))
	case caller == "from-revoked":
		w.WriteHeader(http.StatusUnauthorized)
	case strings.Contains(r.URL.Path, "/denied:"):
		http.Error(w, `{"error": {"message": "Permission denied."}}`, http.StatusForbidden)
	case strings.HasSuffix(r.URL.Path, ":generateAccessToken"):
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), `"delegates":["projects/-/serviceAccounts/relay"]`) {
			caller += ">relay"
		}
		target := strings.TrimSuffix(filepath.Base(r.URL.Path), ":generateAccessToken")
		fmt.Fprintf(w, `{"accessToken": "%s>%s", "expireTime": "2999-01-01T00:00:00Z"}`, caller, target)
	default:
		fmt.Fprintf(w, `{"seen": %q}`, strings.TrimSpace(caller+" "+r.Header.Get("X-Goog-User-Project")))
	}
}

func TestWhoCalls(t *testing.T) {
	type env = map[string]string
	private, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	serviceKey := fmt.Sprintf(`{"type": "service_account", "client_email": "ci@example.com", "private_key": %q}`,
		pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)}))
	for name, c := range map[string]struct {
		env            env
		flags, backend Credentials
		want           string
	}{
		"a token first":         {env: env{"GOOGLE_OAUTH_ACCESS_TOKEN": "token\n", "GOOGLE_CREDENTIALS": userKey("a")}, want: "token"},
		"then credentials":      {env: env{"GOOGLE_CREDENTIALS": userKey("a"), "GOOGLE_CLOUD_KEYFILE_JSON": userKey("b")}, want: "from-a own"},
		"then the key file":     {env: env{"GOOGLE_CLOUD_KEYFILE_JSON": saved(t, userKey("b")), "GCLOUD_KEYFILE_JSON": userKey("c")}, want: "from-b own"},
		"then the older name":   {env: env{"GCLOUD_KEYFILE_JSON": userKey("c")}, want: "from-c own"},
		"then ADC, with a BOM":  {env: env{"GOOGLE_APPLICATION_CREDENTIALS": saved(t, "\ufeff"+userKey("d")+"\r\n")}, want: "from-d own"},
		"a service account key": {env: env{"GOOGLE_CREDENTIALS": serviceKey}, want: "from-"},
		"a backend's own key":   {env: env{"GOOGLE_OAUTH_ACCESS_TOKEN": "token"}, backend: Credentials{Key: userKey("e")}, want: "from-e own"},
		"a backend's impersonation": {
			env: env{"GOOGLE_OAUTH_ACCESS_TOKEN": "token"}, flags: Credentials{Impersonate: "a", BillingProject: "flag"}, backend: Credentials{Impersonate: "b"}, want: "token>b flag",
		},
		"impersonation by variable":      {env: env{"GOOGLE_CREDENTIALS": userKey("a"), "GOOGLE_IMPERSONATE_SERVICE_ACCOUNT": "reader"}, want: "from-a>reader"},
		"a chain":                        {env: env{"GOOGLE_OAUTH_ACCESS_TOKEN": "token"}, flags: Credentials{Impersonate: "relay,reader"}, want: "token>relay>reader"},
		"the flag pays":                  {env: env{"GOOGLE_CREDENTIALS": userKey("a"), "GOOGLE_CLOUD_QUOTA_PROJECT": "env"}, flags: Credentials{BillingProject: "flag"}, want: "from-a flag"},
		"the provider's billing project": {env: env{"GOOGLE_OAUTH_ACCESS_TOKEN": "token", "GOOGLE_BILLING_PROJECT": "env", "USER_PROJECT_OVERRIDE": "true"}, want: "token env"},
		"which needs its override":       {env: env{"GOOGLE_OAUTH_ACCESS_TOKEN": "token", "GOOGLE_BILLING_PROJECT": "env"}, want: "token"},
	} {
		t.Run(name, func(t *testing.T) {
			setEnv(t, c.env)
			answer, err := New(through(accounts), c.flags).With(c.backend).Object(t.Context(), Container, "x")
			if err != nil || answer["seen"] != c.want {
				t.Errorf("seen as %q, want %q; error %v", answer["seen"], c.want, err)
			}
		})
	}
}

func TestBadCredentialsNameTheirOriginAndNotTheirContent(t *testing.T) {
	for _, c := range []struct{ variable, value, want string }{
		{"GOOGLE_APPLICATION_CREDENTIALS", filepath.Join(t.TempDir(), "absent.json"), "absent.json"},
		{"GOOGLE_APPLICATION_CREDENTIALS", saved(t, "secret"), "not a valid JSON object"},
		{"GOOGLE_CREDENTIALS", `{"private_key": "secret`, "not a valid JSON object"},
		{"GOOGLE_CREDENTIALS", `{"type": "secret"}`, `"type" is missing or unknown`},
		{"GOOGLE_CREDENTIALS", "secret" + strings.Repeat("eyJ0", 500), "neither JSON nor a readable file"},
		{"GCLOUD_KEYFILE_JSON", `{"type": "service_account", "private_key": "secret"}`, "malformed"},
		{"GOOGLE_OAUTH_ACCESS_TOKEN", "Bearer secret", "not an access token"},
		{"GOOGLE_CREDENTIALS", userKey("expired-secret"), "(invalid_grant); run `gcloud auth application-default login`"},
	} {
		setEnv(t, map[string]string{c.variable: c.value})
		line := fmt.Sprint(New(through(accounts), Credentials{}).Check(t.Context()))
		if !strings.Contains(line, c.variable) || !strings.Contains(line, c.want) || strings.Contains(line, "secret") || strings.Contains(line, "\n") {
			t.Errorf("want %q from %s, got: %s", c.want, c.variable, line)
		}
	}
}

func TestGcloudsLoginComesBeforeTheMetadataServer(t *testing.T) {
	metadata := httptest.NewServer(http.NotFoundHandler())
	defer metadata.Close()
	home := t.TempDir()
	setEnv(t, map[string]string{
		"GOOGLE_APPLICATION_CREDENTIALS": "", "GCE_METADATA_HOST": metadata.Listener.Addr().String(),
		"HOME": home, "APPDATA": filepath.Join(home, ".config"),
	})
	file := filepath.Join(home, ".config", "gcloud", "application_default_credentials.json")
	for _, step := range []struct{ stored, want string }{
		{"", "no Google credentials"},
		{"secret", "malformed credentials in gcloud's"},
		{userKey("expired-secret"), "have expired"},
		{userKey("a"), "from-a own"},
	} {
		if step.stored != "" {
			if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(step.stored), 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		answer, err := New(through(accounts), Credentials{}).Object(t.Context(), Container, "x")
		got := fmt.Sprint(answer, err)
		if !strings.Contains(got, step.want) || strings.Contains(got, "secret") || err != nil && !strings.Contains(got, logInCure) {
			t.Errorf("want %q, got: %s", step.want, got)
		}
	}
}

func TestRefusedImpersonationNamesTheRole(t *testing.T) {
	setEnv(t, map[string]string{"GOOGLE_OAUTH_ACCESS_TOKEN": "token"})
	err := New(through(accounts), Credentials{Impersonate: "denied"}).Check(t.Context())
	const want = "cannot impersonate denied: permission denied (HTTP 403 Forbidden: Permission denied); grant roles/iam.serviceAccountTokenCreator"
	if fmt.Sprint(err) != want {
		t.Errorf("error = %v", err)
	}
}

func TestCallsShareOneLogin(t *testing.T) {
	setEnv(t, map[string]string{"GOOGLE_CREDENTIALS": userKey("a")})
	var logins atomic.Int32
	client := New(through(func(w http.ResponseWriter, r *http.Request) {
		logins.Add(1)
		accounts(w, r)
	}), Credentials{})
	var group sync.WaitGroup
	for range 50 {
		group.Go(func() {
			if err := client.Check(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	if group.Wait(); logins.Load() != 1 {
		t.Errorf("%d logins", logins.Load())
	}
}

func TestALoginIsRenewedOnceRefusedOrBeforeItExpires(t *testing.T) {
	key := saved(t, userKey("expired-secret"))
	setEnv(t, map[string]string{"GOOGLE_CREDENTIALS": key})
	synctest.Test(t, func(t *testing.T) {
		client := New(through(accounts), Credentials{})
		for _, step := range []struct {
			wait         time.Duration
			stored, want string
		}{
			{0, "expired-secret", "<nil>"},
			{time.Minute, "revoked", "<nil>"},
			{time.Minute, "a", "from-a own"},
			{time.Minute, "b", "from-a own"},
			{58 * time.Minute, "b", "from-b own"},
		} {
			if err := os.WriteFile(key, []byte(userKey(step.stored)), 0o600); err != nil {
				t.Fatal(err)
			}
			time.Sleep(step.wait)
			if answer, err := client.Object(t.Context(), Container, "x"); fmt.Sprint(answer["seen"]) != step.want {
				t.Errorf("%+v: answer %v, error %v", step, answer, err)
			}
		}
	})
}

func TestAnEmulatorNeedsNoLogin(t *testing.T) {
	setEnv(t, map[string]string{"STORAGE_EMULATOR_HOST": "emulator:9000"})
	if answer, err := New(through(accounts), Credentials{}).Object(t.Context(), Storage, "b/x"); err != nil || answer["seen"] != "" {
		t.Errorf("answer %v, error %v", answer, err)
	}
}
