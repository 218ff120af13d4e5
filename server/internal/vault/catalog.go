package vault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const (
	// sweepInterval is how stale the index may be about changes made by others.
	sweepInterval    = time.Second
	progressInterval = 200 * time.Millisecond
	// unsure is a stamp that no file has, so that the next sweep reads the file again.
	unsure = -1
)

// catalog keeps the index in step with the store. It does nothing until asked.
type catalog struct {
	index     *index.Index
	reader    store.Store
	guard     *policy.Guard
	noteBytes int64
	logger    *slog.Logger

	mu      sync.Mutex
	running *sweep
	sweptAt time.Time // when the last whole sweep began
	folders atomic.Pointer[folders]
	// agreed is a listing that the index is known to match, or nil. A running sweep owns it.
	agreed []store.Entry

	// Our own writes wait here for the next query, so that no write waits for the index.
	writtenMu sync.Mutex
	written   map[string]*writtenFile // nil for a file that is gone
}

type folders struct{ all, unreadable []string }

type writtenFile struct {
	file index.File
	data []byte
	read bool
}

type sweep struct {
	done        chan struct{}
	err         error
	read, total atomic.Int64
}

func newCatalog(reader store.Store, guard *policy.Guard, noteBytes int64, logger *slog.Logger) *catalog {
	return &catalog{index: index.New(), reader: reader, guard: guard, noteBytes: noteBytes, logger: logger}
}

// filled reports whether a first sweep has finished.
func (c *catalog) filled() bool { return c.folders.Load() != nil }

// refresh returns once the index holds all our writes, and all others' up to needed.
func (c *catalog) refresh(ctx context.Context, needed time.Time) error {
	for {
		c.mu.Lock()
		if c.running == nil {
			c.takeInWritten()
			if !c.sweptAt.Before(needed) {
				c.mu.Unlock()
				return nil
			}
			c.running = &sweep{done: make(chan struct{})}
			// Others may come to wait for this sweep, so it outlives its first caller.
			go c.run(context.WithoutCancel(ctx), c.running)
		}
		running := c.running
		c.mu.Unlock()
		if !c.filled() {
			running.report(ctx)
		}
		if err := running.wait(ctx); err != nil {
			return explain(err, "")
		}
	}
}

func (s *sweep) wait(ctx context.Context) error {
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for {
		select {
		case <-s.done:
			return s.err
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
			s.report(ctx)
		}
	}
}

func (s *sweep) report(ctx context.Context) {
	report(ctx, "Indexing the vault", int(s.read.Load()), int(s.total.Load()))
}

func (c *catalog) run(ctx context.Context, s *sweep) {
	began := time.Now()
	s.err = c.sweep(ctx, s, began)
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.err == nil {
		c.sweptAt = began
	}
	c.running = nil
	close(s.done)
}

func (c *catalog) sweep(ctx context.Context, s *sweep, began time.Time) error {
	entries, err := c.reader.List(ctx)
	if err != nil {
		return err
	}
	if c.agreed != nil && slices.Equal(entries, c.agreed) {
		return nil
	}
	files, found := sortOut(entries)
	stale, gone := c.index.Compare(files)
	// What the index holds has passed the rules before, so only the rest is judged.
	stale = slices.DeleteFunc(stale, func(file index.File) bool { return !c.guard.Visible(file.Path) })
	c.agreed = nil
	if len(stale)+len(gone) == 0 {
		c.agreed = entries
	}
	for _, path := range gone {
		c.index.Remove(path)
	}
	var (
		unread []index.File
		paths  []string
	)
	// A file read in the same clock tick as its last change could change again unseen.
	// Through the app, the call that reads it comes later than that.
	_, throughApp := c.reader.(*app.Store)
	for _, file := range stale {
		if !throughApp && !(store.Entry{Modified: file.Modified, Stamp: file.Stamp}).Settled(began) {
			file.Stamp = unsure
		}
		switch {
		case !index.HasText(file.Path):
			c.index.Put(file, nil)
		case file.Size > c.noteBytes:
			c.index.Skip(file, skipReason(store.ErrTooLarge))
		case file.Modified == 0 && file.Size == 0:
			c.index.Skip(file, skipReason(store.ErrEvicted))
		default:
			unread, paths = append(unread, file), append(paths, file.Path)
		}
	}
	if len(paths) > 0 {
		s.total.Store(int64(len(paths)))
		err = c.reader.ReadAll(ctx, paths, c.noteBytes, func(i int, data []byte, err error) {
			c.put(unread[i], data, err)
			s.read.Add(1)
		})
	}
	if err == nil {
		c.folders.Store(found)
	}
	return err
}

// list returns the store's files and folders, hidden ones included.
func (c *catalog) list(ctx context.Context) ([]index.File, *folders, error) {
	entries, err := c.reader.List(ctx)
	if err != nil {
		return nil, nil, err
	}
	files, found := sortOut(entries)
	return files, found, nil
}

func sortOut(entries []store.Entry) ([]index.File, *folders) {
	files, found := make([]index.File, 0, len(entries)), new(folders)
	for _, entry := range entries {
		switch entry.Kind {
		case store.Folder:
			found.all = append(found.all, entry.Path)
		case store.Foreign:
			found.unreadable = append(found.unreadable, entry.Path)
		case store.Evicted:
			files = append(files, index.File{Path: entry.Path})
		default:
			files = append(files, index.File{Path: entry.Path, Size: entry.Size, Modified: entry.Modified, Created: entry.Created, Stamp: entry.Stamp})
		}
	}
	slices.Sort(found.all)
	return files, found
}

func (c *catalog) put(file index.File, data []byte, err error) {
	// This runs outside any call, where a panic over one odd file would end the server.
	defer func() {
		if cause := recover(); cause != nil {
			c.logger.Error("a file could not be indexed", "path", file.Path, "cause", fmt.Sprint(cause))
			c.index.Skip(file, "could not be parsed")
		}
	}()
	switch {
	case err == nil:
		c.index.Put(file, data)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, store.ErrChanged):
		c.index.Remove(file.Path)
	default:
		c.index.Skip(file, skipReason(err))
	}
}

func skipReason(err error) string {
	switch {
	case errors.Is(err, store.ErrTooLarge):
		return "larger than limits.noteBytes"
	case errors.Is(err, store.ErrEvicted):
		return "not downloaded from iCloud"
	}
	return bare(err).Error()
}
