package journal

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Lock orders the writers of one set of files, within this process and across
// processes. The system releases it when a process dies.
//
// It has two parts. A file in the user's lock folder queues that user's servers
// fairly, and is all that the first release takes. The vault's own folder, with
// a shared lock on each above it, keeps out servers with another home folder and
// those of a vault inside this one or around it.
type Lock struct {
	root, base string
	folders    []string // the one to hold alone, then those above it
	// outerFiles are the lock files of those above it, which a server of the first release may be serving.
	outerFiles []string
	turn       chan struct{} // this process's writers queue here

	busySince, freedAt time.Time // guarded by turn
}

// Held is a Lock that has been taken.
type Held struct {
	lock      *Lock
	files     []*flock.Flock
	hasFolder bool // the vault's own, and so no server of a vault inside it holds a file
	released  sync.Once
}

// The system keeps no queue for a lock, so a process that writes without rest
// pauses now and then for those who wait on a folder.
const (
	busyTime  = 250 * time.Millisecond
	pauseTime = 2 * time.Millisecond
)

// NewLock returns the lock of the vault at root. Every process of a user must
// give the same dir, whatever its state folder is.
func NewLock(dir, root string, reach store.Reach) *Lock {
	l := &Lock{root: root, base: filepath.Join(dir, key(root)), turn: make(chan struct{}, 1)}
	if reach == store.Nowhere {
		return l
	}
	if reach == store.Inside { // otherwise the folder above stands in, which every other writer takes too
		l.folders = []string{root}
	}
	for folder := root; folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		l.folders, l.outerFiles = append(l.folders, folder), append(l.outerFiles, lockFile(dir, folder))
	}
	return l
}

// Acquire waits for the lock until ctx ends.
func (l *Lock) Acquire(ctx context.Context) (*Held, error) {
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	held := &Held{lock: l}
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

// wait takes the locks. Every process takes the folders from the vault upwards,
// and only then any file, so none can wait in a circle.
func (h *Held) wait() error {
	h.lock.pauseIfBusy()
	if err := makePrivateFolder(filepath.Dir(h.lock.base)); err != nil {
		return err
	}
	// Only the next in line holds the queue. Without it a busy process could retake the lock for ever.
	queue, file := fileLock(h.lock.base+".queue", os.O_CREATE), fileLock(h.lock.base+".lock", os.O_CREATE)
	if err := queue.Lock(); err != nil {
		return err
	}
	h.lockFolders()
	h.files = append(h.files, file)
	if err := errors.Join(file.Lock(), queue.Unlock()); err != nil || !h.hasFolder {
		return err
	}
	for _, outer := range h.lock.outerFiles {
		if lock := fileLock(outer, 0); lock.RLock() == nil { // most are not there
			h.files = append(h.files, lock)
		}
	}
	return nil
}

func (h *Held) lockFolders() {
	var own fs.FileInfo
	for i, folder := range h.lock.folders {
		lock := folderLock(folder)
		take := lock.RLock
		if info, err := os.Stat(folder); i == 0 {
			own, take = info, lock.Lock
		} else if err != nil || own != nil && os.SameFile(info, own) { // a bind mount would wait for itself
			continue
		}
		// A folder that cannot be opened or locked, as on some network disks, must not stop all writing.
		if take() == nil {
			h.files, h.hasFolder = append(h.files, lock), h.hasFolder || i == 0
		}
	}
}

// KeepOutInner takes the lock file of any vault inside this one that holds one
// of paths. The first release takes nothing else, so only that keeps it out.
func (h *Held) KeepOutInner(ctx context.Context, paths []string, timeout time.Duration) error {
	tried := map[string]bool{"": true}
	for _, path := range paths {
		for folder := text.FolderOf(path); h.hasFolder && !tried[folder]; folder = text.FolderOf(folder) {
			tried[folder] = true
			name := lockFile(filepath.Dir(h.lock.base), filepath.Join(h.lock.root, folder))
			if _, err := os.Stat(name); err != nil {
				continue
			}
			waiting, cancel := context.WithTimeout(ctx, timeout)
			lock := fileLock(name, 0)
			_, err := lock.TryRLockContext(waiting, pauseTime)
			cancel()
			if errors.Is(err, context.DeadlineExceeded) {
				return err
			}
			h.files = append(h.files, lock)
		}
	}
	return nil
}

func lockFile(dir, root string) string { return filepath.Join(dir, key(root)+".lock") }

func fileLock(name string, flag int) *flock.Flock {
	return flock.New(name, flock.SetFlag(os.O_RDONLY|store.Unpolled|flag))
}

func (l *Lock) pauseIfBusy() {
	if time.Since(l.freedAt) < pauseTime {
		if time.Since(l.busySince) < busyTime {
			return
		}
		time.Sleep(pauseTime)
	}
	l.busySince = time.Now()
}

// folderLock returns a lock on a folder. Windows has none, so a file that every user can reach stands in.
func folderLock(folder string) *flock.Flock {
	if runtime.GOOS != "windows" {
		return fileLock(folder, 0)
	}
	shared := filepath.Join(cmp.Or(os.Getenv("ProgramData"), `C:\ProgramData`), "obsidian-cli-mcp", "locks")
	_ = os.MkdirAll(shared, 0o777) // if that fails, so does the lock
	return fileLock(lockFile(shared, folder), os.O_CREATE)
}

// Release lets the next writer in. Only the first call counts.
func (h *Held) Release() {
	h.released.Do(func() {
		for _, file := range slices.Backward(h.files) {
			_ = file.Unlock() // closing the file unlocks it in any case
		}
		h.lock.freedAt = time.Now()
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
