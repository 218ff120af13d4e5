package catalog

import (
	"context"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// worthGlancing is how many bytes a sweep must still have to read. With fewer it is about to end.
const worthGlancing = 8 << 20

// Glance returns a stand-in for the index if the first sweep has far to go, and otherwise nil.
// The sweep stands still meanwhile, so it allows one glance only. needed is as for Refresh.
func (c *Catalog) Glance(ctx context.Context, needed time.Time, sieve *terms.Sieve) (*index.Glance, *Folders) {
	lender, quick := c.reader.(store.Lender)
	if !quick || sieve == nil || c.Filled() || c.closed.Load() {
		return nil, nil
	}
	s := c.sweepFor(ctx, needed)
	if s == nil {
		return nil, nil
	}
	s.report(ctx)
	select {
	case <-s.listed:
	case <-s.done:
		return nil, nil
	case <-ctx.Done():
		return nil, nil
	}
	// Our writes are taken in only once the sweep has ended, so that is asked second.
	found, written := s.listing, c.hasWritten()
	if s.ended() || s.unreadBytes.Load() < worthGlancing || s.glanced.Swap(true) {
		return nil, nil
	}
	s.paused.Lock()
	defer s.paused.Unlock()
	if found.began.Before(needed) || written {
		found = &listing{began: time.Now()}
		var err error
		if found.files, found.folders, err = c.List(ctx); err != nil {
			return nil, nil
		}
	}
	glance := c.index.Glance(sieve, func(file index.File) (data []byte) {
		_ = c.reader.ReadAll(ctx, []string{file.Path}, c.noteBytes, func(_ int, read []byte, _ error) { data = read })
		return data
	})
	stale, gone := glance.Compare(found.files)
	unread, _ := c.triage(&glance.Batch, found, c.visible(found, stale), gone)
	if c.read(ctx, lender.LendAll, &glance.Batch, unread, func(index.File) {}) != nil {
		return nil, nil // the sweep meets the same failure, and reports it
	}
	glance.Commit()
	return glance, found.folders
}

// overtaken reports whether the first sweep still runs, though a search has been answered.
func (c *Catalog) overtaken() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.running != nil && c.running.glanced.Load()
}
