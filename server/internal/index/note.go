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

// note is one version of a file, of any kind. It never changes once indexed.
// Its strings lie within text wherever they can.
type note struct {
	File
	text       string // a note's text; a canvas's strings, each ending a line
	pieces     []format.Piece
	aliases    []string
	properties markdown.Properties
	links      []link
	tags       []Tag
	tasks      []TaskSpan
	cost       int32 // roughly, its number of postings
	searched   bool
	reshaped   bool // see terms.Normalizer
	unread     bool
}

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

// Tag is one use of a tag.
type Tag struct {
	Folded string
	At     int32
}

// TaskSpan is where a task's text, all that follows its checkbox, lies in a note's.
type TaskSpan struct {
	Start, End, Line int32
	Status           rune
}

// Note is one version of a file, of any kind. It is valid only inside Read.
type Note struct {
	n  *note
	id postings.ID
}

// ID is the note's number in the view that gave it.
func (n Note) ID() postings.ID { return n.id }

// Path is the file's path.
func (n Note) Path() string { return n.n.Path }

// File describes the file.
func (n Note) File() File { return n.n.File }

// Title is the name that Obsidian shows for the note.
func (n Note) Title() string { return titleOf(n.Path()) }

func titleOf(file string) string { return strings.TrimSuffix(baseName(file), path.Ext(file)) }

// Searched reports whether search looks at the note's name and text.
func (n Note) Searched() bool { return n.n.searched }

// Reshaped reports whether text without spaces may read differently folded than raw.
func (n Note) Reshaped() bool { return n.n.reshaped }

// PeekText gives the text without copying it. It may lie in a mapped file, so no
// part of it may leave Read or its goroutine: clone what goes into an answer.
func (n Note) PeekText() string { return n.n.text }

// Aliases gives the note's other names.
func (n Note) Aliases() []string { return n.n.aliases }

// Properties gives the frontmatter, which the caller must not change.
func (n Note) Properties() markdown.Properties { return n.n.properties }

// Pieces is set where the text is not the file's own, but strings drawn from it.
func (n Note) Pieces() []format.Piece { return n.n.pieces }

// Tasks lists the tasks in order. The list may not leave Read.
func (n Note) Tasks() []TaskSpan { return n.n.tasks }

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
