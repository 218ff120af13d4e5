package vault

import (
	"context"
	"errors"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/route"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/steps"
)

const (
	// planningTime is how long a plan may keep other writers waiting. A slower
	// one goes on without the lock, and is checked once it has the lock again.
	planningTime = 3 * time.Second
	// planningAttempts is how often a slow plan is made, if others keep overtaking it.
	planningAttempts = 3
)

// pending is a change that is planned and admitted, and has had no effect yet.
type pending struct {
	*Draft
	changes []steps.Change
	steps   []steps.Step
	entry   *journal.Entry
	outcome *Outcome
	touched []string // the files that a plugin changed as they were written
}

// Change plans a change and, unless dryRun, makes it: whole, or not at all.
// plan may be called again, on a new draft. Once the change has begun to
// write, ctx no longer stops it.
func (v *View) Change(ctx context.Context, tool string, dryRun bool, plan func(*Draft) error) (*Outcome, error) {
	writer, err := v.vault.writer(ctx)
	if err != nil {
		return nil, err
	}
	if dryRun {
		return v.preview(ctx, writer, tool, plan)
	}
	for range planningAttempts {
		if outcome, err := v.attempt(ctx, writer, tool, plan); !errors.Is(err, errOvertaken) {
			return outcome, err
		}
	}
	return nil, fault.Conflict.Errorf("other changes kept reaching the files of this one while it was planned, " +
		"and nothing was written; try again, or make a smaller change")
}

// preview plans without the lock, once no change is half made.
func (v *View) preview(ctx context.Context, writer *route.Writer, tool string, plan func(*Draft) error) (*Outcome, error) {
	draft := newDraft(ctx, v, writer, tool)
	defer draft.budget.Close()
	draft.dryRun = true
	if v.vault.journal.HasOpen(v.vault.lock) {
		held, err := draft.takeTurn(ctx)
		if err != nil {
			return nil, err
		}
		held.Release()
	}
	p, err := draft.prepare(ctx, plan)
	if err != nil {
		return nil, err
	}
	p.listCommands()
	return p.finish(ctx)
}

// listCommands gives a dry run's outcome the commands that the steps would take.
func (p *pending) listCommands() {
	for _, step := range p.steps {
		p.outcome.Commands = append(p.outcome.Commands, p.writer.Commands(step.Step)...)
	}
}

// attempt plans a change and makes it, or returns errOvertaken.
func (v *View) attempt(ctx context.Context, writer *route.Writer, tool string, plan func(*Draft) error) (*Outcome, error) {
	draft := newDraft(ctx, v, writer, tool)
	defer draft.budget.Close()
	held, err := draft.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer held.Release()
	yield := time.AfterFunc(v.vault.planningTime, held.Release)
	defer yield.Stop()
	p, err := draft.prepare(ctx, plan)
	if err != nil {
		return nil, err
	}
	if !yield.Stop() {
		if held, err = draft.takeTurn(ctx); err != nil {
			return nil, err
		}
		defer held.Release()
		if err := draft.checkCurrent(ctx); err != nil {
			return nil, err
		}
	}
	// The lock is held, the plan is current, and nothing has had an effect yet.
	if err := p.passGate(ctx); err != nil {
		return nil, err
	}
	if len(p.steps) > 0 {
		ctx = context.WithoutCancel(ctx)
		if err := p.commit(ctx, held); err != nil {
			return nil, err
		}
	}
	return p.finish(ctx)
}

// prepare fills the draft, and lays it out as steps that are known to fit.
func (d *Draft) prepare(ctx context.Context, plan func(*Draft) error) (*pending, error) {
	if err := plan(d); err != nil {
		return nil, d.withCause(err)
	}
	if d.undoes != "" {
		if err := d.warnOfLaterLinks(ctx); err != nil {
			return nil, err
		}
	}
	if err := d.checkScripts(ctx); err != nil {
		return nil, err
	}
	changes, ordered, err := steps.Order(d.changes(), d.folders)
	if err != nil {
		return nil, err
	}
	p := &pending{Draft: d, changes: changes, steps: ordered, entry: d.entry(changes)}
	if err := p.admit(); err != nil {
		return nil, err
	}
	p.outcome = d.outcome(changes, d.dryRun)
	return p, ctx.Err()
}

// finish completes the outcome, after the change or in place of it.
func (p *pending) finish(ctx context.Context) (*Outcome, error) {
	if err := p.finishShowing(ctx, p.outcome, p.dryRun); err != nil {
		return nil, err
	}
	p.outcome.Backend, p.outcome.Warnings = p.writer.Backend(), append(p.warnings, p.view.SettingsWarnings()...)
	return p.outcome, nil
}
