package tools

import (
	"strconv"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/base"
)

// baseVault shows a base the caller's view of the index, and so nothing that policy hides.
type baseVault struct {
	view      *index.View
	backlinks map[string][]string
}

func (v *baseVault) Paths() []string { return v.view.Paths() }

func (v *baseVault) Resolve(target, from string) (string, bool) {
	return v.view.Resolver().Resolve(target, from)
}

func (v *baseVault) File(path string) base.File {
	stat, _ := v.view.File(path)
	file := base.File{
		Size: stat.Size, Created: time.Unix(0, stat.Created), Modified: time.Unix(0, stat.Modified),
		Properties: baseObject(v.view.Properties(path)), Tags: v.view.TagsOf(path),
	}
	for _, link := range v.view.Outlinks(path) {
		file.Links = append(file.Links, base.Link{Target: link.Target, Subpath: link.Subpath, Embed: link.Embed})
	}
	return file
}

// Backlinks turns all links around at once. A base asks about every file, and asking the index
// for each would go over the links to "Index" once for every note of that name.
func (v *baseVault) Backlinks(path string) []string {
	if v.backlinks == nil {
		v.backlinks = map[string][]string{}
		for _, from := range v.view.Paths() {
			for _, link := range v.view.Outlinks(from) {
				sources := v.backlinks[link.Path]
				if link.Target != "" && link.Path != "" && (sources == nil || sources[len(sources)-1] != from) {
					v.backlinks[link.Path] = append(sources, from)
				}
			}
		}
	}
	return v.backlinks[path]
}

func baseObject(properties markdown.Properties) base.Object {
	object := make(base.Object, len(properties))
	for i, property := range properties {
		object[i] = base.Field{Name: property.Name, Value: baseValue(property.Value)}
	}
	return object
}

func baseValue(value markdown.Value) base.Value {
	switch value.Kind {
	case markdown.Null:
		return nil
	case markdown.Bool:
		return value.Text == "true"
	case markdown.Number:
		// As in note_read, a number such as the postcode 01234 stays text.
		written, _ := value.MarshalJSON()
		if n, err := strconv.ParseFloat(string(written), 64); err == nil {
			return n
		}
	case markdown.List:
		items := make([]base.Value, len(value.Items))
		for i, item := range value.Items {
			items[i] = baseValue(item)
		}
		return items
	case markdown.Map:
		return baseObject(value.Fields)
	}
	return value.Text
}
