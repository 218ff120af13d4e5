package evaluate

import (
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// notes shows a query the caller's view of the index, and so nothing that policy hides.
type notes struct {
	view *index.View

	backlinks map[string][]string
	turned    bool // backlinks is complete
}

func (n *notes) Paths() []string { return n.view.Paths() }

func (n *notes) Text(path string) string { return n.view.Text(path) }

func (n *notes) Resolve(target, from string) (string, bool) {
	return n.view.Resolver().Resolve(target, from)
}

func (n *notes) Derived(path string, key any, derive func() any) any {
	return n.view.Derived(path, key, derive)
}

func (n *notes) DerivedAt(key any, derive func(path string) any) func(place int) any {
	return n.view.DerivedAt(key, derive)
}

func (n *notes) File(path string) query.File {
	stat, _ := n.view.File(path)
	file := query.File{
		Size: stat.Size, Created: time.Unix(0, stat.Created), Modified: time.Unix(0, stat.Modified),
		Properties: query.FromProperties(n.view.Properties(path)), Tags: n.view.TagsOf(path),
	}
	for _, link := range n.view.WrittenLinks(path) {
		file.Links = append(file.Links, query.Link{Target: link.Target, Subpath: link.Subpath, Embed: link.Embed})
	}
	return file
}

// Backlinks asks the index about the first few files, and then turns all links around at once.
// Asking for every file would go over the links to "Index" once for each note of that name.
func (n *notes) Backlinks(path string) []string {
	const askedSingly = 8
	if sources, known := n.backlinks[path]; known || n.turned {
		return sources
	}
	if n.backlinks == nil {
		n.backlinks = map[string][]string{}
	}
	if len(n.backlinks) < askedSingly {
		var sources []string
		for _, link := range n.view.Backlinks(path) {
			sources = append(sources, link.Path)
		}
		n.backlinks[path] = slices.Compact(sources)
		return n.backlinks[path]
	}
	n.backlinks, n.turned = n.view.LinkSources(), true
	return n.backlinks[path]
}
