package vault

import "github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"

// UseCache keeps the vault's index between processes. It must come before the first View.
func (v *Vault) UseCache(where catalog.Cache) { v.catalog.UseCache(where, v.Root) }

// Close saves the index for the next process. The vault is of no use afterwards.
func (v *Vault) Close() { v.catalog.Close() }

// eraseFromCache follows a change that has erased files for good.
func (p *pending) eraseFromCache() {
	if !p.entry.Permanent {
		return
	}
	vault := p.view.vault
	if err := vault.catalog.Erase(); err != nil {
		vault.options.Logger.Error("the cache could not be cleared of an erased file", "error", err)
		p.Warn("the erased text may remain in the index's cache; remove the folder that `obsidian-cli-mcp doctor` names")
	}
}
