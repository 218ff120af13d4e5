package review

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const lockRetry = 2 * time.Millisecond

// folder holds one vault's items. A file is replaced whole, so reading needs no lock.
type folder struct{ stateDir, dir string }

func (f folder) lockPath() string      { return filepath.Join(f.dir, "lock") }
func (f folder) temporaryPath() string { return filepath.Join(f.dir, "writing") }

func (f folder) callerDir(caller Caller) string {
	if caller.Transport == "command" { // `call` is the same user as a desktop client
		caller.Transport = "stdio"
	}
	return filepath.Join(f.dir, store.Hash([]byte(caller.Transport + " " + caller.Name))[:24])
}

// lock waits for the right to change the folder, and settles an interrupted approval.
func (f folder) lock(ctx context.Context) (unlock func(), err error) {
	if err := journal.MakePrivateFolder(f.dir); err != nil {
		return nil, err
	}
	file := flock.New(f.lockPath())
	if _, err := file.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	unlock = func() { _ = file.Unlock() } // closing the file unlocks it in any case
	if err := f.settle(); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// list returns the items in a caller's folder, tidied unless someone is at work there.
func (f folder) list(dir string) ([]*Item, error) {
	file := flock.New(f.lockPath())
	if free, _ := file.TryLock(); !free { // there may be no folder yet
		items, _, err := readAll(dir)
		return items, err
	}
	defer func() { _ = file.Unlock() }()
	if err := f.settle(); err != nil {
		return nil, err
	}
	return f.tidy(dir)
}

// tidy holds a caller's items to the limits of age, and returns those that are left.
func (f folder) tidy(dir string) ([]*Item, error) {
	items, damaged, err := readAll(dir)
	for _, path := range damaged { // it can never be approved, and no hard delete could find its text
		err = errors.Join(err, os.Remove(path))
	}
	var kept []*Item
	decided := 0
	for _, item := range slices.Backward(items) {
		age := time.Since(item.Time)
		if item.State == Pending && age > maxDays*day {
			item.Reason = fmt.Sprintf("it waited for over %d days", maxDays)
			err = errors.Join(err, f.close(item, Stale))
		}
		if item.State != Pending {
			if decided++; decided > maxDecided || age > maxDecidedDays*day {
				err = errors.Join(err, os.Remove(item.path))
				continue
			}
		}
		kept = append(kept, item)
	}
	slices.Reverse(kept)
	return kept, err
}

// readAll reads the items in dir, oldest first. One of a newer format is passed over.
func readAll(dir string) (items []*Item, damaged []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), itemSuffix) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		item, err := read(path, nil)
		_, unreadable := errors.AsType[*fs.PathError](err)
		switch {
		case err == nil:
			items = append(items, item)
		case errors.Is(err, errDamaged):
			damaged = append(damaged, path)
		case unreadable && !errors.Is(err, fs.ErrNotExist):
			return nil, nil, err
		}
	}
	slices.SortFunc(items, oldestFirst)
	return items, damaged, nil
}

// close gives an item its last state, and drops its proposal.
func (f folder) close(item *Item, state string) error {
	closed := *item
	closed.State = state
	data, err := encode(&closed, nil)
	if err == nil {
		err = f.write(item.path, data)
	}
	if err == nil {
		*item = closed
	}
	return err
}

// write puts data at path durably, whole or not at all, for the user alone. It needs the lock.
func (f folder) write(path string, data []byte) (err error) {
	if err := journal.MakePrivateFolder(filepath.Dir(path)); err != nil {
		return err
	}
	file, err := os.OpenFile(f.temporaryPath(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = store.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return err
	}
	return store.SyncFolder(filepath.Dir(path))
}
