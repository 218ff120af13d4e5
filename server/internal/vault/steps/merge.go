package steps

import (
	"context"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Merge returns the reversal that keeps later edits. It restates the change to
// each edited file as if the edit had come first, where the two do not touch and
// accept agrees. ChangedSince then names the files for which that failed.
func (r *Reversal) Merge(ctx context.Context, accept func(path string, present, merged []byte) bool) *Reversal {
	restated := *r.entry
	restated.Files = slices.Clone(r.entry.Files)
	for i, file := range restated.Files {
		now := r.present[file.To]
		// Undoing a file's creation would take the later edits along with it.
		created := file.From == "" || journal.InTrash(file.From)
		if created || journal.InTrash(file.To) || now.Kind != store.File || now.Hash == file.After {
			continue
		}
		merged, before := now.Data, now.Hash
		if file.Before != file.After {
			if file.Patch == nil || int64(len(now.Data)) < now.Size {
				continue
			}
			var ok bool
			if merged, ok = file.Patch.TakeBack(ctx, now.Data); !ok {
				continue
			}
			before = store.Hash(merged)
		}
		if accept(file.To, now.Data, merged) {
			restated.Files[i] = journal.File{From: file.From, To: file.To, Before: before, After: now.Hash, Image: merged, HasImage: true}
		}
	}
	return newReversal(&restated, r.present, r.Folders)
}
