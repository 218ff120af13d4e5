package markdown

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// block is a leaf, kept only when a caller asks about blocks.
type block struct {
	Span
	kind    leafKind
	line    int
	outer   int // start of the top-level list, quote or leaf that holds it
	itemEnd int // for the first block of a list item, the end of the item and its children
	inItem  bool
	nested  bool
}

func (s *scanner) keepBlock() {
	b := block{Span: s.leaf.Span, kind: s.leaf.kind, line: s.leaf.line, outer: s.outer, nested: len(s.containers) > 0}
	b.inItem = b.nested && s.containers[len(s.containers)-1].kind == listItem
	s.blocks = append(s.blocks, b)
}

func (d *Doc) blocks() []block {
	s := scanner{doc: &Doc{Body: d.Body, Payload: d.Payload}, text: d.Text, keepBlocks: true}
	s.run()
	return s.blocks
}

// Paragraphs returns the body's blocks: each paragraph, list item, heading,
// table and piece of code. It scans the note again.
func (d *Doc) Paragraphs() []Span {
	blocks := d.blocks()
	spans := make([]Span, len(blocks))
	for i, b := range blocks {
		spans[i] = b.Span
	}
	return spans
}

// namedBlock is a block that has an id.
type namedBlock struct {
	id     string
	line   int
	caret  int
	text   Span // without the id, and without an item's marker and checkbox
	lines  Span // whole lines, with the id and an item's children
	inItem bool
}

// Block returns the text of the block with this id, without the id, and for a
// list item without its marker and checkbox. The error is a *TargetError.
func (d *Doc) Block(id string) (Span, error) {
	b, err := d.findBlock(id)
	return b.text, err
}

func (d *Doc) findBlock(id string) (namedBlock, error) {
	id = strings.TrimLeft(strings.TrimSpace(id), "#^")
	var found namedBlock
	var all, matches []string
	for _, b := range d.namedBlocks() {
		label := choice(b.id, b.line)
		if all = append(all, label); strings.EqualFold(b.id, id) {
			found, matches = b, append(matches, label)
		}
	}
	switch {
	case len(matches) == 1:
		return found, nil
	case len(matches) > 1:
		return namedBlock{}, &TargetError{Ambiguous: true, problem: "several blocks have this id, so work by line", choices: matches}
	case len(all) == 0:
		return namedBlock{}, &TargetError{problem: fmt.Sprintf("no block %.*q: the note has no block ids", maxChoiceLength, id)}
	}
	return namedBlock{}, &TargetError{problem: fmt.Sprintf("no block %.*q; choose one of", maxChoiceLength, id), choices: all}
}

func (d *Doc) namedBlocks() []namedBlock {
	var named []namedBlock
	blocks := d.blocks()
	for i, b := range blocks {
		if b.kind != paragraph && b.kind != heading && b.kind != table {
			continue
		}
		content := trimSpan(d.Text, b.Span)
		caret := blockIDStart(content.In(d.Text))
		if caret < 0 {
			continue
		}
		caret += content.Start
		n := namedBlock{
			id:    d.Text[caret+1 : content.End],
			caret: caret,
			line:  b.line + strings.Count(d.Text[b.Start:caret], "\n"),
			text:  trimSpan(d.Text, Span{content.Start, caret}),
		}
		switch {
		case caret == content.Start && i > 0 && !b.nested: // alone, after the block it names
			n.text = Span{blocks[i-1].outer, blocks[i-1].End}
			if blocks[i-1].kind == heading {
				n.text = blocks[i-1].Span
			}
		case b.nested && !b.inItem && caret == lineStart(d.Text, caret): // directly under a quote
			n.text.Start = b.outer
		default:
			n.inItem = b.inItem && b.itemEnd > 0
		}
		n.lines = wholeLines(d.Text, Span{n.text.Start, max(b.End, b.itemEnd)})
		named = append(named, n)
	}
	return named
}

// blockIDStart returns the offset of the "^id" that ends text, or -1.
func blockIDStart(text string) int {
	i := len(text)
	for i > 0 && isTagNameByte(text[i-1]) {
		i--
	}
	if i == len(text) || byteAt(text, i-1) != '^' {
		return -1
	}
	if last, size := utf8.DecodeLastRuneInString(text[:i-1]); size > 0 && !unicode.IsSpace(last) && !strings.HasSuffix(text[:i-1], "]]") {
		return -1
	}
	return i - 1
}
