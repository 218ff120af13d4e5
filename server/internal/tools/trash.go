package tools

import (
	"context"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
)

type trashListResult struct {
	Files []trashedFile `json:"files"`
	Page
}

type trashedFile struct {
	listedFile
	From    string `json:"from,omitzero"`
	Deleted string `json:"deleted,omitzero"`
}

var trashList = Read[Paging, trashListResult]{
	Name:   "trash_list",
	Doc:    "List the vault's trash, latest first, with where and when each was deleted if that is known.",
	Traits: Traits{Local: true},
	Run: func(ctx context.Context, c *Call, in Paging) (result trashListResult, err error) {
		window, err := in.window(defaultLimit)
		if err != nil {
			return result, err
		}
		files, err := c.Trash(ctx)
		result.Files, result.Page = paginate(c, window, len(files), nil, func(i int) trashedFile {
			f := files[i]
			item := trashedFile{listedFile: listedFileOf(index.File{Path: f.Path, Size: f.Size, Modified: f.Modified}), From: f.From}
			if !f.Deleted.IsZero() {
				item.Deleted = f.Deleted.Local().Format(time.RFC3339)
			}
			return item
		})
		return result, err
	},
}

type trashRestoreInput struct {
	Path string `json:"path" doc:"As trash_list gives it"`
	To   string `json:"to,omitzero" doc:"A path or folder; default where it was"`
	Preview
}

var trashRestore = Edit[trashRestoreInput]{
	Name:   "trash_restore",
	Doc:    "Bring a file back from the vault's trash. Never replaces one.",
	Traits: Traits{Local: true, Paths: []string{"to"}},
	Plan:   func(ctx context.Context, d *Draft, in trashRestoreInput) error { return d.Restore(ctx, in.Path, in.To) },
}
