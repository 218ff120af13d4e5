package markdown

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// NoteKind says which plugin shows a note in a view of its own.
type NoteKind string

// The notes that mark themselves with a property. An ordinary note has the kind "".
const (
	Board   NoteKind = "kanban"
	Drawing NoteKind = "excalidraw"
)

// newDoc reads all that must be known before the body is scanned.
func newDoc(text string) *Doc {
	d := &Doc{Text: text, data: len(text), definitions: len(text)}
	d.readFrontmatter()
	switch {
	case d.marked(Drawing):
		d.Kind = Drawing
		d.findDrawing()
	case d.marked(Board):
		d.Kind = Board
		fallthrough
	default:
		d.findBoardSettings()
	}
	return d
}

// marked reports whether the plugin's property is there, and is what JavaScript calls true.
func (d *Doc) marked(kind NoteKind) bool {
	if !mayBe(kind, d.Text[:d.Body]) {
		return false
	}
	name := string(kind) + "-plugin"
	if d.frontmatterErr != nil {
		return strings.Contains(d.Text[:d.Body], "\n"+name+":")
	}
	value, _ := d.Properties.Get(name)
	switch value.Kind {
	case Null, Text:
		return value.Text != ""
	case Bool, Number:
		return value.Text != "false" && value.Text != "0"
	}
	return true
}

// mayBe is a quick test, which most notes fail.
func mayBe(kind NoteKind, text string) bool {
	yaml, _, _ := findFrontmatter(text)
	return strings.Contains(yaml.In(text), string(kind)+"-plugin")
}

// Tail returns where the part of a note starts that belongs to no section, or
// its length: a board's archive and settings, a drawing's data, and the footnote
// and link definitions that end the text.
func (d *Doc) Tail() int {
	last := len(d.Headings) - 1
	for last >= 0 && d.Headings[last].Span.Start >= d.data {
		last--
	}
	if rule, ok := d.archiveRule(last); ok {
		return rule
	}
	return min(d.definitions, d.data)
}

// checkTail refuses lines that a plugin would drop, or take for its own data.
func (d *Doc) checkTail(p placement) error {
	switch {
	case d.data == len(d.Text):
	case d.Kind != Drawing:
		if strings.Contains(p.content, boardSettings) {
			return errors.New("the board's settings are kept as they are; leave them out of content, or change them with find")
		}
	case p.at.End > d.data:
		return fmt.Errorf("from line %d on the note is the drawing's data, which Excalidraw rebuilds at each save; write above it",
			LineAt(d.Text, d.data))
	case drawingData(p.content, Span{0, len(p.content)}) < len(p.content):
		return errors.New("the drawing's data is kept as it is; leave its headings out of content")
	}
	return nil
}

// withoutTail takes off the end of content a copy of the plugin's part of the tail.
func (d *Doc) withoutTail(content string) string {
	if d.data == len(d.Text) {
		return content
	}
	trimmed := strings.TrimRight(matchEndings(d.Text, content), " \t\r\n")
	for _, text := range []string{d.Text, d.WithoutPayload()} {
		for _, start := range []int{d.Tail(), d.data} {
			if rest, ok := strings.CutSuffix(trimmed, strings.TrimSpace(text[start:])); ok && len(rest) < len(trimmed) {
				return rest[:endOfText(rest, Span{0, len(rest)})]
			}
		}
	}
	return content
}

// definitionAt is a footnote or a link definition at the top level.
type definitionAt struct {
	label string // folded, with its brackets
	lines Span
}

// definitionsIn lists the definitions in part, which starts a top-level block.
func definitionsIn(text string, part Span) (found []definitionAt) {
	for _, l := range layout(text, part) {
		top := l.in.top()
		start := l.leaf.Start
		if top.is(footnote) {
			start = top.marker.Start
			if byteAt(text, l.Start) == '[' { // to its author this is no part of the footnote above
				if _, _, ok := definition(text[:l.End], l.Start); ok {
					start = l.Start
				}
			}
		} else if top != nil || l.leaf.kind != linkDefinition {
			continue
		}
		if start >= l.Start {
			label, _, _ := strings.Cut(text[start:], "]:")
			found = append(found, definitionAt{foldText(label + "]"), l.Span})
		}
		found[len(found)-1].lines.End = wholeLines(text, l.Span).End
	}
	return found
}

// takeDefinitions handles the definitions that end content and that the tail
// has too: each replaces its namesake there, so that a label stays defined once.
func (d *Doc) takeDefinitions(content string) (text, rest string) {
	if d.definitions >= d.data || !strings.Contains(content, "]:") {
		return d.Text, content
	}
	content = matchEndings(d.Text, content)
	kept := map[string]Span{}
	for _, old := range slices.Backward(definitionsIn(d.Text, Span{d.definitions, d.data})) {
		kept[old.label] = old.lines // the first counts
	}
	var inNote, inContent []Splice
	for _, given := range definitionsIn(content, Span{0, len(content)}) {
		if old, ok := kept[given.label]; ok {
			inNote = append(inNote, Splice{trimSpan(d.Text, old), trimSpan(content, given.lines).In(content)})
			inContent = append(inContent, Splice{Span: given.lines})
			delete(kept, given.label)
		}
	}
	if inContent == nil {
		return d.Text, content
	}
	content = Apply(content, inContent...)
	return Apply(d.Text, inNote...), content[:endOfText(content, Span{0, len(content)})]
}

// onlyDefinitions reports whether content is nothing but footnote and link definitions.
func onlyDefinitions(content string) bool {
	start := skip(content, 0, isSpace)
	return byteAt(content, start) == '[' && scanBlocks(content).definitions <= start
}
