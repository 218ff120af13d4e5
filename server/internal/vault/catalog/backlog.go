package catalog

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
)

const (
	// largeBytes is the size from which parsing one file would hold up every query noticeably.
	largeBytes = 4 << 20
	// patience is how long after a large file is met queries still wait for it.
	patience      = 200 * time.Millisecond
	stillIndexing = "large, and still being indexed"
)

// backlog is the large files that are being indexed aside, one at a time. Until
// then the index has each as skipped, so that answers warn of it.
type backlog struct {
	mu      sync.Mutex
	waiting map[string]index.File
	working index.File
	since   time.Time
	done    chan struct{} // nil while there is nothing to do
}

// putOff has files indexed in the background.
func (c *Catalog) putOff(files []index.File) {
	b := &c.backlog
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, file := range files {
		if file == b.working && file.Stamp != index.Unsure {
			continue
		}
		if b.done == nil {
			b.waiting, b.since, b.done = map[string]index.File{}, time.Now(), make(chan struct{})
			go c.workOff()
		}
		b.waiting[file.Path] = file
	}
}

func (c *Catalog) workOff() {
	for file, more := c.backlog.next(); more; file, more = c.backlog.next() {
		amendment := c.index.Amendment()
		// If the store fails, the file stays skipped and the next sweep brings it back.
		_ = c.read(context.Background(), c.reader.ReadAll, amendment, []index.File{file}, func(index.File) {})
		amendment.Commit()
	}
}

func (b *backlog) next() (file index.File, more bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.waiting) == 0 {
		close(b.done)
		b.working, b.done = index.File{}, nil
		return file, false
	}
	b.working = b.waiting[slices.Min(slices.Collect(maps.Keys(b.waiting)))]
	delete(b.waiting, b.working.Path)
	return b.working, true
}

func (b *backlog) waitBriefly(ctx context.Context) error {
	b.mu.Lock()
	done, left := b.done, patience-time.Since(b.since)
	b.mu.Unlock()
	if done != nil && left > 0 {
		select {
		case <-done:
		case <-time.After(left):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// CatchUp waits for the large files that Refresh does not. A change that must see every link calls it.
func (c *Catalog) CatchUp(ctx context.Context) error {
	c.backlog.mu.Lock()
	done := c.backlog.done
	c.backlog.mu.Unlock()
	if done == nil {
		return nil
	}
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
