package vault

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
)

// Folder is View.Folder, with the draft's changes made.
func (d *Draft) Folder(ctx context.Context, name string) (string, error) {
	folder, err := naming.CleanFolder(name)
	if err != nil || folder == "" {
		return "", err
	}
	if spelt, exists, err := d.isFolder(ctx, folder); exists || err != nil {
		return spelt, err
	}
	return d.view.Folder(ctx, name)
}
