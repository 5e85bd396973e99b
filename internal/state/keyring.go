package state

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/gkedrift/gkedrift/internal/model"
)

const (
	passphraseVariable     = "PULUMI_CONFIG_PASSPHRASE"
	passphraseFileVariable = "PULUMI_CONFIG_PASSPHRASE_FILE"
	showSecrets            = "read `pulumi stack export --show-secrets`"
	keyRounds              = 1_000_000
)

// Fit is the outcome of trying the passphrase on a stack.
type Fit int

// Untried covers no passphrase, and a stack that takes none.
const (
	Untried Fit = iota
	Fits
	Misfits
)

// Keyring decrypts the secrets of stacks under Pulumi's passphrase provider.
// It derives each key once, as that is slow by design, and is safe for concurrent use.
type Keyring struct {
	passphrase, variable string
	// failure is why the passphrase's file could not be read.
	failure error
	// vaults maps a salt to a func() vault.
	vaults sync.Map
}

// KeyringFromEnvironment finds the passphrase where Pulumi does. It returns nil if there is none.
func KeyringFromEnvironment() *Keyring {
	passphrase, set := os.LookupEnv(passphraseVariable)
	if path := os.Getenv(passphraseFileVariable); passphrase == "" && path != "" {
		passphrase, err := ReadText(path)
		return &Keyring{passphrase: strings.TrimSpace(passphrase), variable: passphraseFileVariable, failure: err}
	}
	if !set {
		return nil
	}
	return &Keyring{passphrase: passphrase, variable: passphraseVariable}
}

// ReadText reads a small file that a user may have saved, such as a login file.
func ReadText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(Text(file), 1<<20))
	return string(text), err
}

// Misfit is the problem of a passphrase that does not open what is named.
func (k *Keyring) Misfit(what string) model.Problem {
	problem := model.Problem{
		Message: fmt.Sprintf("the passphrase in %s does not fit %s", k.variable, what),
		Cure:    "correct it, or unset it to compare only the labels that the program declares",
	}
	if k.failure != nil {
		// The cause alone: a passphrase put in this variable by mistake must not be echoed.
		problem.Message = fmt.Sprintf("cannot read the passphrase file that %s names: %v", k.variable, errors.Unwrap(k.failure))
	}
	return problem
}

// vault opens one stack's ciphertexts, if it has the key.
type vault struct {
	key     cipher.AEAD
	fit     Fit
	whyShut string
}

func (k *Keyring) vaultOf(provider, salt string) func() vault {
	if provider != "passphrase" {
		return shut("encrypted by Pulumi's secrets provider; to compare it, " + showSecrets)
	}
	if k == nil {
		return noPassphrase
	}
	once, _ := k.vaults.LoadOrStore(salt, sync.OnceValue(func() vault { return k.unlock(salt) }))
	return once.(func() vault)
}

var noPassphrase = shut("encrypted by Pulumi; to compare it, set " + passphraseVariable + " or " + showSecrets)

func shut(why string) func() vault { return func() vault { return vault{whyShut: why} } }

// unlock derives the key for v1:SALT:CIPHERTEXT, whose ciphertext proves the key.
func (k *Keyring) unlock(state string) vault {
	encodedSalt, proof, _ := strings.Cut(strings.TrimPrefix(state, "v1:"), ":")
	if key, err := deriveKey(k.passphrase, encodedSalt); err == nil && k.failure == nil {
		opened := vault{key: key, fit: Fits, whyShut: "its ciphertext does not decrypt with the stack's key; " + showSecrets}
		if _, ok := opened.open(proof); ok {
			return opened
		}
	}
	// An empty passphrase is valid, but an empty variable more often means none.
	if k.passphrase == "" && k.failure == nil {
		return noPassphrase()
	}
	return vault{fit: Misfits, whyShut: "encrypted by Pulumi under another passphrase; to compare it, correct " + k.variable + " or " + showSecrets}
}

func deriveKey(passphrase, encodedSalt string) (cipher.AEAD, error) {
	salt, err := base64.StdEncoding.DecodeString(encodedSalt)
	if err != nil {
		return nil, err
	}
	key, err := pbkdf2.Key(sha256.New, passphrase, salt, keyRounds, 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCM(block)
}

// open decrypts v1:NONCE:DATA.
func (v vault) open(ciphertext string) (string, bool) {
	parts := strings.Split(ciphertext, ":")
	if v.key == nil || len(parts) != 3 || parts[0] != "v1" {
		return "", false
	}
	nonce, nonceErr := base64.StdEncoding.DecodeString(parts[1])
	data, dataErr := base64.StdEncoding.DecodeString(parts[2])
	if nonceErr != nil || dataErr != nil || len(nonce) != v.key.NonceSize() {
		return "", false
	}
	plaintext, err := v.key.Open(nil, nonce, data, nil)
	return string(plaintext), err == nil
}
