package vault

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const lockTimeout = 60 * time.Second

var errOvertaken = errors.New("the vault has changed under the plan")

func (v *Vault) acquire(ctx context.Context, timeout time.Duration) (*journal.Held, error) {
	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	held, err := v.lock.Acquire(waiting)
	switch {
	case err == nil || ctx.Err() != nil:
		return held, err
	case waiting.Err() != nil:
		return nil, fault.Conflict.Errorf("another change has held the vault for over %v, and nothing was written; try again", timeout)
	}
	v.options.Logger.Error("the vault's lock cannot be taken", "error", err)
	return nil, fault.Internal.Errorf("the vault's lock cannot be taken (%w), so nothing was written; run `obsidian-cli-mcp doctor`", fault.Bare(err))
}

// keepOutInner waits for any server of the first release whose vault lies around one of a change's files.
func (v *Vault) keepOutInner(ctx context.Context, held *journal.Held, entry *journal.Entry) error {
	if err := held.KeepOutInner(ctx, entry.Paths(), lockTimeout); err != nil {
		return fault.Conflict.Errorf("another server has held a folder of the vault for over %v, and nothing was written; try again", lockTimeout)
	}
	return nil
}

// takeTurn takes the lock on a vault in which no change is half made.
func (d *Draft) takeTurn(ctx context.Context) (*journal.Held, error) {
	vault := d.view.vault
	held, err := vault.acquire(ctx, lockTimeout)
	if err != nil {
		return nil, err
	}
	whole := false
	defer func() {
		if !whole {
			held.Release()
		}
	}()
	if err := vault.checkPresent(); err != nil {
		return nil, err
	}
	setAside, err := vault.recover(context.WithoutCancel(ctx), held, d.writer)
	if setAside {
		d.Warn("the journal entry of an interrupted change is damaged and was set aside, so that change may be half made; " +
			"run `obsidian-cli-mcp doctor`")
	}
	if whole = err == nil; whole {
		return held, nil
	}
	const failed = "an interrupted change must be rolled back first, and that failed"
	coded := fault.From(explain(err, ""))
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
		now, err := d.view.lookupAny(ctx, wanted, store.Want{Hash: then.Hash != ""})
		if err != nil {
			return explain(err, wanted)
		}
		if now.Kind != then.Kind || now.Path != then.Path || now.Hash != then.Hash {
			return errOvertaken
		}
	}
	for _, file := range d.files {
		if path := file.origin.Path; path != "" && d.seen[path].Hash != file.origin.Hash {
			now, err := d.view.vault.routes.Reader.Find(ctx, path, store.Want{Hash: true})
			if err != nil {
				return explain(err, path)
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
