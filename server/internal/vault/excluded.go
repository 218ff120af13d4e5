package vault

import (
	"context"
	"sync"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// excludedFiles remembers the one setting that every search needs, and that
// costs more to read than a search does.
type excludedFiles struct {
	mu      sync.Mutex
	filters []string
	readAt  time.Time
	stamp   int64 // of app.json, where the reader is remote
}

// ExcludedFiles returns the vault's userIgnoreFilters, which the caller must not change.
func (v *View) ExcludedFiles(ctx context.Context) ([]string, error) {
	known := &v.vault.excluded
	known.mu.Lock()
	filters, readAt, stamp := known.filters, known.readAt, known.stamp
	known.mu.Unlock()
	fresh := time.Since(readAt) < catalog.SweepInterval
	if remote, ok := v.vault.routes.Reader.(store.Remote); ok {
		// The sweep that a search needs anyway says whether another CLI call is worth making.
		if err := v.refresh(ctx, catalog.SweepInterval); err != nil {
			return nil, err
		}
		latest := remote.AppSettingsTime()
		fresh, stamp = latest == stamp, latest
	}
	if fresh {
		return filters, nil
	}
	settings, err := v.App(ctx)
	if err != nil {
		return nil, err
	}
	known.mu.Lock()
	defer known.mu.Unlock()
	known.filters, known.readAt, known.stamp = settings.UserIgnoreFilters, time.Now(), stamp
	return known.filters, nil
}
