package index

import (
	"context"
	"maps"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
)

type vault map[string]string

var (
	background = context.Background()
)

func put(ix *Index, path, text string) {
	var data []byte
	if format.HasText(path) {
		data = []byte(text)
	}
	ix.Put(File{Path: path, Size: int64(len(text)), Modified: int64(len(text) % 7)}, data)
}

func (files vault) index() *Index {
	ix := New()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		put(ix, path, files[path])
	}
	return ix
}

// view is safe to keep, as nothing changes its index.
func (files vault) view() *View { return viewOf(files.index().Scope(nil)) }

func viewOf(s *Scope) (view *View) {
	_ = s.Read(func(v *View) error { view = v; return nil })
	return view
}
