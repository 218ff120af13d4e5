// Package catalog keeps an index in step with a store.
//
// Nothing polls and nothing watches. A query calls Refresh, which sweeps the
// store's sizes and times if the last sweep is too old, and reads what differs.
// Callers that arrive during a sweep share it. The server's own writes are
// recorded, and taken in at the next query, so that no write waits for the index.
// A very large file is indexed aside, so that no query waits long for it, and one
// search may overtake a long first sweep by a Glance.
package catalog

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/cache"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const (
	// SweepInterval is how stale the index may be about changes made by others.
	SweepInterval    = time.Second
	progressInterval = 200 * time.Millisecond
)

// Catalog is one vault's index and the state of its sweeps. It does nothing until asked.
type Catalog struct {
	index     *index.Index
	reader    store.Store
	guard     *policy.Guard
	noteBytes int64
	logger    *slog.Logger

	caches cache.Vault
	cache  *cache.Folder // nil keeps nothing on disk
	closed atomic.Bool

	mu      sync.Mutex
	running *sweep
	sweptAt time.Time // when the last whole sweep began
	folders atomic.Pointer[Folders]
	// agreed is a listing that the index is known to match, or nil. A running sweep owns it.
	agreed  []store.Entry
	backlog backlog

	// Our own writes wait here for the next query, so that no write waits for the index.
	writtenMu sync.Mutex
	written   map[string]*writtenFile // nil for a file that is gone
}

// Folders lists the vault's folders, hidden ones included. All is sorted.
type Folders struct {
	All, Unreadable []string
	Shadowed        []string        // the names that two files or folders have, in different Unicode forms
	evicted         map[string]bool // the files that are only in iCloud
}

// New returns an empty catalog of what guard shows.
func New(reader store.Store, guard *policy.Guard, noteBytes int64, logger *slog.Logger) *Catalog {
	return &Catalog{index: index.New(), reader: reader, guard: guard, noteBytes: noteBytes, logger: logger}
}

// Scope returns the part of the index that visible shows; nil is all of it.
func (c *Catalog) Scope(visible func(path string) bool) *index.Scope { return c.index.Scope(visible) }

// Folders returns the folders at the last sweep, which must have been made.
func (c *Catalog) Folders() *Folders { return c.folders.Load() }

// Filled reports whether a first sweep has finished.
func (c *Catalog) Filled() bool { return c.folders.Load() != nil }

// Refresh returns once the index holds all our writes, and all others' up to needed.
// A very large file may be listed as skipped for a while; see CatchUp.
func (c *Catalog) Refresh(ctx context.Context, needed time.Time) error {
	for {
		if c.closed.Load() {
			return context.Canceled
		}
		first := !c.Filled() // asked before the sweep begins, since a small one may end at once
		running := c.sweepFor(ctx, needed)
		if running == nil {
			return c.backlog.waitBriefly(ctx)
		}
		if first {
			running.report(ctx)
		}
		if err := running.wait(ctx); err != nil {
			return err
		}
	}
}

// sweepFor returns the sweep to wait for, which it starts if need be, or nil if the index is fresh enough.
func (c *Catalog) sweepFor(ctx context.Context, needed time.Time) *sweep {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running != nil {
		return c.running
	}
	if c.index.NeedsSweep() {
		c.sweptAt, c.agreed = time.Time{}, nil
	}
	c.takeInWritten()
	if c.sweptAt.Before(needed) {
		c.running = &sweep{done: make(chan struct{}), listed: make(chan struct{})}
		// Others may come to wait for this sweep, so it outlives its first caller.
		go c.run(context.WithoutCancel(ctx), c.running)
	}
	return c.running
}

// Supply gives a file that has no text of its own, such as a PDF, one to search.
// It does nothing unless the index still has exactly that file.
func (c *Catalog) Supply(file index.File, text string) { c.index.Supply(file, text) }

// List returns the store's files and folders, hidden ones included.
func (c *Catalog) List(ctx context.Context) ([]index.File, *Folders, error) {
	entries, err := c.reader.List(ctx)
	if err != nil {
		return nil, nil, err
	}
	files, found := sortOut(entries)
	return files, found, nil
}
