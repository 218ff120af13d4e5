package index

import (
	"slices"
	"strings"
	"sync"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
)

// nameCache gives a view's resolver the visible files of each name.
type nameCache struct {
	view  *View
	known sync.Map // only of names that many files have
}

func (c *nameCache) named(name string) (files []namedFile) {
	const worthKeeping = 4
	if known, found := c.known.Load(name); found {
		return known.([]namedFile)
	}
	c.view.lookup(nameTable, name, func(list postings.List) {
		for id := range list.All {
			if c.view.live.Has(id) {
				files = append(files, newNamedFile(c.view.pathOf(id)))
			}
		}
	})
	if slices.SortFunc(files, namedFile.compare); len(files) >= worthKeeping {
		c.known.Store(strings.Clone(name), files)
	}
	return files
}
