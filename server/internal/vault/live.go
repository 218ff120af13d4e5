package vault

import (
	"context"
	"errors"
	"io/fs"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// What follows needs the running app itself, not just a store.

func errNeedsApp(what string) error {
	return fault.AppUnavailable.Errorf("%s needs the Obsidian app; open this vault in it with its command line interface turned on, and set backend to auto or cli", what)
}

// Backend returns the route that a write would take now.
func (v *View) Backend(ctx context.Context) (string, error) {
	writer, err := v.vault.writer(ctx)
	if err != nil {
		return "", err
	}
	return writer.Backend(), nil
}

func (v *View) liveApp(ctx context.Context, purpose string) (store.App, error) {
	writer, err := v.vault.writer(ctx)
	if err != nil {
		return nil, err
	}
	if writer.Silence != nil {
		return nil, explain(writer.Silence, "")
	}
	if writer.App == nil {
		return nil, errNeedsApp(purpose)
	}
	return writer.App, nil
}

// ActiveFile returns the file on the app's screen, or "" if there is none that the caller may see.
func (v *View) ActiveFile(ctx context.Context) string {
	live, err := v.liveApp(ctx, "")
	if err != nil {
		return ""
	}
	if path, err := live.ActiveFile(ctx); err == nil && path != "" && v.guard.Visible(path) {
		return path
	}
	return ""
}

// VersionDiff compares two of File Recovery's versions of a file; 0 is the present one.
func (v *View) VersionDiff(ctx context.Context, path string, from, to int) (string, error) {
	if v.guard.Restricted() { // a version may date from when the note lay somewhere hidden
		return "", fault.Denied.Errorf("File Recovery knows nothing of path rules, so from and to cannot be used under them; compare with content or otherPath")
	}
	live, err := v.liveApp(ctx, "reading File Recovery")
	if err != nil {
		return "", err
	}
	diff, err := live.VersionDiff(ctx, path, from, to)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fault.NotFound.Errorf("File Recovery has no such version of %q (%w); try a lower number, where 1 is the newest", path, err)
	}
	return diff, explain(err, path)
}

// Eval runs JavaScript in the app, outside the journal and every path rule.
func (v *View) Eval(ctx context.Context, code string, dryRun bool) (output string, command []string, err error) {
	live, err := v.liveApp(ctx, "obsidian_eval")
	if err != nil {
		return "", nil, err
	}
	if dryRun {
		return "", live.EvalCommand(code), nil
	}
	err = v.inApp(ctx, func(ctx context.Context) (err error) {
		output, err = live.Eval(ctx, code)
		return err
	})
	switch _, threw := errors.AsType[store.ScriptError](err); {
	case threw:
		err = fault.InvalidArgument.Errorf("%w; correct it and call again", err)
	case errors.Is(err, store.ErrTooLarge):
		err = fault.TooLarge.Errorf("%w; send shorter code", err)
	case errors.Is(err, store.ErrOutcomeUnknown):
		err = fault.OutcomeUnknown.Errorf("the code may or may not have run (%w); look at its effects before sending it again", err)
	}
	return output, live.EvalCommand(code), explain(err, "")
}

// inApp runs something in the app that may change any file, while no change of ours is under way.
func (v *View) inApp(ctx context.Context, run func(context.Context) error) error {
	held, err := v.vault.acquire(ctx, lockTimeout)
	if err != nil {
		return err
	}
	defer held.Release()
	defer v.vault.catalog.Distrust()
	return run(context.WithoutCancel(ctx))
}
