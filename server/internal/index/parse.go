package index

import (
	"cmp"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// parsed is a note with what the shared tables need of it, all worked out before they are locked.
type parsed struct {
	note     *note
	size     noteSize
	linkKeys []string
	tags     []spelledTag
	problem  string
}

type spelledTag struct{ folded, spelling string }

func parse(f File, data []byte, t *terms.Tally) parsed {
	kind := format.Of(f.Path)
	n := &note{File: f, searched: kind.Searched}
	p := parsed{note: n}
	var content format.Content
	if kind.Text != nil {
		source, _ := markdown.Decode(data)
		var err error
		if content, err = kind.Text.Read(strings.TrimPrefix(source, "\ufeff")); err != nil {
			p.problem = err.Error()
		}
	}
	n.text, n.pieces = content.Text, content.Pieces
	for _, l := range content.Links {
		n.links, p.linkKeys = append(n.links, newLink(l)), append(p.linkKeys, linkKey(l.Target))
	}
	for _, target := range content.Mentions {
		p.linkKeys = append(p.linkKeys, linkKey(target))
	}
	var fields terms.Fields
	if doc := content.Doc; doc != nil {
		p.readMarkdown(doc)
		for _, heading := range doc.Headings {
			fields.Headings = append(fields.Headings, heading.Text)
		}
	}
	if n.searched {
		fields.Text, fields.Name, fields.Aliases = n.text, titleOf(f.Path), n.aliases
	}
	p.size.Lengths = t.Count(fields)
	n.reshaped = t.Reshaped
	const fixedCost = 8
	n.cost = int32(fixedCost + len(t.Entries) + len(n.text)/64 + len(p.linkKeys) + len(p.tags))
	return p
}

func (p *parsed) readMarkdown(doc *markdown.Doc) {
	n := p.note
	n.properties, n.aliases = doc.Properties, doc.Aliases()
	seen := map[string]bool{}
	for _, found := range doc.Tags {
		folded := text.Fold(found.Name)
		n.tags = append(n.tags, Tag{folded, int32(found.Span.Start)})
		if !seen[folded] {
			seen[folded] = true
			p.tags = append(p.tags, spelledTag{folded, found.Name})
		}
	}
	slices.SortStableFunc(n.tags, func(a, b Tag) int { return cmp.Compare(a.At, b.At) })
	for _, found := range doc.Tasks {
		n.tasks = append(n.tasks, TaskSpan{int32(found.Span.Start), int32(found.Span.End), int32(found.Line), found.Status})
		p.size.countTask(found.Status)
	}
}
