package vault

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/route"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/steps"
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
	held, err := v.acquire(ctx, startLockTimeout)
	if err != nil {
		return nil
	}
	defer held.Release()
	if v.options.ReadOnly && v.journal.HasOpen(v.lock) {
		return fault.Denied.Errorf("these settings allow no writing; start a server that may write")
	}
	writer, err := v.writer(ctx)
	if err == nil {
		_, err = v.recover(context.WithoutCancel(ctx), held, writer)
	}
	return explain(err, "")
}

// JournalFolder returns where the vault's journal is.
func (v *Vault) JournalFolder() string { return v.journal.Folder() }

// recover rolls back every change that a writer left open, or sets its entry aside if that is damaged.
func (v *Vault) recover(ctx context.Context, held *journal.Held, writer *route.Writer) (setAside bool, err error) {
	for {
		holder, entry, err := v.journal.Interrupted(held)
		switch damaged := errors.Is(err, journal.ErrDamaged); {
		case damaged && entry != nil && v.neverBegan(ctx, entry): // as when the first release was killed while writing it
			err = holder.Abandon(entry)
		case damaged:
			var id string
			id, err = holder.SetAside()
			setAside = setAside || err == nil
			v.options.Logger.Error("the entry of an interrupted change is damaged; run doctor", "change", id, "journal", holder.Folder())
		case err != nil || entry == nil:
			return setAside, err
		default:
			if err = v.settleAndRollBack(ctx, writer, entry); err == nil {
				err = holder.Abandon(entry)
				v.options.Logger.Warn("rolled back an interrupted change", "change", entry.ID, "tool", entry.Tool, "kept", entry.Kept)
			}
		}
		if err != nil {
			return setAside, err
		}
	}
}

// neverBegan reports whether every file of a change is seen to be as it was before.
func (v *Vault) neverBegan(ctx context.Context, entry *journal.Entry) bool {
	reversal, err := v.reverse(ctx, entry)
	if err != nil || entry.Vault.Folder != "" { // format 2 is never cut short
		return false
	}
	return (reversal.FoundAny() || v.isVaultOf(entry)) && len(reversal.Changes)+len(reversal.Foreign) == 0
}

func (v *Vault) settleAndRollBack(ctx context.Context, writer *route.Writer, entry *journal.Entry) error {
	var paths []string
	for _, file := range entry.Files {
		paths = append(paths, cmp.Or(file.From, file.To), cmp.Or(file.To, file.From))
	}
	for _, folder := range entry.Folders.Alike {
		paths = append(paths, folder.From, folder.To)
	}
	if err := cmp.Or(v.checkPresent(), writer.SettleChange(ctx, entry.Backend, paths)); err != nil {
		return err
	}
	return v.rollBack(ctx, writer, entry)
}

func (v *Vault) reverse(ctx context.Context, entry *journal.Entry) (*steps.Reversal, error) {
	reversal, err := steps.Reverse(ctx, v.routes.Reader, entry, v.wantImage())
	return reversal, cmp.Or(v.checkPresent(), explain(err, ""))
}

// rollBack restores entry's files, and sets entry.Kept to those that are no longer ours to restore.
func (v *Vault) rollBack(ctx context.Context, writer *route.Writer, entry *journal.Entry) error {
	defer v.catalog.Distrust()
	reversal, err := v.reverse(ctx, entry)
	if err != nil {
		return err
	}
	if !reversal.FoundAny() && !v.isVaultOf(entry) {
		return fault.Conflict.Errorf("none of its files is in the vault's folder, as when a disk is not mounted; " +
			"bring the vault back, or run `obsidian-cli-mcp doctor`")
	}
	_, back, err := steps.Order(reversal.Changes, reversal.Folders)
	if err != nil {
		return err
	}
	kept, stuck := reversal.Foreign, map[int]bool{}
	for _, step := range back {
		if stuck[step.Change] {
			continue
		}
		_, err := v.applyStep(ctx, writer, step.Step)
		// Only these show that someone else has been there. Anything else may pass.
		switch overtaken := errors.Is(err, store.ErrChanged) || errors.Is(err, store.ErrExists) || errors.Is(err, store.ErrNotFolder); {
		case overtaken && step.Change >= 0:
			kept, stuck[step.Change] = append(kept, step.Path), true
		case !overtaken && err != nil:
			return explain(err, step.Path)
		}
	}
	slices.Sort(kept)
	entry.Kept = slices.Compact(kept)
	return cmp.Or(writer.Flush(ctx), v.checkPresent())
}

// isVaultOf reports whether the vault's folder, which holds none of a change's files, is still where that was made.
func (v *Vault) isVaultOf(entry *journal.Entry) bool {
	if v.watch == nil {
		return true // the app has it open
	}
	if entry.Vault.Folder != "" {
		return entry.Vault.Fits(v.Root)
	}
	// Format 1 has no mark. That someone has deleted one file since is likely enough; several, not.
	existed := len(slices.DeleteFunc(slices.Clone(entry.Files), func(file journal.File) bool { return file.From == "" }))
	return existed == 0 && len(entry.Files) <= 1 || existed <= 1 && entry.Vault.Fits(v.Root)
}
