package vault

import "github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"

// WrapDisk sends the vault's writes to disk through another store.
func (v *Vault) WrapDisk(wrap func(store.Store) store.Store) { v.routes.Disk = wrap(v.routes.Disk) }

// YieldAtOnce has every plan give up the lock as a slow one does.
func (v *View) YieldAtOnce() { v.vault.planningTime = 0 }
