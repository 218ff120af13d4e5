package vault

import (
	"context"
	"errors"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/derived"
)

// UseCache keeps the vault's index between processes. It must come before the first View.
func (v *Vault) UseCache(where catalog.Cache) { v.catalog.UseCache(where, v.Root) }

// Close ends background work, and saves the index for the next process. The vault is of no use afterwards.
func (v *Vault) Close() {
	v.extras.Stop()
	v.catalog.Close()
}

// eraseFromCache follows a change that has erased files for good.
func (p *pending) eraseFromCache() {
	if !p.entry.Permanent {
		return
	}
	vault := p.view.vault
	gone := map[string]string{}
	for _, ch := range p.changes {
		if ch.To == "" {
			gone[ch.From] = ch.Before
		}
	}
	if err := errors.Join(vault.catalog.Erase(), vault.extras.Erase(context.Background(), gone)); err != nil {
		vault.options.Logger.Error("the cache could not be cleared of an erased file", "error", err)
		p.Warn("the erased text may remain in the index's cache; remove the folder that `obsidian-cli-mcp doctor` names")
	}
}

// Warm is Index, after which it reads PDFs and embeds passages in the background.
func (v *Vault) Warm(ctx context.Context) error {
	err := v.Index(ctx)
	if err == nil {
		v.extras.Wake()
	}
	return err
}

// UseEngines lets the vault read PDFs and embed text. It must come after UseCache, and before the first View.
func (v *Vault) UseEngines(engines derived.Engines) {
	v.extras = derived.New(engines, v.catalog, v.routes.Reader, v.options.Logger)
}
