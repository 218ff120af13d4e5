package cache

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

const (
	unusedCache = 30 * 24 * time.Hour
	// Two builds may be in use side by side, so another's files are not removed at sight.
	unusedBuild = 2 * 24 * time.Hour
)

// Epoch changes whenever a vault's caches are erased or deleted. A process that joined
// the epoch before it last compared its index with the vault holds nothing erased until then.
type Epoch string

func (v Vault) epochPath() string { return filepath.Join(string(v), epochName) }

func (v Vault) newEpoch() error { return os.WriteFile(v.epochPath(), []byte(rand.Text()), 0o600) }

// Epoch reads the present epoch, which is "" if there is none.
func (f *Folder) Epoch() Epoch {
	epoch, _ := os.ReadFile(f.vault.epochPath())
	return Epoch(epoch)
}

// Join is Epoch, but begins one if there is none. So an erasure finds a folder to
// leave its mark in, even before anything has been saved.
func (f *Folder) Join() Epoch {
	if epoch := f.Epoch(); epoch != "" {
		return epoch
	}
	if os.MkdirAll(string(f.vault), 0o700) == nil {
		_ = f.vault.newEpoch() // the first save reports a folder that cannot be written
	}
	return f.Epoch()
}

// Erase removes every segment of every cache of the vault, since any may hold an
// earlier text of a file, or hold it under an earlier name. The new epoch, set
// first, keeps other processes from writing back what they still hold.
func (v Vault) Erase() error {
	if info, err := os.Stat(string(v)); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // no process has joined an epoch
	}
	errs := []error{v.newEpoch()}
	files, _ := fs.Glob(os.DirFS(string(v)), "*/*/*")
	for _, name := range files {
		if strings.HasSuffix(name, segmentSuffix) || strings.HasSuffix(name, partialSuffix) {
			errs = append(errs, eraseFile(filepath.Join(string(v), name)))
		}
	}
	return errors.Join(errs...)
}

// eraseFile overwrites a file that a removal would leave. Windows refuses to remove one that
// is mapped, or puts that off. Writing goes from the start, where those who have it mapped look for damage.
func eraseFile(path string) error {
	overwritten := runtime.GOOS == "windows" && overwrite(path) == nil
	if err := os.Remove(path); err == nil || overwritten || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return overwrite(path)
}

func overwrite(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	zeros := make([]byte, 1<<20)
	for at := int64(0); err == nil && at < info.Size(); at += int64(len(zeros)) {
		_, err = file.WriteAt(zeros[:min(int64(len(zeros)), info.Size()-at)], at)
	}
	return errors.Join(err, file.Close())
}

// Tend marks this cache as in use, and removes those of any vault that have long
// been out of use. Nothing depends on its success.
func (f *Folder) Tend() {
	now := time.Now()
	for _, dir := range []string{f.dir, f.rules, string(f.vault)} {
		_ = os.Chtimes(dir, now, now)
	}
	root := filepath.Dir(string(f.vault))
	for _, pattern := range []string{"*", "*/*"} {
		names, _ := fs.Glob(os.DirFS(root), pattern)
		for _, name := range names {
			removeIfUnused(filepath.Join(root, name), now.Add(-unusedCache))
		}
	}
	builds, _ := os.ReadDir(f.rules)
	for _, other := range builds {
		removeIfUnused(filepath.Join(f.rules, other.Name()), now.Add(-unusedBuild))
	}
}

// removeIfUnused touches only folders that this package has named.
func removeIfUnused(dir string, since time.Time) {
	name := filepath.Base(dir)
	if len(name) != len(digest("")) || strings.Trim(name, "0123456789abcdef") != "" {
		return
	}
	if info, err := os.Lstat(dir); err == nil && info.IsDir() && info.ModTime().Before(since) {
		_ = os.RemoveAll(dir)
	}
}
