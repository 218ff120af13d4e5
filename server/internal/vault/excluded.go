package vault

import (
	"context"
	"sync"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app"
)

// appSettingsInterval stands in for sweepInterval where each read is a CLI call.
const appSettingsInterval = 30 * time.Second

// excludedFiles remembers the one setting that every search needs, and that
// costs more to read than a search does.
type excludedFiles struct {
	mu      sync.Mutex
	filters []string
	readAt  time.Time
}

// ExcludedFiles returns the vault's userIgnoreFilters, which the caller must not change.
func (v *View) ExcludedFiles(ctx context.Context) ([]string, error) {
	maxAge := sweepInterval
	if _, throughApp := v.vault.routes.reader.(*app.Store); throughApp {
		maxAge = appSettingsInterval
	}
	known := &v.vault.excluded
	known.mu.Lock()
	filters, age := known.filters, time.Since(known.readAt)
	known.mu.Unlock()
	if age < maxAge {
		return filters, nil
	}
	settings, err := v.App(ctx)
	if err != nil {
		return nil, err
	}
	known.mu.Lock()
	defer known.mu.Unlock()
	known.filters, known.readAt = settings.UserIgnoreFilters, time.Now()
	return known.filters, nil
}
