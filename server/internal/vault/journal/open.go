package journal

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/diff"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Begin gives entry its id and time and records it durably, as the open change.
func (j *Journal) Begin(lock *Held, entry *Entry) (err error) {
	if err := makePrivateFolder(j.dir); err != nil {
		return err
	}
	entry.Time = time.Now().UTC()
	if entry.ID, err = j.nextID(entry.Time); err != nil {
		return err
	}
	if err := lock.pointTo(j.dir); err != nil {
		return err
	}
	// The folder is synced before the rename, when the file's own sync has left
	// it nothing to write. After a power cut the entry may so have either name.
	return j.record(entry, func(pieces [][]byte) error {
		return writeThen(j.openingPath(), pieces, func() error {
			if err := store.SyncFolder(j.dir); err != nil {
				return err
			}
			return store.Rename(j.openingPath(), j.openPath())
		})
	})
}

// Amend records entry durably in place of the open change.
func (j *Journal) Amend(entry *Entry) error {
	return j.record(entry, func(pieces [][]byte) error {
		if err := j.put(j.openPath(), pieces); err != nil {
			return err
		}
		return store.SyncFolder(j.dir)
	})
}

func (j *Journal) record(entry *Entry, write func(pieces [][]byte) error) error {
	closed, spares, err := entry.encode()
	if err != nil {
		return err
	}
	j.closedBytes, j.hasSpares = sizeOf(closed), len(spares) > 0
	return write(slices.Concat(closed, spares))
}

// SetResult records the bytes that the change leaves in the file, which must hash to After.
func (f *File) SetResult(data []byte) {
	if f.Patch = nil; format.HasText(f.To) && !InTrash(f.To) && f.Before != f.After && (f.HasImage || f.From == "") {
		f.Patch = diff.Between(f.Image, data)
	}
}

// Commit closes the open change as made.
func (j *Journal) Commit(entry *Entry) error {
	if entry.Permanent {
		return j.commitErasing(entry)
	}
	if err := store.Rename(j.openPath(), j.pathOf(entry.ID)); err != nil {
		return err
	}
	if err := store.SyncFolder(j.dir); err != nil {
		return errors.Join(err, store.Rename(j.pathOf(entry.ID), j.openPath()))
	}
	if j.hasSpares {
		_ = os.Truncate(j.pathOf(entry.ID), j.closedBytes) // spares that stay only take room
	}
	j.pruneIfDue(entry.ID)
	j.noteNewest(entry.ID)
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

// SetAside keeps an open entry that cannot be acted on, under a new id, and lets writing go on.
func (j *Journal) SetAside() (id string, err error) {
	if id, err = j.nextID(time.Now()); err != nil {
		return "", err
	}
	if err := store.Rename(j.openPath(), filepath.Join(j.dir, id+damagedSuffix)); err != nil {
		return "", err
	}
	return id, store.SyncFolder(j.dir)
}

// Interrupted returns the change that a writer left open, if any, and the
// journal that holds it, which may lie in another process's state folder. With
// ErrDamaged it returns that journal, and the entry's header if that is intact.
func (j *Journal) Interrupted(lock *Held) (*Journal, *Entry, error) {
	for _, holder := range j.holders(lock.lock) {
		entry, err := holder.readOpen()
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return holder, entry, err
		}
		if _, err := os.Stat(holder.pathOf(entry.ID)); err != nil {
			return holder, entry, nil
		}
		// It was closed, and only its removal is missing.
		if err := holder.removeOpen(); err != nil {
			return nil, nil, err
		}
	}
	return nil, nil, nil
}

// readOpen reads the open entry, first finishing its rename if a crash came between.
func (j *Journal) readOpen() (*Entry, error) {
	entry, err := readEntry(j.openPath(), true)
	if !errors.Is(err, fs.ErrNotExist) {
		return entry, err
	}
	switch entry, err = readEntry(j.openingPath(), true); {
	case errors.Is(err, ErrDamaged): // cut short, so its change never began
		return nil, cmp.Or(os.Remove(j.openingPath()), fs.ErrNotExist)
	case err != nil:
		return nil, err
	}
	return entry, store.Rename(j.openingPath(), j.openPath())
}

// HasOpen reports, without taking the lock, whether a change is in progress or was interrupted.
func (j *Journal) HasOpen(lock *Lock) bool {
	return slices.ContainsFunc(j.holders(lock), func(holder *Journal) bool {
		_, openingErr := os.Stat(holder.openingPath())
		_, err := os.Stat(holder.openPath())
		return err == nil || openingErr == nil
	})
}

func (j *Journal) holders(lock *Lock) []*Journal {
	if last := lock.lastJournal(); last != "" && last != j.dir {
		return []*Journal{{dir: last}, j}
	}
	return []*Journal{j}
}

func (j *Journal) removeOpen() error {
	if err := os.Remove(j.openPath()); err != nil {
		return err
	}
	return store.SyncFolder(j.dir)
}

func (j *Journal) openPath() string { return filepath.Join(j.dir, openName) }

func (j *Journal) openingPath() string { return filepath.Join(j.dir, openingName) }
