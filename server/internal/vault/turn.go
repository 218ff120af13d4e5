package vault

import (
	"context"
	"errors"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/recovery"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

var errOvertaken = errors.New("the vault has changed under the plan")

// keepOutInner waits for any server of the first release whose vault lies around one of a change's files.
func (v *Vault) keepOutInner(ctx context.Context, held *journal.Held, entry *journal.Entry) error {
	if err := held.KeepOutInner(ctx, entry.Paths(), recovery.LockTimeout); err != nil {
		return fault.Conflict.Errorf("another server has held a folder of the vault for over %v, and nothing was written; try again", recovery.LockTimeout)
	}
	return nil
}

// takeTurn takes the lock on a vault in which no change is half made.
func (d *Draft) takeTurn(ctx context.Context) (*journal.Held, error) {
	vault := d.view.vault
	held, err := vault.keeper.Acquire(ctx, recovery.LockTimeout)
	if err != nil {
		return nil, err
	}
	whole := false
	defer func() {
		if !whole {
			held.Release()
		}
	}()
	if err := vault.watch.Present(); err != nil {
		return nil, err
	}
	setAside, err := vault.keeper.Recover(context.WithoutCancel(ctx), held, d.writer)
	if setAside {
		d.Warn("the journal entry of an interrupted change is damaged and was set aside, so that change may be half made; " +
			"run `obsidian-cli-mcp doctor`")
	}
	if whole = err == nil; whole {
		return held, nil
	}
	const failed = "an interrupted change must be rolled back first, and that failed"
	coded := fault.From(store.Explain(err, ""))
	if d.Restricted() { // the change may be another caller's, of files hidden from this one
		vault.options.Logger.Error("an interrupted change could not be rolled back yet", "error", err)
		return nil, coded.Code.Errorf(failed + "; see the server's log, or run `obsidian-cli-mcp doctor`")
	}
	return nil, coded.Code.Errorf(failed+": %w", coded.Cause)
}

// gathering is a question that Gather put to the index, and its answer.
type gathering struct {
	pick   func(*index.View) []string
	picked []string
}

// checkCurrent returns errOvertaken unless all that the draft has read still holds.
func (d *Draft) checkCurrent(ctx context.Context) error {
	for wanted, then := range d.seen {
		now, err := d.view.rules.Any(ctx, wanted, store.Want{Hash: then.Hash != ""})
		if err != nil {
			return store.Explain(err, wanted)
		}
		if now.Kind != then.Kind || now.Path != then.Path || now.Hash != then.Hash {
			return errOvertaken
		}
	}
	for _, file := range d.files {
		if path := file.origin.Path; path != "" && d.seen[path].Hash != file.origin.Hash {
			now, err := d.view.vault.routes.Reader.Find(ctx, path, store.Want{Hash: true})
			if err != nil {
				return store.Explain(err, path)
			}
			if now.Hash != file.origin.Hash {
				return errOvertaken
			}
		}
	}
	if len(d.gathered) == 0 {
		return nil
	}
	_, err := d.view.query(ctx, 0, func(indexed *index.View) error {
		for _, asked := range d.gathered {
			if !slices.Equal(slices.Sorted(slices.Values(asked.pick(indexed))), slices.Sorted(slices.Values(asked.picked))) {
				return errOvertaken
			}
		}
		return nil
	})
	return err
}

// inApp runs something in the app that may change any file, while no change of ours is under way.
func (v *Vault) inApp(ctx context.Context, run func(context.Context) error) error {
	held, err := v.keeper.Acquire(ctx, recovery.LockTimeout)
	if err != nil {
		return err
	}
	defer held.Release()
	defer v.catalog.Distrust()
	return run(context.WithoutCancel(ctx))
}
