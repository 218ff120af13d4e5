package catalog

import (
	"context"
	"fmt"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/cache"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Cache says where a vault's index is kept between processes.
type Cache struct {
	// Root holds the caches of all vaults. "" is none.
	Root string
	// Off keeps nothing there. A hard delete still erases what other servers have kept.
	Off bool
	// Supplied names the settings that decide which files are given text by Supply.
	Supplied string
}

// UseCache must come before any other use of the catalog. vaultFolder is the vault's real path.
func (c *Catalog) UseCache(where Cache, vaultFolder string) {
	if where.Root == "" {
		return
	}
	if c.caches = cache.ForVault(where.Root, vaultFolder); where.Off {
		return
	}
	_, remote := c.reader.(store.Remote) // which rounds times otherwise
	c.cache = c.caches.Open(fmt.Sprintf("%s %d %t %q", c.guard.VisibilityKey(), c.noteBytes, remote, where.Supplied))
	c.index = index.Open(c.cache, c.logger)
}

// CacheDir is the folder of this vault and these rules, where others may keep what
// is slow to derive, or "". Its siblings are those of the vault's other rules.
func (c *Catalog) CacheDir() string {
	if c.cache == nil {
		return ""
	}
	return c.cache.Dir()
}

// Caches is the folder of all this vault's caches, whether or not this catalog keeps one, or "".
func (c *Catalog) Caches() cache.Vault { return c.caches }

// Erase removes from all the vault's caches the text of files that have just been erased.
func (c *Catalog) Erase() error {
	if c.caches == "" {
		return nil
	}
	defer c.Distrust() // only what a later sweep has found may be saved again
	return c.caches.Erase()
}

// Close saves the index for the next process. The catalog is of no use afterwards.
func (c *Catalog) Close() {
	const worthWaiting = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), worthWaiting)
	defer cancel()
	// Without these sweeps the next start reads the vault again.
	if c.overtaken() {
		_ = c.Refresh(ctx, time.Time{})
	}
	if c.Filled() && c.index.SweepBeforeSaving() {
		_ = c.Refresh(ctx, time.Now())
	}
	c.closed.Store(true)
	c.index.Close()
}
