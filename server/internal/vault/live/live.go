// Package live does what needs the running app itself, not just a store: its
// screen, its commands and File Recovery. The app knows nothing of path rules,
// so each answer is screened, or the call is refused under them.
package live

import (
	"context"
	"errors"
	"io/fs"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/lookup"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/route"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Session is the app as one caller may use it.
type Session struct {
	rules lookup.Rules
	vault Vault
}

// Vault is what a session needs of the vault that it belongs to.
type Vault struct {
	// Writer returns the route that a write would take now, and Paths the visible files.
	Writer func(context.Context) (*route.Writer, error)
	Paths  func(context.Context) ([]string, error)
	// Alone runs something that may change any file, while no change of ours is under way.
	Alone func(context.Context, func(context.Context) error) error
}

// Open returns the session of a caller with these rules.
func Open(rules lookup.Rules, vault Vault) Session { return Session{rules: rules, vault: vault} }

// NeedsApp refuses what cannot be done without the app.
func NeedsApp(what string) error {
	return fault.AppUnavailable.Errorf("%s needs the Obsidian app; open this vault in it with its command line interface turned on, and set backend to auto or cli", what)
}

// Backend returns the route that a write would take now.
func (s Session) Backend(ctx context.Context) (string, error) {
	writer, err := s.vault.Writer(ctx)
	if err != nil {
		return "", err
	}
	return writer.Backend(), nil
}

func (s Session) app(ctx context.Context, purpose string) (store.App, error) {
	writer, err := s.vault.Writer(ctx)
	if err != nil {
		return nil, err
	}
	if writer.Silence != nil {
		return nil, store.Explain(writer.Silence, "")
	}
	if writer.App == nil {
		return nil, NeedsApp(purpose)
	}
	return writer.App, nil
}

// ActiveFile returns the file on the app's screen, or "" if there is none that the caller may see.
func (s Session) ActiveFile(ctx context.Context) string {
	app, err := s.app(ctx, "")
	if err != nil {
		return ""
	}
	if path, err := app.ActiveFile(ctx); err == nil && path != "" && s.rules.Guard.Visible(path) {
		return path
	}
	return ""
}

// VersionDiff compares two of File Recovery's versions of a file; 0 is the present one.
func (s Session) VersionDiff(ctx context.Context, path string, from, to int) (string, error) {
	if s.rules.Guard.Restricted() { // a version may date from when the note lay somewhere hidden
		return "", fault.Denied.Errorf("File Recovery knows nothing of path rules, so from and to cannot be used under them; compare with content or otherPath")
	}
	app, err := s.app(ctx, "reading File Recovery")
	if err != nil {
		return "", err
	}
	diff, err := app.VersionDiff(ctx, path, from, to)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fault.NotFound.Errorf("File Recovery has no such version of %q (%w); try a lower number, where 1 is the newest", path, err)
	}
	return diff, store.Explain(err, path)
}

// Eval runs JavaScript in the app, outside the journal and every path rule.
func (s Session) Eval(ctx context.Context, code string, dryRun bool) (output string, command []string, err error) {
	app, err := s.app(ctx, "obsidian_eval")
	if err != nil {
		return "", nil, err
	}
	if dryRun {
		return "", app.EvalCommand(code), nil
	}
	err = s.vault.Alone(ctx, func(ctx context.Context) (err error) {
		output, err = app.Eval(ctx, code)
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
	return output, app.EvalCommand(code), store.Explain(err, "")
}
