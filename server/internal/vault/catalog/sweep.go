package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync/atomic"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/progress"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// sweep is one comparison of the store with the index, which any number of callers may wait for.
type sweep struct {
	done        chan struct{}
	err         error
	read, total atomic.Int64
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
	progress.Report(ctx, "Indexing the vault", int(s.read.Load()), int(s.total.Load()))
}

func (c *Catalog) run(ctx context.Context, s *sweep) {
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

func (c *Catalog) sweep(ctx context.Context, s *sweep, began time.Time) error {
	comparison := c.index.BeginSweep()
	entries, err := c.reader.List(ctx)
	if err != nil {
		return err
	}
	if c.agreed != nil && slices.Equal(entries, c.agreed) {
		comparison.Finish()
		return nil
	}
	files, found := sortOut(entries)
	stale, gone := comparison.Compare(files)
	// What the index holds has passed the rules before, so only the rest is judged.
	stale = slices.DeleteFunc(stale, func(file index.File) bool { return !c.guard.Visible(file.Path) })
	c.agreed = nil
	if len(stale)+len(gone) == 0 {
		c.agreed = entries
	}
	batch := c.index.Batch()
	for _, path := range gone {
		batch.Remove(path)
	}
	var (
		unread, large []index.File
		bytes         int64
	)
	// A file read in the same clock tick as its last change could change again unseen.
	// The call that reads it from a remote store comes later than that.
	_, remote := c.reader.(store.Remote)
	for _, file := range stale {
		if !remote && !(store.Entry{Modified: file.Modified, Stamp: file.Stamp}).Settled(began) {
			file.Stamp = index.Unsure
		}
		switch {
		case !format.HasText(file.Path):
			batch.Put(file, nil)
		case file.Size > c.noteBytes:
			batch.Skip(file, skipReason(store.ErrTooLarge))
		case found.evicted[file.Path]:
			batch.Skip(file, skipReason(store.ErrEvicted))
		case file.Size >= largeBytes && c.Filled():
			batch.Skip(file, stillIndexing)
			large = append(large, file)
		default:
			unread, bytes = append(unread, file), bytes+file.Size
		}
	}
	batch.Expect(bytes)
	s.total.Store(int64(len(unread)))
	err = c.read(ctx, batch, unread, func() { s.read.Add(1) })
	batch.Commit()
	c.putOff(large)
	if err == nil {
		comparison.Finish()
		c.folders.Store(found)
	}
	return err
}

// read puts files in a batch, as the store has them now.
func (c *Catalog) read(ctx context.Context, batch *index.Batch, files []index.File, afterEach func()) error {
	if len(files) == 0 {
		return nil
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return c.reader.ReadAll(ctx, paths, c.noteBytes, func(i int, data []byte, err error) {
		c.put(batch, files[i], data, err)
		afterEach()
	})
}

func sortOut(entries []store.Entry) ([]index.File, *Folders) {
	files, found := make([]index.File, 0, len(entries)), &Folders{evicted: map[string]bool{}}
	for _, entry := range entries {
		switch entry.Kind {
		case store.Folder:
			found.All = append(found.All, entry.Path)
		case store.Foreign:
			found.Unreadable = append(found.Unreadable, entry.Path)
		case store.Shadowed:
			found.Shadowed = append(found.Shadowed, entry.Path)
		case store.Evicted:
			files = append(files, index.File{Path: entry.Path})
			found.evicted[entry.Path] = true
		case store.File:
			files = append(files, index.File{Path: entry.Path, Size: entry.Size, Modified: entry.Modified, Created: entry.Created, Stamp: entry.Stamp})
		}
	}
	slices.Sort(found.All)
	return files, found
}

func (c *Catalog) put(batch *index.Batch, file index.File, data []byte, err error) {
	// This runs outside any call, where a panic over one odd file would end the server.
	defer func() {
		if cause := recover(); cause != nil {
			c.logger.Error("a file could not be indexed", "path", file.Path, "cause", fmt.Sprint(cause))
			batch.Skip(file, "could not be parsed")
		}
	}()
	switch {
	case err == nil:
		batch.Put(file, data)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, store.ErrChanged):
		batch.Remove(file.Path)
	case errors.Is(err, store.ErrInUse):
		file.Stamp = index.Unsure // so the next sweep tries again
		fallthrough
	default:
		batch.Skip(file, skipReason(err))
	}
}

func skipReason(err error) string {
	switch {
	case errors.Is(err, store.ErrTooLarge):
		return "larger than limits.noteBytes"
	case errors.Is(err, store.ErrEvicted):
		return "not downloaded from iCloud or OneDrive"
	}
	return fault.Bare(err).Error()
}
