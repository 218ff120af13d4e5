package vault

import (
	"path/filepath"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// HidesHostFile reports whether an absolute path names a file of the vault that the caller may not see.
func (d *Draft) HidesHostFile(absolute string) bool {
	inside, inVault := store.Below(d.view.vault.Root, absolute)
	return inVault && !d.view.guard.Visible(filepath.ToSlash(inside))
}
