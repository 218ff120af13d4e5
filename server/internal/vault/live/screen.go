package live

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Screen returns what the user is looking at, less the files that the caller may not see or that are gone.
func (s Session) Screen(ctx context.Context) (store.Screen, error) {
	app, err := s.app(ctx, "app_view")
	if err != nil {
		return store.Screen{}, err
	}
	screen, err := app.Screen(ctx)
	if err != nil {
		return store.Screen{}, store.Explain(err, "")
	}
	listed, err := s.vault.Paths(ctx)
	if err != nil {
		return store.Screen{}, err
	}
	shows := func(path string) bool {
		if _, found := slices.BinarySearch(listed, path); found {
			return true
		}
		if cleaned, err := naming.Clean(path); err != nil || cleaned != path {
			return false
		}
		// It may be new, or lie behind a symlink, which is judged by where it leads.
		found, err := s.rules.Visible(ctx, path, store.Want{})
		return err == nil && found.Kind == store.File
	}
	shown := func(paths []string) []string {
		kept := []string{}
		for _, path := range paths {
			if !slices.Contains(kept, path) && shows(path) {
				kept = append(kept, path)
			}
		}
		return kept
	}
	screen.Open, screen.Recent = shown(screen.Open), shown(screen.Recent)
	if !shows(screen.Active) {
		screen.Active = ""
	}
	if screen.Selection != nil && !shows(screen.Selection.Path) {
		screen.Selection = nil
	}
	return screen, nil
}

// Show brings up a file that the caller has found, and returns the commands that this takes.
func (s Session) Show(ctx context.Context, at store.Place, dryRun bool) ([][]string, error) {
	app, err := s.app(ctx, "showing a file")
	if err != nil {
		return nil, err
	}
	if !dryRun {
		err = app.Show(ctx, at)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.NotFound.Errorf("Obsidian does not list %q; if it is of a type that Obsidian hides, "+
			"turn on Settings > Files and links > Detect all file extensions", at.Path)
	}
	return app.ShowCommands(at), store.Explain(err, at.Path)
}

// Palette lists the app's commands.
func (s Session) Palette(ctx context.Context) ([]store.Command, error) {
	if s.rules.Guard.Restricted() {
		return nil, fault.Denied.Errorf("the app's commands know nothing of path rules, so app_command cannot be used under them")
	}
	app, err := s.app(ctx, "app_command")
	if err != nil {
		return nil, err
	}
	commands, err := app.Palette(ctx)
	return commands, store.Explain(err, "")
}

// RunCommand runs a command that Palette has listed, outside the journal.
func (s Session) RunCommand(ctx context.Context, id string, dryRun bool) (command []string, err error) {
	app, err := s.app(ctx, "app_command")
	if err != nil {
		return nil, err
	}
	if !dryRun {
		err = s.vault.Alone(ctx, func(ctx context.Context) error { return app.RunCommand(ctx, id) })
	}
	if refusal, refused := errors.AsType[store.ScriptError](err); refused {
		err = fault.Conflict.Errorf("the command failed in Obsidian (%s), perhaps part way; it may need a file to be open", string(refusal))
	} else if errors.Is(err, store.ErrOutcomeUnknown) {
		err = fault.OutcomeUnknown.Errorf("the command may or may not have run (%w); look at its effects before sending it again", err)
	}
	return app.RunCommandArgs(id), store.Explain(err, "")
}
