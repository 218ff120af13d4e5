package vault

import (
	"cmp"
	"context"
	"errors"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/progress"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/steps"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const (
	// A change of fewer steps is over before progress could be shown.
	stepsWorthProgress = 20
	stepsStagedAtOnce  = 128
)

// entry returns the journal's record of the draft.
func (d *Draft) entry(changes []steps.Change) *journal.Entry {
	entry := &journal.Entry{
		Caller: d.view.caller.Name, Transport: d.view.caller.Transport, Tool: d.tools[0], Tools: d.tools[1:],
		Undoes: d.undoes, Folders: d.folders, Permanent: d.permanent, Files: make([]journal.File, len(changes)),
	}
	for i, ch := range changes {
		entry.Files[i] = ch.File
		entry.Files[i].SetResult(ch.Data)
	}
	return entry
}

// admit refuses, before any effect, a change that could not be made or undone.
func (p *pending) admit() error {
	if !p.entry.Permanent {
		if err := p.budget.Record(p.entry.Size()); err != nil {
			return err
		}
	}
	return p.writer.Fit(steps.ForStore(p.steps), !p.entry.Permanent)
}

// commit makes the change, and tells those who keep track of the vault.
func (p *pending) commit(ctx context.Context, held *journal.Held) error {
	vault, entry := p.view.vault, p.entry
	mark, err := vault.watch.Check()
	if err != nil {
		return store.Explain(err, "")
	}
	entry.Backend, entry.Vault = p.writer.Backend(), mark
	if err := vault.keepOutInner(ctx, held, entry); err != nil {
		return err
	}
	autocommit := p.beforeGit(ctx)
	if err := vault.journal.Begin(held, entry); err != nil {
		vault.options.Logger.Error("the journal cannot be written", "error", err)
		return fault.Internal.Errorf("the journal cannot be written (%w), so nothing was changed; "+
			"free some space or check the state folder with `obsidian-cli-mcp doctor`", fault.Bare(err))
	}
	if err := p.apply(ctx); err != nil {
		return err
	}
	p.outcome.ChangeID = entry.ID
	for _, file := range entry.Files {
		vault.watch.Saw(file.To)
	}
	vault.catalog.Record(writesOf(p.changes))
	p.eraseFromCache()
	if len(entry.Folders.Removed)+len(entry.Folders.Respelt) > 0 {
		vault.catalog.Distrust()
	}
	if p.writer.Silence != nil {
		p.Warn("this change was made on the vault's files, without any typing that Obsidian has not saved, since %v; "+
			"restart Obsidian", p.writer.Silence)
	}
	if p.writer.FellBack {
		p.Warn("Obsidian quit during this change, so it was finished on the vault's files")
	}
	autocommit()
	return nil
}

// apply makes the steps of the open change and closes it, or takes them back.
func (p *pending) apply(ctx context.Context) error {
	vault, discard := p.view.vault, func() {}
	for i, step := range p.steps {
		if i%stepsStagedAtOnce == 0 {
			discard()
			discard = p.writer.Stage(steps.ForStore(p.steps[i:min(i+stepsStagedAtOnce, len(p.steps))]))
		}
		if len(p.steps) >= stepsWorthProgress {
			progress.Report(ctx, "Changing files", i, len(p.steps))
		}
		written, err := vault.keeper.Apply(ctx, p.writer, step.Step)
		if err != nil || i == len(p.steps)-1 {
			discard()
		}
		if errors.Is(err, store.ErrOutcomeUnknown) {
			vault.catalog.Distrust()
			_ = p.recordTouches() // if that fails, recovery takes those files for someone else's
			return store.Explain(err, step.Path)
		}
		if err != nil {
			return vault.keeper.Abort(ctx, p.writer, p.entry, p.steps[:i], store.Explain(err, step.Path))
		}
		p.outcome.Commands = append(p.outcome.Commands, written.Commands...)
		if written.Touched {
			p.acceptTouch(step.Change, written.Data)
		}
	}
	err := cmp.Or(p.writer.Flush(ctx), p.recordTouches())
	if err == nil {
		err = vault.journal.Commit(p.entry)
	}
	if err != nil {
		return vault.keeper.Abort(ctx, p.writer, p.entry, p.steps, store.Explain(err, ""))
	}
	return nil
}

// writesOf describes changes to the catalog.
func writesOf(changes []steps.Change) []catalog.Write {
	writes := make([]catalog.Write, len(changes))
	for i, ch := range changes {
		writes[i] = catalog.Write{From: ch.From, To: ch.To, Origin: ch.Origin, Rewritten: ch.Rewrites(), Data: ch.Data}
	}
	return writes
}
