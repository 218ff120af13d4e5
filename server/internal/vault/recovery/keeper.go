// Package recovery makes a change whole or absent. It takes back the steps of one
// that failed, and of one that a dead process left open in the journal. It gives
// up on a file only when it has seen that someone else edited it: what it cannot
// see or write keeps the entry open, and every later write waiting.
package recovery

import (
	"context"
	"log/slog"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/route"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/steps"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// LockTimeout is how long a writer waits for its turn.
const LockTimeout = 60 * time.Second

// Keeper keeps one vault whole.
type Keeper struct {
	Root    string
	Journal *journal.Journal
	Lock    *journal.Lock
	Watch   *store.Watch
	Reader  store.Store
	// Image asks for as much of a file as the journal keeps.
	Image store.Want
	// Changed is called once a rollback may have changed files.
	Changed func()
	Logger  *slog.Logger
}

// Acquire takes the lock, which all else here needs.
func (k *Keeper) Acquire(ctx context.Context, timeout time.Duration) (*journal.Held, error) {
	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	held, err := k.Lock.Acquire(waiting)
	switch {
	case err == nil || ctx.Err() != nil:
		return held, err
	case waiting.Err() != nil:
		return nil, fault.Conflict.Errorf("another change has held the vault for over %v, and nothing was written; try again", timeout)
	}
	k.Logger.Error("the vault's lock cannot be taken", "error", err)
	return nil, fault.Internal.Errorf("the vault's lock cannot be taken (%w), so nothing was written; run `obsidian-cli-mcp doctor`", fault.Bare(err))
}

// Apply makes a step, unless the vault has gone since the last.
func (k *Keeper) Apply(ctx context.Context, writer *route.Writer, step store.Step) (store.Written, error) {
	if err := k.Watch.Present(); err != nil {
		return store.Written{}, err
	}
	return writer.Write(ctx, step)
}

// Abort takes back the steps that were made before cause stopped a change.
func (k *Keeper) Abort(ctx context.Context, writer *route.Writer, entry *journal.Entry, made []steps.Step, cause error) error {
	begun := *entry
	begun.Files = nil
	touched := map[int]bool{}
	for _, step := range made {
		touched[step.Change] = true
	}
	for i, file := range entry.Files {
		if touched[i] {
			begun.Files = append(begun.Files, file)
		}
	}
	if len(made) == 0 {
		begun.Folders = journal.Folders{Made: entry.Folders.Made}
	}
	coded := fault.From(cause)
	err := k.rollBack(ctx, writer, &begun)
	if err == nil || len(made) == 0 { // at worst an empty folder stays
		err = k.Journal.Abandon(&begun)
	}
	switch {
	case err != nil:
		k.Logger.Error("a failed change could not be rolled back yet", "change", entry.ID, "error", err)
		return coded.Code.Errorf("%w. The change is half made, and will be rolled back before the next write or start", coded.Cause)
	case len(begun.Kept) > 0:
		return coded.Code.Errorf("%w. The change was rolled back, but for files that were edited meanwhile: %s", coded.Cause, text.Some(begun.Kept))
	}
	return coded.Code.Errorf("%w. Nothing was changed", coded.Cause)
}
