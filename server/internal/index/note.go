package index

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// Note is one version of a file, of any kind. It is valid only inside Read.
type Note struct {
	segment   *segment
	place, id postings.ID // in the segment, and in the view
}

// ID is the note's number in the view that gave it.
func (n Note) ID() postings.ID { return n.id }

// Path is the file's path.
func (n Note) Path() string { return n.segment.paths[n.place] }

// File describes the file.
func (n Note) File() File { return n.segment.describe(n.place) }

// Title is the name that Obsidian shows for the note.
func (n Note) Title() string { return titleOf(n.Path()) }

func titleOf(file string) string { return strings.TrimSuffix(baseName(file), path.Ext(file)) }

// Searched reports whether search looks at the note's name and text.
func (n Note) Searched() bool { return n.segment.is(n.place, isSearched) }

// Reshaped reports whether text without spaces may read differently folded than raw.
func (n Note) Reshaped() bool { return n.segment.is(n.place, isReshaped) }

// PeekText gives the text without copying it. It may lie in a mapped file, so no
// part of it may leave Read or its goroutine: clone what goes into an answer.
func (n Note) PeekText() string {
	_, b := n.content()
	return b.text
}

func (n Note) record() *record { return &n.segment.records[n.place] }

// content gives the note's body, and the record that says where its parts end.
func (n Note) content() (*record, body) {
	if g := n.segment.glance; g != nil && n.segment.is(n.place, isSkimmed) {
		whole := g.reopen(n.File())
		return &whole.record, whole.body
	}
	return n.record(), n.segment.body(n.place)
}

// fact gives one part of the note's facts, without copying it.
func (n Note) fact(which int) string {
	var start uint32
	r, b := n.content()
	if which > 0 {
		start = r.factEnds[which-1]
	}
	return b.facts[start:r.factEnds[which]]
}

// ownFact is fact, in memory that may be kept.
func (n Note) ownFact(which int) string { return n.segment.own(n.fact(which)) }

// own copies a part of the segment, unless that is on the heap already.
func (s *segment) own(part string) string {
	if s.file == nil {
		return part
	}
	return strings.Clone(part)
}

// Aliases gives the note's other names.
func (n Note) Aliases() (aliases []string) {
	for d := decoder(n.ownFact(aliasFact)); d != ""; {
		aliases = append(aliases, d.string())
	}
	return aliases
}

// Properties gives the frontmatter.
func (n Note) Properties() markdown.Properties {
	_, b := n.content()
	d := decoder(n.segment.own(b.properties))
	if d == "" {
		return nil
	}
	return d.properties(nil)
}

func (n Note) links(yield func(link) bool) {
	for d := decoder(n.fact(linkFact)); d != "" && yield(d.link()); { //nolint:revive // the condition does it all
	}
}

// Pieces is set where the text is not the file's own, but strings drawn from it.
// The list may not leave Read.
func (n Note) Pieces() []format.Piece { return arrayOf[format.Piece](n.fact(pieceFact)) }

// FileLine converts a place in the text, which is on this line of it, to a line of the file.
func (n Note) FileLine(at, line int) int {
	pieces := n.Pieces()
	if len(pieces) == 0 {
		return line
	}
	i, found := slices.BinarySearchFunc(pieces, at, func(p format.Piece, at int) int { return cmp.Compare(p.Start, at) })
	if !found {
		i--
	}
	return pieces[i].Line
}
