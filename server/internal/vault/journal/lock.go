package journal

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/gofrs/flock"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Lock orders one vault's writers, within this process and across processes.
// The system releases it when a process dies.
type Lock struct {
	base string
	turn chan struct{} // this process's writers queue here
}

// Held is a Lock that has been taken.
type Held struct {
	lock     *Lock
	file     *flock.Flock
	released sync.Once
}

// NewLock returns the lock of the vault at root. Every process of a user must
// give the same dir, whatever its state folder is.
func NewLock(dir, root string) *Lock {
	return &Lock{base: filepath.Join(dir, key(root)), turn: make(chan struct{}, 1)}
}

// Acquire waits for the lock until ctx ends.
func (l *Lock) Acquire(ctx context.Context) (*Held, error) {
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	held := &Held{lock: l, file: flock.New(l.base + ".lock")}
	locked := make(chan error, 1)
	go func() { locked <- held.wait() }()
	select {
	case err := <-locked:
		if err != nil {
			held.Release()
			return nil, err
		}
		return held, nil
	case <-ctx.Done():
		go func() { // a wait for a file lock cannot be interrupted
			<-locked
			held.Release()
		}()
		return nil, ctx.Err()
	}
}

// wait takes the file lock by way of a second one that only the next in line
// holds. Without it a busy process could retake the lock for ever.
func (h *Held) wait() error {
	if err := makePrivateFolder(filepath.Dir(h.lock.base)); err != nil {
		return err
	}
	queue := flock.New(h.lock.base + ".queue")
	if err := queue.Lock(); err != nil {
		return err
	}
	return errors.Join(h.file.Lock(), queue.Unlock())
}

// Release lets the next writer in. Only the first call counts.
func (h *Held) Release() {
	h.released.Do(func() {
		_ = h.file.Unlock() // closing the file unlocks it in any case
		<-h.lock.turn
	})
}

// lastJournal returns the journal folder of the last writer, where an open change would be.
func (l *Lock) lastJournal() string {
	dir, _ := os.ReadFile(l.base + ".journal") // missing until the first write
	return string(dir)
}

func (h *Held) pointTo(journalDir string) error {
	if h.lock.lastJournal() == journalDir {
		return nil
	}
	file, err := os.OpenFile(h.lock.base+".journal", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(journalDir)
	return errors.Join(err, file.Sync(), file.Close(), store.SyncFolder(filepath.Dir(h.lock.base)))
}

// spelling folds a root on the systems whose file names usually ignore case.
func spelling(root string) string {
	if runtime.GOOS == "linux" {
		return root
	}
	return text.Fold(root)
}
