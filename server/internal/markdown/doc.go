// Package markdown reads Obsidian notes and edits them by splice.
//
// Offsets are bytes into the whole text, byte order mark included, and lines
// count from 1. Nothing is ever re-serialised: an edit replaces spans, so every
// byte outside them survives.
//
// An edit by line number or by literal text is taken at its word. One by heading,
// block or anchor also keeps the meaning of its neighbours (see placement), and
// stays clear of the note's tail, which belongs to no section (see Doc.Tail).
package markdown

import "strings"

// Doc is what one pass over a note found. Its strings are substrings of Text
// unless they needed decoding, and each list is in file order.
type Doc struct {
	Text       string
	Body       int       // offset after the byte order mark and the frontmatter
	Headings   []Heading // without those in quotes and lists, which links cannot reach
	Links      []Link
	Tags       []Tag
	Tasks      []Task
	Properties Properties
	Kind       NoteKind
	Payload    Span // a drawing's picture, which is not scanned; zero if there is none

	frontmatterErr    error
	data, definitions int   // where a plugin's data and the closing definitions start, or len(Text)
	starts            []int // of the top-level blocks and list items; only from scanBlocks
}

// Heading is an ATX or an underlined heading.
type Heading struct {
	Text        string // as written, markup included
	Level, Line int
	Span        Span // its lines, without the last line ending
	TextSpan    Span
}

// Link is a link or an embed that points into the vault.
type Link struct {
	Target     string // the decoded path part; "" means this note
	Subpath    string // decoded, with its '#', or ""
	Line       int
	Embed      bool
	Markdown   bool
	InProperty bool
	Definition bool // a reference definition, "[label]: target"
	yaml       yamlQuoting
	Span       Span // the whole link, with the '!' of an embed

	path, subpath Span // as written; within the decoded value if yaml is yamlEscaped
}

// Tag is a tag in the body or an item of the tags property.
type Tag struct {
	Name       string // without '#'
	Line       int
	InProperty bool
	Span       Span // the name alone; empty if YAML escapes hide it
}

// Task is a list item that opens with a checkbox.
type Task struct {
	Line     int
	Status   rune
	Span     Span // the first line's text after the checkbox
	Box      Span // the status character
	Heading  Span // the text of the nearest heading above; empty if there is none
	Indented bool // its bullet does not start the line, or the quote
}

// Scan reads a note in time linear in its length. Any text is a valid note.
func Scan(text string) *Doc {
	doc := newDoc(text)
	(&scanner{doc: doc, text: text}).run()
	return doc
}

// scanBlocks is Scan without the body's links and tags, which an edit by place does not need.
func scanBlocks(text string) *Doc {
	doc := newDoc(text)
	(&scanner{doc: doc, text: text, skipInline: true}).run()
	return doc
}

// FrontmatterError says why the frontmatter cannot be read. It is nil when
// there is none or it is valid.
func (d *Doc) FrontmatterError() error { return d.frontmatterErr }

// Aliases returns the note's other names.
func (d *Doc) Aliases() []string {
	value, _ := d.Properties.Get("aliases")
	var names []string
	for _, item := range value.asItems() {
		if name := strings.TrimSpace(item.Text); name != "" {
			names = append(names, name)
		}
	}
	return names
}
