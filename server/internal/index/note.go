package index

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/base"
)

const bom = "\ufeff"

// note is one version of a file, of any kind. It never changes once indexed.
// Its strings lie within text wherever they can.
type note struct {
	File
	text       string // a note's text; a canvas's strings, each ending a line
	cards      []card // of a canvas
	aliases    []string
	properties markdown.Properties
	links      []link
	tags       []tag
	tasks      []task
	cost       int32 // roughly, its number of postings
	kind       kind
	reshaped   bool // see folder
	unread     bool
}

// card ties a string of a canvas to its line in the file.
type card struct{ start, line int32 }

type link struct {
	target   string
	subpath  *string // few links have one
	at, line int32
	embed    bool
}

func newLink(l markdown.Link) link {
	kept := link{target: l.Target, at: int32(l.Span.Start), line: int32(l.Line), embed: l.Embed}
	if l.Subpath != "" {
		kept.subpath = new(l.Subpath)
	}
	return kept
}

type tag struct {
	folded string
	at     int32
}

type task struct {
	start, end, line int32
	status           rune
	due              day
}

func (n *note) searched() bool { return n.kind == markdownNote || n.kind == canvasNote }

// title is the name that Obsidian shows for a note.
func (n *note) title() string { return strings.TrimSuffix(baseName(n.Path), path.Ext(n.Path)) }

// fileLine converts a place in text, which is on this line of it, to a line of the file.
func (n *note) fileLine(at, line int) int {
	if n.kind != canvasNote {
		return line
	}
	i, found := slices.BinarySearchFunc(n.cards, int32(at), func(c card, at int32) int { return cmp.Compare(c.start, at) })
	if !found {
		i--
	}
	return int(n.cards[i].line)
}

// parsed is a note with what the shared tables need of it, all worked out before they are locked.
type parsed struct {
	note     *note
	size     noteSize
	linkKeys []string
	tags     []spelledTag
	problem  string
}

type spelledTag struct{ folded, spelling string }

func parse(f File, data []byte, t *tally) parsed {
	p := parsed{note: &note{File: f, kind: kindOf(f.Path)}}
	n := p.note
	text, _ := markdown.Decode(data)
	text = strings.TrimPrefix(text, bom)
	switch n.kind {
	case markdownNote:
		p.readMarkdown(text, t)
	case canvasNote:
		p.readCanvas(text)
	case baseNote:
		for _, ref := range base.Links(text) {
			p.linkKeys = append(p.linkKeys, linkKey(ref.Target))
		}
	}
	for _, l := range n.links {
		p.linkKeys = append(p.linkKeys, linkKey(l.target))
	}
	if n.searched() {
		p.size.words = uint32(t.add(n.text, 1))
		p.size.nameWords = uint32(t.add(n.title(), inName))
		for _, alias := range n.aliases {
			t.add(alias, inAlias)
		}
	}
	n.reshaped = t.reshaped
	const fixedCost = 8
	n.cost = int32(fixedCost + len(t.entries) + len(t.buf)/64 + len(p.linkKeys) + len(p.tags))
	return p
}

func (p *parsed) readMarkdown(text string, t *tally) {
	n, doc := p.note, markdown.Scan(text)
	n.text, n.properties, n.aliases = text, doc.Properties, doc.Aliases()
	for _, heading := range doc.Headings {
		t.add(heading.Text, inHeading)
	}
	n.links = make([]link, len(doc.Links))
	for i, l := range doc.Links {
		n.links[i] = newLink(l)
	}
	n.tags = make([]tag, len(doc.Tags))
	seen := map[string]bool{}
	for i, found := range doc.Tags {
		folded := foldName(found.Name)
		n.tags[i] = tag{folded, int32(found.Span.Start)}
		if !seen[folded] {
			seen[folded] = true
			p.tags = append(p.tags, spelledTag{folded, found.Name})
		}
	}
	slices.SortStableFunc(n.tags, func(a, b tag) int { return cmp.Compare(a.at, b.at) })
	n.tasks = make([]task, len(doc.Tasks))
	for i, found := range doc.Tasks {
		span := found.Span
		n.tasks[i] = task{int32(span.Start), int32(span.End), int32(found.Line), found.Status, dueDay(text[span.Start:span.End])}
		p.size.countTask(found.Status)
	}
}

// readCanvas keeps the canvas's decoded strings in place of its JSON.
func (p *parsed) readCanvas(source string) {
	refs, err := canvas.Refs(source)
	if err != nil {
		p.problem = err.Error()
		return
	}
	n := p.note
	var text []byte
	for _, ref := range refs {
		at := len(text)
		n.cards = append(n.cards, card{int32(at), int32(ref.Line)})
		text = append(append(text, ref.Value...), '\n')
		for _, l := range cardLinks(ref) {
			l.Target, l.Subpath = strings.Clone(l.Target), strings.Clone(l.Subpath)
			l.Span.Start, l.Line = at+l.Span.Start, ref.Line
			n.links = append(n.links, newLink(l))
		}
	}
	n.text = string(text)
}

func cardLinks(ref canvas.Ref) []markdown.Link {
	switch {
	case ref.Field == "text":
		return markdown.Scan(ref.Value).Links
	case (ref.Field == "file" || ref.Field == "background") && ref.Value != "":
		// These hold a path from the root, never a name to look for.
		return []markdown.Link{{Target: "/" + ref.Value, Subpath: ref.Subpath, Embed: true}}
	}
	return nil
}
