// Package journal records each change before it is made, outside the vault, so
// that an interrupted one can be rolled back and a finished one undone.
//
// A vault's journal is a folder. The change in progress is "open"; a rename to
// "ID.change" is what makes it count. An open entry that cannot be read becomes
// "ID.damaged". Ids sort in the order of the changes, and no entry depends on
// another, so any can be pruned. Whatever alters the folder needs the Lock.
package journal

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const (
	openName      = "open"
	openingName   = "opening"
	temporaryName = "rewrite"
	entrySuffix   = ".change"
	damagedSuffix = ".damaged"
)

// Journal is one vault's journal.
type Journal struct {
	dir    string
	limits Limits

	// The lock guards these.
	newest      newest
	usage       usage
	closedBytes int64 // of the open entry, without its spares
	hasSpares   bool
}

// New returns the journal of the vault at root. It makes no file until the first change.
func New(stateDir, root string, limits Limits) *Journal {
	return &Journal{dir: filepath.Join(stateDir, "journal", key(root)), limits: limits}
}

// key names a vault by its real path. Spellings that a file system might take
// for one folder must not get two locks.
func key(root string) string { return store.Hash([]byte(spelling(root)))[:24] }

// Folder returns where the entries are.
func (j *Journal) Folder() string { return j.dir }

// Load returns a closed change with its contents, or fs.ErrNotExist.
func (j *Journal) Load(id string) (*Entry, error) {
	if !validID(id) {
		return nil, fs.ErrNotExist
	}
	if _, err := os.Lstat(filepath.Join(j.dir, id+damagedSuffix)); err == nil {
		return nil, ErrDamaged
	}
	entry, err := readEntry(j.pathOf(id), true)
	if entry != nil {
		entry.ID = id
	}
	return entry, err
}

// Entries yields the closed changes, newest first, without their contents.
// One that cannot be read has a Problem.
func (j *Journal) Entries() (iter.Seq[*Entry], error) {
	names, err := j.names()
	return func(yield func(*Entry) bool) {
		for _, name := range slices.Backward(names) {
			if entry := j.header(name); entry != nil && !yield(entry) {
				return
			}
		}
	}, err
}

// header returns nil for an entry that has just been pruned.
func (j *Journal) header(name string) *Entry {
	entry, err := readEntry(filepath.Join(j.dir, name), false)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case strings.HasSuffix(name, damagedSuffix):
		err = fmt.Errorf("%w, and its change was interrupted and may be half made", ErrDamaged)
	}
	if err != nil {
		entry = &Entry{Problem: err, Time: timeOf(name)}
	}
	entry.ID = strings.TrimSuffix(name, filepath.Ext(name))
	return entry
}

// names lists the entries' files, oldest first.
func (j *Journal) names() ([]string, error) {
	files, err := os.ReadDir(j.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading the journal: %w", err)
	}
	var names []string
	for _, file := range files {
		if suffix := filepath.Ext(file.Name()); suffix == entrySuffix || suffix == damagedSuffix {
			names = append(names, file.Name())
		}
	}
	return names, nil
}

// rewrite puts entry under its closed name.
func (j *Journal) rewrite(entry *Entry) error {
	closed, _, err := entry.encode()
	if err != nil {
		return err
	}
	return j.put(j.pathOf(entry.ID), closed)
}

// put writes a file that only the user can read, whole or not at all. So an
// entry that cannot be read was damaged, and not just cut short by a crash.
func (j *Journal) put(path string, pieces [][]byte) error {
	temporary := filepath.Join(j.dir, temporaryName)
	return writeThen(temporary, pieces, func() error { return store.Rename(temporary, path) })
}

// writeThen writes and syncs a file for publish to rename, and removes it if either fails.
func writeThen(temporary string, pieces [][]byte, publish func() error) error {
	out, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|store.Unpolled, 0o600)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(out, int(min(sizeOf(pieces), 32<<10)))
	for _, piece := range pieces {
		_, _ = buffered.Write(piece) // Flush reports the first error
	}
	if err = errors.Join(buffered.Flush(), out.Sync(), out.Close()); err == nil {
		err = publish()
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}

func (j *Journal) pathOf(id string) string { return filepath.Join(j.dir, id+entrySuffix) }

// makePrivateFolder makes a folder, and any above it, that survive a power cut.
func makePrivateFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(dir)
	if parent != dir {
		if err := makePrivateFolder(parent); err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return store.SyncFolder(parent)
}
