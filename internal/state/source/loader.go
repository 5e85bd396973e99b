// Package source finds states and reads them: files, folders, globs, pipes,
// backend pointers, buckets and services. It never locks or writes one.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/sync/semaphore"

	"github.com/gkedrift/gkedrift/internal/gcp"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/state"
	"github.com/gkedrift/gkedrift/internal/transport"
)

// ErrNoState means that no source was given, and the working folder has no state.
var ErrNoState = errors.New("no state found in the working folder; " + findCure)

const findCure = "run gkedrift in an initialised Terraform folder, or name a state with --state (a file, a folder, -, gs://, https://, tfc:// or pulumi://)"

// Options says what to load.
type Options struct {
	// Specs are the --state values. None means the working folder.
	Specs []string
	// Exclude holds the --exclude-state globs.
	Exclude []string
	Stdin   io.Reader
	// Google reads buckets.
	Google *gcp.Client
	// HTTP reads every other service. It carries no credentials of its own.
	HTTP *transport.Client
	// FS, when set, is searched instead of Specs.
	FS fs.FS
}

// Loader reads an estate, as often as it is asked to.
type Loader struct {
	options Options
	keys    *state.Keyring
	// parsers bounds the local files being parsed: more would only take memory.
	parsers *semaphore.Weighted
	// pipes maps each pipe's name to its *pipe.
	pipes sync.Map
}

// NewLoader returns a loader that has touched no state yet.
func NewLoader(options Options) *Loader {
	l := &Loader{options: options, parsers: semaphore.NewWeighted(int64(min(max(runtime.GOMAXPROCS(0), 2), 8)))}
	if options.FS == nil {
		l.keys = state.KeyringFromEnvironment()
	}
	return l
}

// target is one state to read, or a place that lists more of them.
type target struct {
	// name is what reports show. It holds no credentials.
	name string
	// key is the same for every way of reaching one state. It is name if empty.
	key       string
	workspace string
	// file is set for a file on disk.
	file   string
	origin origin
	// Exactly one of read and list is set.
	read func(context.Context) (*state.Document, error)
	list func(ctx context.Context, add func(target)) error
}

// origin is how a target came up, which decides what counts as an error.
type origin int

const (
	// named is what the user typed: it must hold a state.
	named origin = iota
	// found came from a search or a listing: it may be empty.
	found
	// matched fits a glob but has no state's name: it may be another sort of file.
	matched
	// pointed is a backend's workspace: it may have no state yet.
	pointed
)

// failed is a target that is known to be unreadable.
func failed(name string, err error) target {
	return target{name: name, read: func(context.Context) (*state.Document, error) { return nil, err }}
}

// Load reads every state, and calls each, serially, as soon as one is parsed.
// Trees are shared between loads, so callers must not change them.
//
// A source that cannot be read goes into Estate.Errors, as does one that is
// still unread when ctx ends. The error is for when there can be no report.
func (l *Loader) Load(ctx context.Context, each func(model.State, []model.Declared)) (model.Estate, error) {
	for _, pattern := range l.options.Exclude {
		if !doublestar.ValidatePathPattern(pattern) {
			return model.Estate{}, fmt.Errorf("--exclude-state %q is not a valid glob; close each [ and {, or escape it with \\", pattern)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &run{Loader: l, ctx: ctx, each: each, events: make(chan func()), seen: map[string]bool{}, pending: map[*target]bool{}}
	for _, t := range l.targets() {
		r.start(t)
	}
	r.wait()
	return r.conclude()
}

// LocalFiles lists the local files that Load would read. It reads no state,
// and does not use the network.
func (l *Loader) LocalFiles() []string {
	var files []string
	for _, t := range l.targets() {
		if t.file == "" {
			continue
		}
		files = append(files, t.file)
		if backend := backendOf(t.file); backend != nil && backend.Type == "local" {
			files = append(files, l.follow(t, backend).file)
		}
	}
	return files
}

// targets turns each spec into what it stands for, as far as the disk tells.
func (l *Loader) targets() []target {
	if l.options.FS != nil {
		return l.search(l.options.FS, "")
	}
	if len(l.options.Specs) == 0 {
		return l.folder(".")
	}
	var targets []target
	for _, spec := range l.options.Specs {
		group := l.targetsOf(spec)
		if len(group) == 0 {
			group = []target{failed(spec, errNothingThere)}
		}
		targets = append(targets, group...)
	}
	return targets
}

var errNothingThere = model.Problem{
	Message: "no state found there",
	Cure:    "a search takes *.tfstate, .pulumi/stacks and initialised Terraform folders; name any other file itself with --state",
}

func (l *Loader) targetsOf(spec string) []target {
	if spec == "-" {
		return []target{l.stdin()}
	}
	scheme, rest, isURL := strings.Cut(spec, "://")
	if !isURL {
		return l.local(spec)
	}
	switch scheme = strings.ToLower(scheme); scheme {
	case "file":
		return l.local(rest)
	case "gs":
		return []target{l.bucketSpec(rest)}
	case "http", "https":
		return []target{l.httpSpec(spec)}
	case "tfc":
		return []target{l.tfcSpec(rest)}
	case "pulumi":
		return []target{l.pulumiSpec(rest)}
	}
	return []target{failed(withoutCredentials(spec), model.Problem{
		Message: scheme + ":// is not a source that gkedrift reads",
		Cure:    state.PullCure + ", or `pulumi stack export | gkedrift --state -`",
	})}
}

func (t target) identity() string { return cmp.Or(t.key, t.name) }
