package source

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/state"
)

// local takes a path as it is if it exists, and otherwise as a glob.
func (l *Loader) local(spec string) []target {
	if spec == "" {
		return []target{failed("--state", model.Problem{Message: "is empty", Cure: "give it a file, a folder or a URL, or leave it out"})}
	}
	spec = expandHome(spec) // no shell expands the ~ of --state=~/infra
	info, err := os.Stat(spec)
	switch {
	case err != nil && strings.ContainsAny(spec, "*?[{"):
		return l.glob(spec)
	case err != nil:
		return []target{failed(spec, err)}
	case info.IsDir():
		return l.folder(spec)
	case !info.Mode().IsRegular():
		return []target{l.pipe(spec, func() (io.ReadCloser, error) { return os.Open(spec) })}
	}
	return []target{l.file(spec, named)}
}

func expandHome(name string) string {
	if rest, tilde := strings.CutPrefix(name, "~/"); tilde {
		return inHome(rest)
	}
	return name
}

func inHome(name string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return filepath.Join("~", name)
	}
	return filepath.Join(home, name)
}

func (l *Loader) file(name string, origin origin) target {
	name = filepath.Clean(name)
	t := l.opened(name, origin, func() (io.ReadCloser, error) { return os.Open(name) })
	t.file, t.key = name, slashedAbsolute(name)
	t.workspace = workspaceOf(t.key)
	if resolved, err := filepath.EvalSymlinks(t.key); err == nil {
		t.key = resolved
	}
	parse := t.read
	t.read = func(ctx context.Context) (*state.Document, error) {
		document, err := parse(ctx)
		// `show -json` records neither a serial nor a time, and a stale copy must still show.
		if err == nil && document.State.Serial == nil && document.State.UpdatedAt.IsZero() {
			if info, err := os.Stat(name); err == nil {
				document.State.UpdatedAt = info.ModTime().UTC().Truncate(time.Second)
			}
		}
		return document, err
	}
	return t
}

func (l *Loader) opened(name string, origin origin, open func() (io.ReadCloser, error)) target {
	return target{name: name, origin: origin, read: func(ctx context.Context) (*state.Document, error) {
		if err := l.parsers.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer l.parsers.Release(1)
		file, err := open()
		if err != nil {
			return nil, err
		}
		defer file.Close()
		defer context.AfterFunc(ctx, func() { file.Close() })()
		document, err := state.Parse(file, name, l.keys)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil && origin != named && isPointer(name) && isOldForm(err):
			return nil, errDetached
		}
		return document, err
	}}
}

func (l *Loader) folder(root string) []target { return preferPointers(l.search(os.DirFS(root), root)) }

// search walks a tree, which lies on disk at root unless root is "".
func (l *Loader) search(tree fs.FS, root string) (targets []target) {
	// The full path tells when root itself lies inside .pulumi.
	var base string
	if root != "" {
		base = slashedAbsolute(root)
	}
	var entries []entry
	_ = fs.WalkDir(tree, ".", func(name string, item fs.DirEntry, err error) error { // it returns no error
		switch {
		case err != nil:
			targets = append(targets, failed(filepath.Join(root, name), err))
		case item.IsDir() && name != "." && isUnsearched(name):
			return fs.SkipDir
		case item.IsDir() && root != "":
			if pointer := pointerIn(filepath.Join(root, name)); pointer != "" {
				targets = append(targets, l.file(pointer, found))
			}
		case !item.IsDir() && isState(path.Join(base, name)):
			// A broken link is kept, to be reported.
			if info, err := fs.Stat(tree, name); err != nil {
				entries = append(entries, entry{name: path.Join(base, name)})
			} else if info.Mode().IsRegular() {
				entries = append(entries, entry{path.Join(base, name), info.ModTime()})
			}
		}
		return nil
	})
	for _, e := range newestVariants(entries) {
		name := strings.TrimPrefix(strings.TrimPrefix(e.name, base), "/")
		if root != "" {
			targets = append(targets, l.foundFile(filepath.Join(root, name), found))
			continue
		}
		t := l.opened(name, found, func() (io.ReadCloser, error) { return tree.Open(name) })
		t.workspace = workspaceOf(name)
		targets = append(targets, t)
	}
	return targets
}

// isUnsearched is true for folders that hold only other people's states, or
// old ones. Kubernetes keeps a volume's files a second time under "..DATE".
func isUnsearched(folder string) bool {
	name := path.Base(folder)
	return name == ".git" || name == "node_modules" || name == "lost+found" || name == dataFolder ||
		strings.HasPrefix(name, "..") || isLeftover(folder+"/")
}

func (l *Loader) foundFile(name string, origin origin) target {
	if filepath.Base(name) != "errored.tfstate" {
		return l.file(name, origin)
	}
	t := failed(name, caution{model.Problem{
		Message: "was not read: Terraform left it when an upload failed, so the backend's state may be out of date",
		Cure:    "upload it with `terraform state push errored.tfstate`, or remove it",
	}})
	t.file, t.key = name, "errored "+name
	return t
}

func (l *Loader) glob(pattern string) (targets []target) {
	var options []doublestar.GlobOption
	if strings.Contains(pattern, "**") { // links may lead in a circle
		options = append(options, doublestar.WithNoFollow())
	}
	matches, err := doublestar.FilepathGlob(pattern, append(options, doublestar.WithFailOnIOErrors())...)
	if errors.Is(err, doublestar.ErrBadPattern) {
		err = model.Problem{Message: "is neither a file nor a valid glob", Cure: "check the path, and close each [ and {"}
	}
	if err != nil {
		// An unreadable folder is reported, and the others are still read.
		targets = append(targets, failed(pattern, err))
		matches, _ = doublestar.FilepathGlob(pattern, options...)
	}
	slices.Sort(matches)
	start, _ := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(pattern)))
	var entries []entry
	for _, match := range matches {
		name := filepath.ToSlash(match)
		info, err := os.Stat(match)
		switch {
		case isLeftover(name) || strays(pattern, strings.TrimPrefix(name, start+"/")) && !isPointer(match):
		case err != nil:
			targets = append(targets, failed(match, err))
		case info.IsDir():
			targets = append(targets, l.search(os.DirFS(match), match)...)
		case info.Mode().IsRegular() && (isState(name) || !strings.HasSuffix(pattern, "**")):
			entries = append(entries, entry{name, info.ModTime()})
		}
	}
	for _, e := range newestVariants(entries) {
		origin := matched
		if isState(e.name) {
			origin = found
		}
		targets = append(targets, l.foundFile(filepath.FromSlash(e.name), origin))
	}
	return preferPointers(targets)
}

// strays is true when a wildcard led into a folder that a search would leave alone.
func strays(pattern, match string) bool {
	for folder := match; folder != "." && folder != "/"; folder = path.Dir(folder) {
		if isUnsearched(folder) && !strings.Contains(pattern, path.Base(folder)) {
			return true
		}
	}
	return false
}
