package app

import (
	"context"
	"errors"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

var tryEditorSnippet = snippet{function: "tryEditor", files: []string{"save", "try-editor"}}

// EditorTrial says which of our assumptions about an editor the app has borne out.
type EditorTrial struct {
	Saved     bool // typing is in the file once we have asked for that
	CleanKept bool // asking leaves alone a note that was not typed in
	Active    bool // the editor in use names its file
	Tab       bool // so does a tab's state
}

// TryEditor opens a scratch note in a new tab, types in it, and closes the tab.
func (s *Store) TryEditor(ctx context.Context, path string) (trial EditorTrial, err error) {
	err = s.awaitIndex(ctx, func() error {
		if err := s.query(ctx, tryEditorSnippet, input{Path: path}, &trial); !errors.Is(err, store.ErrChanged) {
			return err
		}
		return notFound("File not found.")
	})
	return trial, err
}

// RecallsWrites reports whether the window still has the answer of the last writing snippet.
func (s *Store) RecallsWrites(ctx context.Context) (bool, error) {
	var answer string
	err := s.query(ctx, recallSnippet, input{}, &answer)
	return answer != "", err
}
