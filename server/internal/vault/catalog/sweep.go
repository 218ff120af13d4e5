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
	// The call that reads it from a remote store comes later than that.
	_, remote := c.reader.(store.Remote)
	for _, file := range stale {
		if !remote && !(store.Entry{Modified: file.Modified, Stamp: file.Stamp}).Settled(began) {
			file.Stamp = unsure
		}
		switch {
		case !format.HasText(file.Path):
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

func sortOut(entries []store.Entry) ([]index.File, *Folders) {
	files, found := make([]index.File, 0, len(entries)), new(Folders)
	for _, entry := range entries {
		switch entry.Kind {
		case store.Folder:
			found.All = append(found.All, entry.Path)
		case store.Foreign:
			found.Unreadable = append(found.Unreadable, entry.Path)
		case store.Evicted:
			files = append(files, index.File{Path: entry.Path})
		default:
			files = append(files, index.File{Path: entry.Path, Size: entry.Size, Modified: entry.Modified, Created: entry.Created, Stamp: entry.Stamp})
		}
	}
	slices.Sort(found.All)
	return files, found
}

func (c *Catalog) put(file index.File, data []byte, err error) {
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
	return fault.Bare(err).Error()
}
