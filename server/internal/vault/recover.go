package vault

import (
	"context"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// A lock held for longer than this at start belongs to a live writer, whose change is no crash.
const startLockTimeout = 2 * time.Second

// recoverAtStart only logs a failure: reads can go on, and the next write tries again.
func (v *Vault) recoverAtStart(ctx context.Context) {
	if err := v.Recover(ctx); err != nil {
		v.options.Logger.Warn("an interrupted change could not be rolled back yet", "error", err)
	}
}

// Recover rolls back any interrupted change, or says why that must wait.
func (v *Vault) Recover(ctx context.Context) error {
	if !v.journal.HasOpen(v.lock) {
		return nil
	}
	held, err := v.keeper.Acquire(ctx, startLockTimeout)
	if err != nil {
		return nil
	}
	defer held.Release()
	if v.options.ReadOnly && v.journal.HasOpen(v.lock) {
		return fault.Denied.Errorf("these settings allow no writing; start a server that may write")
	}
	writer, err := v.writer(ctx)
	if err == nil {
		_, err = v.keeper.Recover(context.WithoutCancel(ctx), held, writer)
	}
	return store.Explain(err, "")
}

// JournalFolder returns where the vault's journal is.
func (v *Vault) JournalFolder() string { return v.journal.Folder() }
