package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode/utf8"
)

// ErrAway means that the vault's path leads nowhere, or to a folder that is not the vault.
var ErrAway = errors.New("the vault is not in its folder")

// Mark tells a vault from whatever else may come to stand at its path, such as
// the empty folder that an unmounted disk leaves. Nothing is written to the vault for it.
type Mark struct {
	// Folder identifies the folder itself, though not always from one mount to the next.
	Folder string `json:"folder,omitzero"`
	// Names are a few of the names in it.
	Names []string `json:"names,omitzero"`
}

const namesKept = 4

// Fits reports whether the folder at root is the one marked, or holds what that held.
func (m Mark) Fits(root string) bool {
	if folder, err := identify(root); err == nil && folder == m.Folder {
		return true
	}
	if len(m.Names) == 0 {
		return len(someNames(root)) > 0
	}
	return slices.ContainsFunc(m.Names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(root, name))
		return err == nil
	})
}

// someNames leaves out dot names, which systems and apps put in any folder.
func someNames(root string) []string {
	const read = 64
	folder, err := os.Open(root)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(read)
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, ".") || !utf8.ValidString(name) })
	return names[:min(len(names), namesKept)]
}

// Reach says how near to a vault's folder the server may come.
type Reach int

// Without the use of the vault's files, nothing in its folder is opened. macOS
// answers even a look at a folder that was not granted with a dialog, or not at all.
const (
	Nowhere Reach = iota
	Beside
	Inside
)

// ReachOf returns the reach of a server that may, or may not, use the vault's files.
func ReachOf(usesFiles bool) Reach {
	switch {
	case usesFiles:
		return Inside
	case runtime.GOOS == "darwin":
		return Nowhere
	}
	return Beside
}

// Watch notices when a vault goes away, and when it is back. A nil Watch notices nothing.
type Watch struct {
	root  string
	lists bool // or it knows only the names that it is told of

	mu     sync.Mutex
	mark   Mark
	marked time.Time
}

// NewWatch takes the folder that is at root now for the vault.
func NewWatch(root string, reach Reach) *Watch {
	if reach == Nowhere {
		return nil
	}
	w := &Watch{root: root, lists: reach == Inside}
	_, _ = w.Check() // if there is none, the first to come will do
	return w
}

// Check returns the vault's mark, or ErrAway. Other failures are left for a store to meet.
func (w *Watch) Check() (Mark, error) {
	if w == nil {
		return Mark{}, nil
	}
	folder, err := identify(w.root)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return Mark{}, ErrAway
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	switch same := folder == w.mark.Folder; {
	case err != nil:
	case !same && w.mark.Folder != "" && !w.mark.Fits(w.root):
		return Mark{}, ErrAway
	case !w.lists:
		w.mark.Folder = folder
	case !same || len(w.mark.Names) == 0 || time.Since(w.marked) > time.Second:
		w.mark, w.marked = Mark{Folder: folder, Names: someNames(w.root)}, time.Now()
	}
	return w.mark, nil
}

// Saw tells a watch that may not list the vault of a path that is in it.
func (w *Watch) Saw(path string) {
	if w == nil || w.lists {
		return
	}
	name, _, _ := strings.Cut(path, "/")
	w.mu.Lock()
	defer w.mu.Unlock()
	if names := w.mark.Names; name != "" && name[0] != '.' && !slices.Contains(names, name) {
		w.mark.Names = append([]string{name}, names[:min(len(names), namesKept-1)]...)
	}
}

// Present keeps whatever stands in for a vault that has gone from being taken for it.
func (w *Watch) Present() error {
	_, err := w.Check()
	return Explain(err, "")
}
