package app

import (
	"context"
	"path"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

var (
	childrenSnippet = snippet{function: "children", files: []string{"inside", "children"}}
	carrySnippet    = snippet{"carry", []string{"inside", "guard", "carry"}, true}
	makeLikeSnippet = snippet{"makeLike", []string{"inside", "guard", "folders", "make-like"}, true}
)

// Children lists folders as they are on disk, in one call.
func (s *Store) Children(ctx context.Context, folders []string) (paths []string, err error) {
	for _, folder := range folders {
		if err := checkPath(folder); err != nil {
			return nil, err
		}
	}
	if len(folders) > 0 {
		err = s.query(ctx, childrenSnippet, input{Paths: folders}, &paths)
	}
	return paths, err
}

// lookCarried is look for a step that carries, whose file Find might follow or respell.
func (s *Store) lookCarried(ctx context.Context, step store.Step) (outcome, error) {
	paths, err := s.Children(ctx, []string{path.Dir(step.Path), path.Dir(step.To)})
	switch {
	case slices.Contains(paths, step.Path):
		return untouched, err
	case slices.Contains(paths, step.To):
		return applied, err
	}
	return unclear, err
}
