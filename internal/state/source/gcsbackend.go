package source

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"os"
	"path"
	"strings"

	"github.com/gkedrift/gkedrift/internal/gcp"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/state"
)

func (l *Loader) gcsBackend(config model.Tree, workspace string) (target, error) {
	name := model.GetString(config, "bucket")
	if name == "" {
		return target{}, errors.New("it names no bucket")
	}
	object := path.Join(strings.TrimLeft(model.GetString(config, "prefix"), "/"), workspace+".tfstate")
	t := l.bucket(name, config).object(object, pointed)
	t.workspace = workspace
	return t, nil
}

// bucket reaches a bucket as the gcs backend would. With no config, the backend's variables still apply.
func (l *Loader) bucket(name string, config model.Tree) bucket {
	const keyVariable = "GOOGLE_BACKEND_CREDENTIALS"
	own := gcp.Credentials{
		AccessToken:     setting(config, "access_token"),
		Impersonate:     setting(config, "impersonate_service_account", "GOOGLE_BACKEND_IMPERSONATE_SERVICE_ACCOUNT"),
		StorageEndpoint: setting(config, "storage_custom_endpoint", "GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT", "GOOGLE_STORAGE_CUSTOM_ENDPOINT"),
	}
	switch {
	case os.Getenv("GOOGLE_OAUTH_ACCESS_TOKEN") != "": // the backend takes it before any key
	case setting(config, "credentials") != "":
		own.Key = setting(config, "credentials")
	case os.Getenv(keyVariable) != "":
		own.Key, own.KeyOrigin = os.Getenv(keyVariable), keyVariable
	}
	if own.Impersonate != "" {
		delegates := texts(model.GetList(config, "impersonate_service_account_delegates"))
		own.Impersonate = strings.Join(append(delegates, own.Impersonate), ",")
	}
	return bucket{l, l.options.Google.With(own), name, setting(config, "encryption_key", "GOOGLE_ENCRYPTION_KEY")}
}

// encryptionHeader presents a customer-supplied key. It is nil if there is none.
func encryptionHeader(pathOrKey string) (header http.Header, err error) {
	if pathOrKey == "" {
		return header, nil
	}
	if saved, err := state.ReadText(expandHome(pathOrKey)); err == nil {
		pathOrKey = saved
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(pathOrKey))
	if err != nil || len(key) != 32 {
		return nil, model.Problem{
			Message: "the key in encryption_key or GOOGLE_ENCRYPTION_KEY is malformed",
			Cure:    "give 32 bytes in base64, or the path of a file that holds them",
		}
	}
	hash := sha256.Sum256(key)
	return http.Header{
		"X-Goog-Encryption-Algorithm":  {"AES256"},
		"X-Goog-Encryption-Key":        {base64.StdEncoding.EncodeToString(key)},
		"X-Goog-Encryption-Key-Sha256": {base64.StdEncoding.EncodeToString(hash[:])},
	}, nil
}

func texts(list []any) (texts []string) {
	for _, item := range list {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}
