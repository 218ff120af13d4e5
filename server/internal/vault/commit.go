package vault

import (
	"context"
	"errors"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/progress"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/route"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const (
	lockTimeout = 60 * time.Second
	// A change of fewer steps is over before progress could be shown.
	stepsWorthProgress = 20
)

// Change plans a change under the vault's lock and, unless dryRun, makes it:
// whole, or not at all. Once it has begun to write, ctx no longer stops it.
func (v *View) Change(ctx context.Context, tool string, dryRun bool, plan func(*Draft) error) (*Outcome, error) {
	vault := v.vault
	writer, err := vault.writer(ctx)
	if err != nil {
		return nil, err
	}
	held, err := vault.acquire(ctx, lockTimeout)
	if err != nil {
		return nil, err
	}
	defer held.Release()
	if err := vault.recover(context.WithoutCancel(ctx), held, writer); err != nil {
		coded := fault.From(explain(err, ""))
		if v.guard.Restricted() { // the change may be another caller's, of files hidden from this one
			vault.options.Logger.Error("an interrupted change could not be rolled back yet", "error", err)
			return nil, coded.Code.Errorf("an interrupted change must be rolled back first, and that failed; see the server's log, or run `obsidian-cli-mcp doctor`")
		}
		return nil, coded.Code.Errorf("an interrupted change must be rolled back first, and that failed: %w", coded.Cause)
	}

	draft := newDraft(v, writer)
	draft.tools, draft.dryRun = []string{tool}, dryRun
	if err := plan(draft); err != nil {
		return nil, err
	}
	if draft.undoes != "" {
		if err := draft.warnOfLaterLinks(ctx); err != nil {
			return nil, err
		}
	}
	changes, steps, err := order(draft.changes(), draft.folders)
	if err != nil {
		return nil, err
	}
	entry := draft.entry(changes)
	if err := vault.admit(writer, entry, steps); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	outcome := draft.outcome(changes, dryRun)
	if dryRun {
		for _, step := range steps {
			outcome.Commands = append(outcome.Commands, writer.Commands(step.Step)...)
		}
	} else if len(steps) > 0 {
		ctx = context.WithoutCancel(ctx)
		if outcome.Commands, err = vault.commit(ctx, held, writer, entry, steps); err != nil {
			return nil, err
		}
		outcome.ChangeID = entry.ID
		vault.catalog.Record(writesOf(changes))
		if len(entry.Folders.Removed)+len(entry.Folders.Respelt) > 0 {
			vault.catalog.Distrust()
		}
		if writer.FellBack {
			draft.Warn("Obsidian quit during this change, so it was finished on the vault's files")
		}
		if vault.options.Autocommit && vault.autocommit(ctx, entry) != nil {
			draft.Warn("the change was made, but git could not commit it; see the server's log, and commit it by hand")
		}
	}
	if err := draft.finishShowing(ctx, outcome, dryRun); err != nil {
		return nil, err
	}
	outcome.Backend, outcome.Warnings = writer.Backend(), append(draft.warnings, v.SettingsWarnings()...)
	return outcome, nil
}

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

// entry returns the journal's record of the draft.
func (d *Draft) entry(changes []change) *journal.Entry {
	entry := &journal.Entry{
		Caller: d.view.caller.Name, Transport: d.view.caller.Transport, Tool: d.tools[0], Tools: d.tools[1:],
		Undoes: d.undoes, Folders: d.folders, Permanent: d.permanent, Files: make([]journal.File, len(changes)),
	}
	for i, ch := range changes {
		entry.Files[i] = ch.File
		if ch.To != "" && format.HasText(ch.To) && (ch.HasImage || ch.From == "") {
			entry.Files[i].SetResult(ch.after)
		}
	}
	return entry
}

// admit refuses, before any effect, a change that could not be made or undone.
func (v *Vault) admit(writer *route.Writer, entry *journal.Entry, steps []step) error {
	if limit := v.options.Journal.MaxBytes; entry.Size() > limit && !entry.Permanent {
		return fault.TooLarge.Errorf("undoing this change would take %d bytes of journal, over journal.maxBytes (%d); make a smaller change, or raise that setting", entry.Size(), limit)
	}
	storeSteps := make([]store.Step, len(steps))
	for i, step := range steps {
		storeSteps[i] = step.Step
	}
	return writer.Fit(storeSteps, !entry.Permanent)
}

func (v *Vault) commit(ctx context.Context, held *journal.Held, writer *route.Writer, entry *journal.Entry, steps []step) (commands [][]string, err error) {
	entry.Backend = writer.Backend()
	if err := v.journal.Begin(held, entry); err != nil {
		v.options.Logger.Error("the journal cannot be written", "error", err)
		return nil, fault.Internal.Errorf("the journal cannot be written (%w), so nothing was changed; free some space or check the state folder with `obsidian-cli-mcp doctor`", fault.Bare(err))
	}
	for i, step := range steps {
		if len(steps) >= stepsWorthProgress {
			progress.Report(ctx, "Changing files", i, len(steps))
		}
		used, err := writer.Apply(ctx, step.Step)
		if errors.Is(err, store.ErrOutcomeUnknown) {
			v.catalog.Distrust()
			return nil, explain(err, step.Path)
		}
		if err != nil {
			return nil, v.abort(ctx, writer, entry, steps[:i], explain(err, step.Path))
		}
		commands = append(commands, used...)
	}
	if err = writer.Flush(ctx); err == nil {
		err = v.journal.Commit(entry)
	}
	if err != nil {
		return nil, v.abort(ctx, writer, entry, steps, explain(err, ""))
	}
	return commands, nil
}

// abort takes back the steps that were made before cause stopped a change.
func (v *Vault) abort(ctx context.Context, writer *route.Writer, entry *journal.Entry, made []step, cause error) error {
	begun := *entry
	begun.Files = nil
	touched := map[int]bool{}
	for _, step := range made {
		touched[step.change] = true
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
	err := v.rollBack(ctx, writer, &begun)
	if err == nil || len(made) == 0 { // at worst an empty folder stays
		err = v.journal.Abandon(&begun)
	}
	switch {
	case err != nil:
		v.options.Logger.Error("a failed change could not be rolled back yet", "change", entry.ID, "error", err)
		return coded.Code.Errorf("%w. The change is half made, and will be rolled back before the next write or start", coded.Cause)
	case len(begun.Kept) > 0:
		return coded.Code.Errorf("%w. The change was rolled back, but for files that were edited meanwhile: %s", coded.Cause, text.Some(begun.Kept))
	}
	return coded.Code.Errorf("%w. Nothing was changed", coded.Cause)
}
