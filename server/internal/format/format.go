// Package format is the one table of the kinds of file in a vault.
//
// The index, link repair and diffs never look at a file's extension. They ask
// Of for its Kind, which says what text the file offers to search, which other
// files it names, and how to rewrite such a name without touching another byte.
// A new kind is a file that implements Text, and a line in the table.
package format

import (
	"path"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// The extensions of the kinds that tools work on by name.
const (
	Note   = ".md"
	Canvas = ".canvas"
	Base   = ".base"
	PDF    = ".pdf"
)

// Kind is what is known of a file from its name. The zero Kind is an unknown file.
type Kind struct {
	// Text is nil for a file whose bytes are not read.
	Text Text
	// Searched is set if search looks at the file's name and text.
	Searched bool
	// Attachment is set if Obsidian shows the file as an attachment.
	Attachment bool
}

var kinds = func() map[string]Kind {
	table := map[string]Kind{
		Note:   {Text: note{}, Searched: true},
		Canvas: {Text: jsonCanvas{}, Searched: true},
		Base:   {Text: baseFile{}},
		".txt": {},
	}
	const attachments = ".pdf .avif .bmp .gif .jpeg .jpg .png .svg .webp " +
		".flac .m4a .mp3 .ogg .wav .webm .3gp .mkv .mov .mp4 .ogv"
	for extension := range strings.FieldsSeq(attachments) {
		table[extension] = Kind{Attachment: true}
	}
	return table
}()

// Extension returns a path's extension in lower case, with its dot.
func Extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Of returns the kind of the file at a path.
func Of(name string) Kind { return kinds[Extension(name)] }

// HasText reports whether a file's bytes are read as text.
func HasText(name string) bool { return Of(name).Text != nil }

// Known reports whether name ends in a type of file, rather than in the likes
// of "v1.2" or "Node.js".
func Known(name string) bool {
	_, known := kinds[Extension(name)]
	return known
}

// Text reads and repairs one kind of text file. Every method that returns a
// source changes only the bytes of what it was asked to change.
type Text interface {
	// Read returns what the index keeps of a file. source has no byte order mark.
	Read(source string) (Content, error)
	// Retarget passes every reference to a file through retarget.
	// It gives an UnparsedError for a file that it cannot read.
	Retarget(source string, retarget Retarget) (string, error)
	// EditMarkdown passes each piece of Markdown in the file through edit.
	EditMarkdown(source string, edit func(piece string) (string, error)) (string, error)
}

// Skimmer is a Text that can save time when only its words are wanted.
type Skimmer interface {
	// Skim is Read without the links. Doc has only aliases and headings, and may be nil unless wanted accepts one.
	Skim(source string, wanted func(part string) bool) Content
}

// Content is what a file says.
type Content struct {
	// Text is what search reads.
	Text string
	// Pieces is set where Text is not the file's own text, but strings drawn from it.
	Pieces []Piece
	// Doc is the scan of a note, and nil for other kinds.
	Doc *markdown.Doc
	// Links are the file's edges in the graph. Their spans lie in Text.
	Links []markdown.Link
	// Mentions are the path parts of references that a rename repairs, but that are no edges.
	Mentions []string
}

// Piece ties the part of Content.Text from Start on to a line of the file.
type Piece struct{ Start, Line int }

// Reference is a link, or anything else that names a file, as it is written.
type Reference struct {
	Target  string // the path part; "" is the file that holds it
	Subpath string // with its '#', or ""
	Syntax  Syntax
	// Relabel, in an answer, has a label that only repeated the old name repeat the new.
	Relabel bool
}

// Syntax is how a reference names its file.
type Syntax uint8

// The syntaxes of references.
const (
	Wikilink Syntax = iota
	MarkdownLink
	WholePath // from the vault's root, and never a name to look for
)

// Retarget says what a reference should become. An answer that equals the
// question leaves the reference as it is.
type Retarget func(Reference) (Reference, error)

// UnparsedError says why the references of a file could not be found.
type UnparsedError struct{ error }
