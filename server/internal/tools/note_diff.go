package tools

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/diff"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

type noteDiffInput struct {
	Path      string  `json:"path"`
	Content   *string `json:"content,omitzero" doc:"Proposed text"`
	OtherPath string  `json:"otherPath,omitzero"`
	From      int     `json:"from,omitzero" min:"1" doc:"File Recovery version; 1 is the newest"`
	To        int     `json:"to,omitzero" min:"1" doc:"Default: the present text"`
	Cursor    string  `json:"cursor,omitzero"`
}

type noteDiffResult struct {
	Path       string `json:"path"`
	Diff       string `json:"diff"`
	NextCursor string `json:"nextCursor,omitzero"`
}

var noteDiff = Read[noteDiffInput, noteDiffResult]{
	Name:   "note_diff",
	Doc:    "Unified diff of a note against content, otherPath or File Recovery versions. With none of them, the last change made through this server.",
	Traits: Traits{Presets: Full | SafeLocal | ReadOnly},
	Run: func(ctx context.Context, c *Call, in noteDiffInput) (result noteDiffResult, err error) {
		if count(in.Content != nil, in.OtherPath != "", in.From+in.To > 0) > 1 {
			return result, fault.InvalidArgument.Errorf("give only one of content, otherPath, and from with to")
		}
		note, err := c.Read(ctx, in.Path, vault.Note)
		if err != nil {
			return result, err
		}
		printed, err := in.diff(ctx, c, note)
		if err != nil {
			return result, err
		}
		result.Path = note.Path
		result.Diff, _, result.NextCursor, err = pageText(printed, store.Revision(store.Hash([]byte(printed))), in.Cursor, c.ResultBytes-sizeOf(result))
		return result, err
	},
}

func (in noteDiffInput) diff(ctx context.Context, c *Call, note vault.Text) (string, error) {
	switch {
	case in.Content != nil:
		content, _ := markdown.Preserve(note.Text, *in.Content) // as a write of it would
		return diff.Unified("a/"+note.Path, "b/"+note.Path, []byte(note.Text), []byte(content), diff.Whole), nil
	case in.OtherPath != "":
		other, err := c.Read(ctx, in.OtherPath, vault.Note)
		if err != nil {
			return "", err
		}
		return diff.Unified("a/"+note.Path, "b/"+other.Path, []byte(note.Text), []byte(other.Text), diff.Whole), nil
	case in.From+in.To > 0:
		return c.VersionDiff(ctx, note.Path, in.From, in.To)
	}
	return c.LastChange(note.Path, c.MayUse)
}
