package recovery

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/route"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/steps"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Recover rolls back every change that a writer left open, or sets its entry aside if that is damaged.
func (k *Keeper) Recover(ctx context.Context, held *journal.Held, writer *route.Writer) (setAside bool, err error) {
	for {
		holder, entry, err := k.Journal.Interrupted(held)
		switch damaged := errors.Is(err, journal.ErrDamaged); {
		case damaged && entry != nil && k.neverBegan(ctx, entry): // as when the first release was killed while writing it
			err = holder.Abandon(entry)
		case damaged:
			var id string
			id, err = holder.SetAside()
			setAside = setAside || err == nil
			k.Logger.Error("the entry of an interrupted change is damaged; run doctor", "change", id, "journal", holder.Folder())
		case err != nil || entry == nil:
			return setAside, err
		default:
			if err = k.settleAndRollBack(ctx, writer, entry); err == nil {
				err = holder.Abandon(entry)
				k.Logger.Warn("rolled back an interrupted change", "change", entry.ID, "tool", entry.Tool, "kept", entry.Kept)
			}
		}
		if err != nil {
			return setAside, err
		}
	}
}

// neverBegan reports whether every file of a change is seen to be as it was before.
func (k *Keeper) neverBegan(ctx context.Context, entry *journal.Entry) bool {
	reversal, err := k.Reverse(ctx, entry)
	if err != nil || entry.Vault.Folder != "" { // format 2 is never cut short
		return false
	}
	return (reversal.FoundAny() || k.isVaultOf(entry)) && len(reversal.Changes)+len(reversal.Foreign) == 0
}

func (k *Keeper) settleAndRollBack(ctx context.Context, writer *route.Writer, entry *journal.Entry) error {
	var paths []string
	for _, file := range entry.Files {
		paths = append(paths, cmp.Or(file.From, file.To), cmp.Or(file.To, file.From))
	}
	for _, folder := range entry.Folders.Alike {
		paths = append(paths, folder.From, folder.To)
	}
	if err := cmp.Or(k.Watch.Present(), writer.SettleChange(ctx, entry.Backend, paths)); err != nil {
		return err
	}
	return k.rollBack(ctx, writer, entry)
}

// Reverse plans the way back from entry, by what its paths hold now.
func (k *Keeper) Reverse(ctx context.Context, entry *journal.Entry) (*steps.Reversal, error) {
	reversal, err := steps.Reverse(ctx, k.Reader, entry, k.Image)
	return reversal, cmp.Or(k.Watch.Present(), store.Explain(err, ""))
}

// rollBack restores entry's files, and sets entry.Kept to those that are no longer ours to restore.
func (k *Keeper) rollBack(ctx context.Context, writer *route.Writer, entry *journal.Entry) error {
	defer k.Changed()
	reversal, err := k.Reverse(ctx, entry)
	if err != nil {
		return err
	}
	if !reversal.FoundAny() && !k.isVaultOf(entry) {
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
		_, err := k.Apply(ctx, writer, step.Step)
		// Only these show that someone else has been there. Anything else may pass.
		switch overtaken := errors.Is(err, store.ErrChanged) || errors.Is(err, store.ErrExists) || errors.Is(err, store.ErrNotFolder); {
		case overtaken && step.Change >= 0:
			kept, stuck[step.Change] = append(kept, step.Path), true
		case !overtaken && err != nil:
			return store.Explain(err, step.Path)
		}
	}
	slices.Sort(kept)
	entry.Kept = slices.Compact(kept)
	return cmp.Or(writer.Flush(ctx), k.Watch.Present())
}

// isVaultOf reports whether the vault's folder, which holds none of a change's files, is still where that was made.
func (k *Keeper) isVaultOf(entry *journal.Entry) bool {
	if k.Watch == nil {
		return true // the app has it open
	}
	if entry.Vault.Folder != "" {
		return entry.Vault.Fits(k.Root)
	}
	// Format 1 has no mark. That someone has deleted one file since is likely enough; several, not.
	existed := len(slices.DeleteFunc(slices.Clone(entry.Files), func(file journal.File) bool { return file.From == "" }))
	return existed == 0 && len(entry.Files) <= 1 || existed <= 1 && entry.Vault.Fits(k.Root)
}
