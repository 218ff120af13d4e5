package vault

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Screen returns what the user is looking at, less the files that the caller may not see or that are gone.
func (v *View) Screen(ctx context.Context) (store.Screen, error) {
	live, err := v.liveApp(ctx, "app_view")
	if err != nil {
		return store.Screen{}, err
	}
	screen, err := live.Screen(ctx)
	if err != nil {
		return store.Screen{}, explain(err, "")
	}
	listed, err := v.AllPaths(ctx)
	if err != nil {
		return store.Screen{}, err
	}
	shows := func(path string) bool {
		if _, found := slices.BinarySearch(listed, path); found {
			return true
		}
		if cleaned, err := Clean(path); err != nil || cleaned != path {
			return false
		}
		// It may be new, or lie behind a symlink, which is judged by where it leads.
		found, err := v.lookup(ctx, path, store.Want{})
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
func (v *View) Show(ctx context.Context, at store.Place, dryRun bool) ([][]string, error) {
	live, err := v.liveApp(ctx, "showing a file")
	if err != nil {
		return nil, err
	}
	if !dryRun {
		err = live.Show(ctx, at)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.NotFound.Errorf("Obsidian does not list %q; if it is of a type that Obsidian hides, "+
			"turn on Settings > Files and links > Detect all file extensions", at.Path)
	}
	return live.ShowCommands(at), explain(err, at.Path)
}

// Palette lists the app's commands.
func (v *View) Palette(ctx context.Context) ([]store.Command, error) {
	if v.guard.Restricted() {
		return nil, fault.Denied.Errorf("the app's commands know nothing of path rules, so app_command cannot be used under them")
	}
	live, err := v.liveApp(ctx, "app_command")
	if err != nil {
		return nil, err
	}
	commands, err := live.Palette(ctx)
	return commands, explain(err, "")
}

// RunCommand runs a command that Palette has listed, outside the journal.
func (v *View) RunCommand(ctx context.Context, id string, dryRun bool) (command []string, err error) {
	live, err := v.liveApp(ctx, "app_command")
	if err != nil {
		return nil, err
	}
	if !dryRun {
		err = v.inApp(ctx, func(ctx context.Context) error { return live.RunCommand(ctx, id) })
	}
	if refusal, refused := errors.AsType[store.ScriptError](err); refused {
		err = fault.Conflict.Errorf("the command failed in Obsidian (%s), perhaps part way; it may need a file to be open", string(refusal))
	} else if errors.Is(err, store.ErrOutcomeUnknown) {
		err = fault.OutcomeUnknown.Errorf("the command may or may not have run (%w); look at its effects before sending it again", err)
	}
	return live.RunCommandArgs(id), explain(err, "")
}
