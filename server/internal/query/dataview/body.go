package dataview

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// A body is what only a scan of a note's text can tell.
type body struct {
	fields query.Object // inline, in order, with repeats
	lists  query.Object // the implicit fields of "file" that are lists
	tasks  []*item
}

type bodyKey struct{ zone *time.Location }

func (e *evaluator) body(p *page) *body {
	e.Spend(2 * callSteps)
	return e.cachedBody(p)
}

func (e *evaluator) cachedBody(p *page) *body {
	return query.Derive(e.Vault, p.path, bodyKey{e.zone()}, func() *body {
		return readBody(p, e.Vault.Text(p.path), valueReader{p.path, e.zone()})
	})
}

func readBody(p *page, note string, values valueReader) *body {
	doc, found := markdown.ScanItems(note)
	b := &body{}
	links := readLinks(doc, p.path)
	items := readItems(doc, found, links, values)
	inItem := map[int]bool{} // by line, from 0
	for _, it := range items {
		if it.isTask() {
			b.tasks = append(b.tasks, it)
		} else {
			b.fields = append(b.fields, it.fields...)
		}
		for line := range it.lineCount {
			inItem[it.line+line] = true
		}
	}
	b.readLines(doc, inItem, values)

	exact := readTags(doc, p)
	var withParents []string
	for _, tag := range exact {
		const longestParent = 1024 // without which a tag of slashes would take quadratic time
		for end := len(tag); end > 0; end = strings.LastIndexByte(tag[:min(end, longestParent)], '/') {
			withParents = append(withParents, tag[:end])
		}
	}
	b.lists = query.Object{
		{Name: "tags", Value: listOf(distinct(withParents))}, {Name: "etags", Value: listOf(exact)},
		{Name: "tasks", Value: listOf(b.tasks)}, {Name: "lists", Value: listOf(items)},
		{Name: "outlinks", Value: inDataviewOrder(links)}, {Name: "aliases", Value: listOf(p.aliases())},
	}
	return b
}

// readLines takes the fields of the lines outside list items. Dataview does not skip code.
func (b *body) readLines(doc *markdown.Doc, inItem map[int]bool, values valueReader) {
	const longestLine = 32 << 10
	number := strings.Count(doc.Text[:doc.Body], "\n")
	for line := range strings.Lines(doc.Text[doc.Body:]) {
		if len(line) <= longestLine && strings.Contains(line, "::") && !inItem[number] {
			fields := apart(bracketedFields(line))
			if len(fields) == 0 {
				fields = wholeLineField(line)
			}
			b.fields = append(b.fields, values.typed(fields)...)
		}
		number++
	}
}

func readTags(doc *markdown.Doc, p *page) (tags []string) {
	for _, tag := range doc.Tags {
		if !tag.InProperty {
			tags = append(tags, "#"+norm.NFC.String(tag.Name))
		}
	}
	for _, tag := range p.frontmatterTags() {
		tags = append(tags, "#"+strings.TrimPrefix(tag, "#"))
	}
	return distinct(tags)
}

// A placedLink is a link and where it stands in its note.
type placedLink struct {
	*link
	line       int
	inProperty bool
}

// readLinks gives a note's links in file order.
func readLinks(doc *markdown.Doc, path string) (links []placedLink) {
	kept := func(s string) string { return strings.Clone(norm.NFC.String(s)) }
	for _, found := range doc.Links {
		if found.Definition {
			continue
		}
		written := found.Span.In(doc.Text)
		parts, _ := text.ParseWikilink(written)
		if label, _, isMarkdown := strings.Cut(strings.TrimLeft(written, "!["), "]("); found.Markdown && isMarkdown {
			parts.Display = label
		}
		l := &link{
			target: kept(found.Target), subpath: cleanSubpath(kept(found.Subpath)), display: kept(parts.Display),
			embed: found.Embed, from: path,
		}
		links = append(links, placedLink{l, found.Line, found.InProperty})
	}
	return links
}

// inDataviewOrder lists the links of properties, then other links, then embeds.
func inDataviewOrder(links []placedLink) []Value {
	var properties, plain, embeds []Value
	for _, l := range links {
		switch {
		case l.inProperty:
			properties = append(properties, l.link)
		case l.embed:
			embeds = append(embeds, l.link)
		default:
			plain = append(plain, l.link)
		}
	}
	return slices.Concat(properties, plain, embeds)
}
