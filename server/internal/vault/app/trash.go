package app

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

var trashSnippet = snippet{function: "trash", files: []string{"brief", "trash"}}

// Trash lists the vault's trash, in one call.
func (s *Store) Trash(ctx context.Context) ([]store.Entry, error) {
	var rows []string
	if err := s.query(ctx, trashSnippet, input{Path: store.TrashFolder}, &rows); err != nil {
		return nil, err
	}
	return parseListing("", rows).entries, nil
}
