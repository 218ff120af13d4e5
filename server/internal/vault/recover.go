package vault

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/route"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// A lock held for longer than this at start belongs to a live writer, whose change is no crash.
const startLockTimeout = 2 * time.Second

// recoverAtStart only logs a failure: reads can go on, and the next write tries again.
func (v *Vault) recoverAtStart(ctx context.Context) {
	if !v.journal.HasOpen(v.lock) {
		return
	}
	held, err := v.acquire(ctx, startLockTimeout)
	if err != nil {
		return
	}
	defer held.Release()
	writer, err := v.writer(ctx)
	if err == nil {
		err = v.recover(context.WithoutCancel(ctx), held, writer)
	}
	if err != nil {
		v.options.Logger.Warn("an interrupted change could not be rolled back yet", "error", err)
	}
}

// recover rolls back every change that a writer left open.
func (v *Vault) recover(ctx context.Context, held *journal.Held, writer *route.Writer) error {
	for {
		holder, entry, err := v.journal.Interrupted(held)
		if entry == nil {
			return err
		}
		var paths []string
		for _, file := range entry.Files {
			paths = append(paths, cmp.Or(file.From, file.To), cmp.Or(file.To, file.From))
		}
		if err := writer.Settle(ctx, paths); err != nil {
			return err
		}
		if err := v.rollBack(ctx, writer, entry); err != nil {
			return err
		}
		if err := holder.Abandon(entry); err != nil {
			return err
		}
		v.options.Logger.Warn("rolled back an interrupted change", "change", entry.ID, "tool", entry.Tool, "kept", entry.Kept)
	}
}

// rollBack restores entry's files, and sets entry.Kept to those that are no longer ours to restore.
func (v *Vault) rollBack(ctx context.Context, writer *route.Writer, entry *journal.Entry) error {
	defer v.catalog.Distrust()
	reversal, err := v.reverse(ctx, entry)
	if err != nil {
		return err
	}
	_, steps, err := order(reversal.changes, reversal.folders)
	if err != nil {
		return err
	}
	kept := reversal.foreign
	for _, step := range steps {
		_, err := writer.Apply(ctx, step.Step)
		// Waiting would not cure these, and one file must not block all writes for ever.
		if errors.Is(err, store.ErrChanged) || errors.Is(err, store.ErrExists) || errors.Is(err, store.ErrNotFolder) || errors.Is(err, fs.ErrPermission) {
			kept = append(kept, step.Path)
		} else if err != nil {
			return explain(err, step.Path)
		}
	}
	slices.Sort(kept)
	entry.Kept = slices.Compact(kept)
	return writer.Flush(ctx)
}
