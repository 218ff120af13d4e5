package vault

import (
	"context"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/steps"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Oversight lets someone other than the tool have the last word on a view's
// changes. Every change passes View.Change, so no tool can go around it.
type Oversight struct {
	// Gate sees each real change once it is planned and checked, under the
	// vault's lock and before its first effect. An error refuses the change. An
	// id holds it: nothing is written, and the outcome is that of a dry run.
	Gate func(context.Context, *Plan) (reviewID string, err error)
	// Now, unless zero, stops the clock that tools go by.
	Now time.Time
	// Unseen keeps the change from bringing anything up in the app.
	Unseen bool
	// Approves is the id of the held change that is now being made, for the journal.
	// Its ifRevision was checked when it was held; now Gate judges whether it still fits.
	Approves string
}

// Oversee puts the view's changes under o.
func (v *View) Oversee(o Oversight) { v.oversight = o }

// Plan is a change at the gate.
type Plan struct{ pending *pending }

// Edit is an Effect with all that is known of the file, be it text or not.
type Edit struct {
	Op, Path, From string
	Before, After  Content
}

// Content is a file's bytes. The zero value stands for no file.
type Content struct {
	Hash string
	// Data is the whole file if Known.
	Data  []byte
	Known bool
}

func contentOf(hash string, data []byte) Content {
	if hash == "" {
		return Content{Known: true}
	}
	return Content{Hash: hash, Data: data, Known: store.Hash(data) == hash}
}

// Edits returns what the change does to each file and folder.
func (p *Plan) Edits() []Edit {
	type key struct{ op, path string }
	files := map[key]steps.Change{}
	for _, ch := range p.pending.changes {
		effect := steps.EffectOf(journal.File{From: ch.From, To: ch.To}, nil)
		files[key{effect.Op, effect.Path}] = ch
	}
	var edits []Edit
	for _, effect := range p.pending.outcome.Effects {
		ch := files[key{effect.Op, effect.Path}]
		switch effect.Op { // the trash is outside the vault
		case "create":
			ch.Before = ""
		case "trash":
			ch.After = ""
		}
		edits = append(edits, Edit{
			Op: effect.Op, Path: effect.Path, From: effect.From,
			Before: contentOf(ch.Before, ch.Image), After: contentOf(ch.After, ch.Data),
		})
	}
	return edits
}

// Sources returns the files, such as templates, that the change may have taken text from without changing them.
func (p *Plan) Sources() []string {
	return slices.Compact(slices.Sorted(slices.Values(p.pending.consulted)))
}

// Erases reports whether the change holds a hard delete.
func (p *Plan) Erases() bool { return p.pending.permanent }

// Warnings returns what the result will warn of.
func (p *Plan) Warnings() []string { return p.pending.warnings }

// passGate puts the change to the view's gate. If that holds it, it becomes a dry run with no steps.
func (p *pending) passGate(ctx context.Context) error {
	oversight := p.view.oversight
	if oversight.Unseen {
		p.show = nil
	}
	p.entry.Review = oversight.Approves
	if oversight.Gate == nil || len(p.steps) == 0 {
		return nil
	}
	id, err := oversight.Gate(ctx, &Plan{p})
	if id != "" {
		p.dryRun, p.outcome = true, p.Draft.outcome(p.changes, true)
		p.listCommands()
		p.outcome.ReviewID, p.steps = id, nil
	}
	return err
}
