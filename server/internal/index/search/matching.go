package search

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
)

// Matching lists in order the notes and canvases of a folder that answer a
// query in full. Nothing is ranked, corrected or excluded.
func Matching(ctx context.Context, v *index.View, q *Query, folder string) (paths []string, err error) {
	r := newRun(ctx, v)
	defer r.release()
	area := index.Area{Folder: folder}
	within := r.In(area)
	within.Keep(r.Searched())
	found := r.filter(q.root, within)
	if r.stopped() {
		return nil, r.err
	}
	for id := range v.InOrder(area) {
		if found.Has(id) {
			paths = append(paths, v.Note(id).Path())
		}
	}
	return paths, nil
}

// Holding is Matching for the files that hold any of some texts, whatever their case and accents.
func Holding(ctx context.Context, v *index.View, texts []string) ([]string, error) {
	root := &node{op: opAny}
	for _, text := range texts {
		root.children = append(root.children, &node{op: opText, needle: newNeedle(text, true, false)})
	}
	return Matching(ctx, v, &Query{root: root}, "")
}
