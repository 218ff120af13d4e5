package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/parallel"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/progress"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// sweep is one comparison of the store with the index, which any number of callers may wait for.
type sweep struct {
	done        chan struct{}
	err         error
	read, total atomic.Int64

	// For a Glance. listed is closed once listing and unreadBytes are set.
	listed      chan struct{}
	listing     *listing
	unreadBytes atomic.Int64
	glanced     atomic.Bool
	paused      sync.RWMutex
}

// listing is what the store held at a moment after began.
type listing struct {
	began   time.Time
	files   []index.File
	folders *Folders
	hidden  map[string]bool // the files that the rules hide; nil until they have been asked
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

func (s *sweep) ended() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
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
	if c.agreed != nil && sameListing(entries, c.agreed) {
		c.agreed = entries
		comparison.Finish()
		return nil
	}
	found := &listing{began: began}
	found.files, found.folders = sortOut(entries)
	stale, gone := comparison.Compare(found.files)
	stale = c.visible(found, stale)
	c.agreed = nil
	if len(stale)+len(gone) == 0 {
		c.agreed = entries
	}
	batch := c.index.Batch()
	unread, large := c.triage(batch, found, stale, gone)
	s.total.Store(int64(len(unread)))
	s.unreadBytes.Store(bytesIn(unread))
	s.listing = found
	close(s.listed)
	err = c.read(ctx, c.reader.ReadAll, batch, unread, func(file index.File) {
		s.paused.RLock()
		defer s.paused.RUnlock()
		s.read.Add(1)
		s.unreadBytes.Add(-file.Size)
	})
	batch.Commit()
	c.putOff(large)
	if err == nil {
		comparison.Finish()
		c.folders.Store(found.folders)
	}
	return err
}

// sameListing is quick where a store has given the very same list again.
func sameListing(a, b []store.Entry) bool {
	return len(a) == len(b) && len(a) > 0 && &a[0] == &b[0] || slices.Equal(a, b)
}

// visible drops the files that the rules hide. What the index holds has passed them before.
func (c *Catalog) visible(found *listing, stale []index.File) []index.File {
	if found.hidden == nil {
		found.hidden = map[string]bool{}
		hidden := make([]bool, len(stale))
		_ = parallel.For(context.Background(), len(stale), func(i int) { hidden[i] = !c.guard.Visible(stale[i].Path) })
		for i, file := range stale {
			if hidden[i] {
				found.hidden[file.Path] = true
			}
		}
	}
	return slices.DeleteFunc(stale, func(file index.File) bool { return found.hidden[file.Path] })
}

// triage puts in a batch what needs no reading. It returns the files to read now, and those to put off.
func (c *Catalog) triage(batch *index.Batch, found *listing, stale []index.File, gone []string) (unread, large []index.File) {
	for _, path := range gone {
		batch.Remove(path)
	}
	// A file read in the same clock tick as its last change could change again unseen.
	// The call that reads it from a remote store comes later than that.
	_, remote := c.reader.(store.Remote)
	unread = stale[:0]
	for _, file := range stale {
		if !remote && !(store.Entry{Modified: file.Modified, Stamp: file.Stamp}).Settled(found.began) {
			file.Stamp = index.Unsure
		}
		switch {
		case !format.HasText(file.Path):
			batch.Put(file, nil)
		case file.Size > c.noteBytes:
			batch.Skip(file, skipReason(store.ErrTooLarge))
		case found.folders.evicted[file.Path]:
			batch.Skip(file, skipReason(store.ErrEvicted))
		case file.Size >= largeBytes && c.Filled():
			batch.Skip(file, stillIndexing)
			large = append(large, file)
		default:
			unread = append(unread, file)
		}
	}
	batch.Expect(bytesIn(unread))
	return unread, large
}

func bytesIn(files []index.File) (bytes int64) {
	for _, file := range files {
		bytes += file.Size
	}
	return bytes
}

// reader is Store.ReadAll, or Lender.LendAll.
type reader func(ctx context.Context, paths []string, maxBytes int64, each func(i int, data []byte, err error)) error

// read puts files in a batch, as the store has them now.
func (c *Catalog) read(ctx context.Context, readAll reader, batch *index.Batch, files []index.File, afterEach func(index.File)) error {
	if len(files) == 0 {
		return nil
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return readAll(ctx, paths, c.noteBytes, func(i int, data []byte, err error) {
		c.put(batch, files[i], data, err)
		afterEach(files[i])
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
