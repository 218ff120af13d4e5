package disk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Trash implements store.Store.
func (s *Store) Trash(ctx context.Context) ([]store.Entry, error) {
	folder := filepath.Join(s.root, store.TrashFolder)
	if info, err := os.Lstat(folder); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil, nil
	}
	return New(folder).List(ctx)
}
