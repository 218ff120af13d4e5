package vault

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/live"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/steps"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Outcome is what a change did or, in a dry run, would do.
type Outcome struct {
	Backend  string
	Path     string
	Revision string
	ChangeID string
	ReviewID string // set if the change was held instead of made
	Effects  []Effect
	Commands [][]string
	Warnings []string
}

// Effect is what a change does to one file or folder.
type Effect = steps.Effect

func (d *Draft) outcome(changes []steps.Change, dryRun bool) *Outcome {
	outcome := &Outcome{Path: d.folder}
	if file := d.subject; file != nil {
		gone := file.path == "" || journal.InTrash(file.path)
		if outcome.Path = file.path; gone {
			outcome.Path = file.origin.Path
		}
		if dryRun {
			outcome.Revision = store.Revision(file.origin.Hash)
		} else if !gone {
			outcome.Revision = store.Revision(file.hash())
		}
	}
	for _, ch := range changes {
		if effect := steps.EffectOf(ch.File, ch.Data); effect.Path != "" {
			effect.Restored = effect.Op == "create" && (d.undoes != "" || journal.InTrash(ch.From))
			outcome.Effects = append(outcome.Effects, effect)
		}
	}
	folders := d.folderPlan.Net()
	for _, folder := range folders.Respelt {
		outcome.Effects = append(outcome.Effects, Effect{Op: "move", Path: folder.To, From: folder.From})
	}
	if len(outcome.Effects) == 0 {
		for _, folder := range folders.Made {
			outcome.Effects = append(outcome.Effects, Effect{Op: "mkdir", Path: folder})
		}
		for _, folder := range folders.Removed {
			outcome.Effects = append(outcome.Effects, Effect{Op: "rmdir", Path: folder})
		}
	}
	if outcome.Path == "" && len(outcome.Effects) == 1 {
		outcome.Path = outcome.Effects[0].Path
	}
	return outcome
}

// showing is a request to bring a file up in the app once the change is made.
type showing struct {
	file     *File
	required bool
	opened   bool
}

// Show has the app open file after the change. The flag that it returns is set
// once that has happened. If required, the call fails when there is no app.
func (d *Draft) Show(file *File, required bool) (opened *bool, err error) {
	d.show = &showing{file: file, required: required}
	if d.writer.App == nil && required {
		return nil, live.NeedsApp("showing a file")
	}
	return &d.show.opened, nil
}

func (d *Draft) finishShowing(ctx context.Context, outcome *Outcome, dryRun bool) error {
	if d.show == nil || d.writer.App == nil {
		return nil
	}
	app, path := d.writer.App, d.show.file.path
	outcome.Commands = append(outcome.Commands, app.ShowCommands(store.Place{Path: path})...)
	if dryRun {
		return nil
	}
	err := store.Explain(app.Show(ctx, store.Place{Path: path}), path)
	if d.show.opened = err == nil; err != nil && d.show.required && outcome.ChangeID == "" {
		return err
	} else if err != nil {
		d.Warn("Obsidian did not show %q: %v", path, err)
	}
	return nil
}
