// Package journal records each change before it is made, outside the vault, so
// that an interrupted one can be rolled back and a finished one undone.
//
// A vault's journal is a folder. The change in progress is "open"; a rename to
// "ID.change" is what makes it count. Whatever alters the folder needs the Lock.
package journal

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const (
	openName    = "open"
	rewriteName = "rewrite"
	entrySuffix = ".change"
)

// Journal is one vault's journal.
type Journal struct {
	dir    string
	limits Limits
	usage  usage
}

// New returns the journal of the vault at root. It makes no file until the first change.
func New(stateDir, root string, limits Limits) *Journal {
	return &Journal{dir: filepath.Join(stateDir, "journal", key(root)), limits: limits}
}

// key names a vault by its real path. Spellings that a file system might take
// for one folder must not get two locks.
func key(root string) string { return store.Hash([]byte(spelling(root)))[:24] }

// Begin gives entry its id and time and records it durably, as the open change.
func (j *Journal) Begin(lock *Held, entry *Entry) error {
	entry.Time = time.Now().UTC()
	entry.ID = strings.Replace(entry.Time.Format("20060102-150405.000000"), ".", "-", 1) + "-" + strings.ToLower(rand.Text()[:4])
	if err := makePrivateFolder(j.dir); err != nil {
		return err
	}
	if err := lock.pointTo(j.dir); err != nil {
		return err
	}
	if err := writeEntry(filepath.Join(j.dir, openName), entry); err != nil {
		return err
	}
	return store.SyncFolder(j.dir)
}

// Commit closes the open change as made.
func (j *Journal) Commit(entry *Entry) error {
	if entry.Permanent {
		return j.commitErasing(entry)
	}
	if err := os.Rename(filepath.Join(j.dir, openName), j.pathOf(entry.ID)); err != nil {
		return err
	}
	if err := store.SyncFolder(j.dir); err != nil {
		return errors.Join(err, os.Rename(j.pathOf(entry.ID), filepath.Join(j.dir, openName)))
	}
	j.pruneIfDue(entry)
	return nil
}

// Abandon closes the open change as rolled back. It is remembered only if
// entry.Kept names files, whose earlier bytes someone may still want.
func (j *Journal) Abandon(entry *Entry) error {
	if len(entry.Kept) > 0 {
		if err := j.rewrite(entry); err != nil {
			return err
		}
	}
	return j.removeOpen()
}

// Interrupted returns the change that a writer left open, if any, and the
// journal that holds it, which may lie in another process's state folder.
func (j *Journal) Interrupted(lock *Held) (*Journal, *Entry, error) {
	for _, holder := range j.holders(lock.lock) {
		entry, err := readEntry(filepath.Join(holder.dir, openName), true)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case errors.Is(err, errTorn): // cut short before the first write to the vault
		case err != nil:
			return nil, nil, err
		default:
			if _, err := os.Stat(holder.pathOf(entry.ID)); err != nil {
				return holder, entry, nil
			} // else it was closed, and only its removal is missing
		}
		if err := holder.removeOpen(); err != nil {
			return nil, nil, err
		}
	}
	return nil, nil, nil
}

// HasOpen reports, without taking the lock, whether a change is in progress or was interrupted.
func (j *Journal) HasOpen(lock *Lock) bool {
	return slices.ContainsFunc(j.holders(lock), func(holder *Journal) bool {
		_, err := os.Stat(filepath.Join(holder.dir, openName))
		return err == nil
	})
}

func (j *Journal) holders(lock *Lock) []*Journal {
	if last := lock.lastJournal(); last != "" && last != j.dir {
		return []*Journal{{dir: last}, j}
	}
	return []*Journal{j}
}

// Load returns a closed change with its contents, or fs.ErrNotExist.
func (j *Journal) Load(id string) (*Entry, error) {
	if !validID(id) {
		return nil, fs.ErrNotExist
	}
	return readEntry(j.pathOf(id), true)
}

// Entries yields the closed changes, newest first, without their contents.
// An entry that cannot be read is passed over.
func (j *Journal) Entries() (iter.Seq[*Entry], error) {
	files, err := j.closedFiles()
	return func(yield func(*Entry) bool) {
		for _, file := range slices.Backward(files) {
			if entry, err := readEntry(filepath.Join(j.dir, file.Name()), false); err == nil && !yield(entry) {
				return
			}
		}
	}, err
}

// closedFiles lists the entries' files, oldest first.
func (j *Journal) closedFiles() ([]fs.DirEntry, error) {
	files, err := os.ReadDir(j.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading the journal: %w", err)
	}
	return slices.DeleteFunc(files, func(file fs.DirEntry) bool { return !strings.HasSuffix(file.Name(), entrySuffix) }), nil
}

// rewrite puts entry under its closed name, whole or not at all.
func (j *Journal) rewrite(entry *Entry) error {
	temporary := filepath.Join(j.dir, rewriteName)
	if err := writeEntry(temporary, entry); err != nil {
		return err
	}
	return os.Rename(temporary, j.pathOf(entry.ID))
}

func (j *Journal) removeOpen() error {
	if err := os.Remove(filepath.Join(j.dir, openName)); err != nil {
		return err
	}
	return store.SyncFolder(j.dir)
}

func (j *Journal) pathOf(id string) string { return filepath.Join(j.dir, id+entrySuffix) }

func validID(id string) bool {
	return id != "" && len(id) <= 64 && strings.Trim(id, "-0123456789abcdefghijklmnopqrstuvwxyz") == ""
}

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
