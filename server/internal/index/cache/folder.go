// Package cache keeps files that are slow to make and safe to lose, in the user's
// cache folder, for all of the user's processes at once. It knows nothing of what
// they hold.
//
//	ROOT/vaults/VAULT/erased                 changes at each hard delete
//	ROOT/vaults/VAULT/RULES/                 one for each set of top-level rules
//	ROOT/vaults/VAULT/RULES/BUILD/*.segment  one folder for each build of the program
//
// A file is written under a temporary name, renamed to one that was never used,
// and never changed. So no process replaces what another has mapped, and one that
// is killed leaves only a temporary file. Nothing is synced: a file ends in a
// checksum, and one that fails it is removed.
package cache

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const (
	segmentSuffix = ".segment"
	partialSuffix = ".partial"
	epochName     = "erased"
)

// Vault is the folder of all the caches of one vault.
type Vault string

// ForVault returns the place, under the root of all caches, of the vault in a folder.
func ForVault(root, folder string) Vault { return Vault(filepath.Join(root, "vaults", digest(folder))) }

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:8])
}

// build tells this program from any other build of it, which may parse or tokenise
// otherwise. An executable's first pages hold Go's build ID, a hash of all its code.
var build = sync.OnceValue(func() string {
	head := make([]byte, 32<<10)
	path, _ := os.Executable()
	file, err := os.Open(path)
	if err != nil {
		return digest(rand.Text()) // shares nothing with any other process
	}
	defer file.Close()
	n, _ := io.ReadFull(file, head)
	info, _ := debug.ReadBuildInfo() // of the code that runs, should the file have been replaced since
	return digest(fmt.Sprint(info) + string(head[:n]))
})

// Folder is one cache. It makes nothing on disk until it is joined or locked.
type Folder struct {
	vault    Vault
	rules    string // the folder of this set of rules
	dir      string // and of this build, within it
	identity string // begins each file, so that one from elsewhere is not taken for ours

	mappings sync.Map // of the function that closes each mapped file
}

// Open returns the cache for a key, which must name all that decides what the cache holds.
func (v Vault) Open(key string) *Folder {
	rules := filepath.Join(string(v), digest(key))
	identity := "ocm-seg\n" + filepath.Base(string(v)) + digest(key) + build()
	return &Folder{vault: v, rules: rules, dir: filepath.Join(rules, build()), identity: identity}
}

// Dir is where others may keep, in subfolders, what goes with this cache and outlasts a build.
func (f *Folder) Dir() string { return f.rules }

// Entry is a file of the cache.
type Entry struct {
	Name    string
	Written time.Time
}

// List gives the cache's files. One that cannot be listed has none.
func (f *Folder) List() []Entry {
	var files []Entry
	entries, _ := os.ReadDir(f.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), segmentSuffix) {
			files = append(files, Entry{entry.Name(), info.ModTime().Add(backdating)})
		}
	}
	return files
}

// Remove deletes a file if it can. Windows refuses while any process has it mapped.
func (f *Folder) Remove(name string) { _ = os.Remove(filepath.Join(f.dir, name)) }

// ErrBusy says that another process is writing to the cache.
var ErrBusy = errors.New("the cache is being written by another process")

// Lock lets one process write at a time. That spares work; no answer depends on it.
func (f *Folder) Lock() (unlock func(), err error) {
	if err := os.MkdirAll(f.dir, 0o700); errors.Is(err, syscall.ENOTDIR) { // which on Windows passes for a missing folder
		return nil, fmt.Errorf("a file stands in the way of %s", f.dir)
	} else if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(f.dir, "lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, ErrBusy
	}
	entries, _ := os.ReadDir(f.dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), partialSuffix) {
			f.Remove(entry.Name()) // its writer was killed
		}
	}
	return func() { _ = lock.Unlock() }, nil
}

// Size gives the bytes that a vault's caches take.
func (v Vault) Size() (bytes int64) {
	_ = filepath.WalkDir(string(v), func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // what has just been removed takes no room
		}
		if info, err := entry.Info(); err == nil {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}
