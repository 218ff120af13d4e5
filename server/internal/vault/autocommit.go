package vault

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/git"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/history"
)

// beforeGit readies git.autocommit for the change, and returns what to do once that is made.
// Git's own words go only to the log, since they can name hidden files.
func (p *pending) beforeGit(ctx context.Context) (autocommit func()) {
	options := p.view.vault.options
	if !options.Autocommit {
		return func() {}
	}
	repository := git.Repository{Root: p.view.vault.Root, Visible: options.Guard.Visible}
	err := repository.Protect(ctx, p.entry)
	return func() {
		var withheld []string
		if err == nil {
			withheld, err = repository.Commit(ctx, p.entry)
		}
		if err != nil {
			options.Logger.Warn("git.autocommit failed", "change", p.entry.ID, "error", err)
			p.Warn("the change was made, but git could not commit it; see the server's log, and commit it by hand")
		}
		if len(withheld) > 0 {
			p.Warn("git ignored these before they moved, so they are not committed until you add them: %s; "+
				"to keep other programs from committing them, mend .gitignore", history.Quote(withheld))
		}
	}
}
