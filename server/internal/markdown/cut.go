package markdown

import (
	"fmt"
	"slices"
	"strings"
)

// Passage is lines on their way from one note to another, with the footnote and
// link definitions that they need from elsewhere in the note.
type Passage struct {
	Text        string
	definitions string

	from   *Doc
	lines  Span
	marker string          // what goes before text that is left in its place
	gone   map[string]bool // labels whose definitions have left the note
}

// Cut takes the lines first to last out of a note, and puts leave in their
// place unless it is empty. Definitions that only those lines use go with them,
// and those that both parts use are in both afterwards.
func Cut(text string, first, last int, leave string) (rest string, passage *Passage, err error) {
	if passage, err = passageAt(text, first, last); err != nil {
		return "", nil, err
	}
	removals, kept := passage.shareDefinitions()
	lines := passage.lines
	for _, removal := range removals {
		if removal.End <= passage.lines.Start {
			lines = lines.shift(removal.Start - removal.End)
		}
	}
	if rest, err = passage.vacate(Apply(text, removals...), lines, leave); err == nil {
		rest, err = addDefinitions(rest, kept)
	}
	return rest, passage, err
}

// MoveLines moves the lines first to last to another place in the same note.
func MoveLines(text string, first, last int, place Placer) (Placed, error) {
	passage, err := passageAt(text, first, last)
	if err == nil {
		text, err = passage.vacate(text, passage.lines, "")
	}
	if err != nil {
		return Placed{}, err
	}
	return place(text, passage.Text)
}

// passageAt returns lines without the blank ones around them, and moved to the
// margin from the lists and quotes that they start within.
func passageAt(text string, first, last int) (*Passage, error) {
	doc := Scan(text)
	lines := LineSpan(text, first, last)
	lines.End = endOfText(text, lines)
	// Within a quote, a blank line has its marks.
	blank := len(lines.In(text)) - len(strings.TrimLeft(lines.In(text), " \t\r\n>"))
	if lines.Start+blank == lines.End {
		return nil, fmt.Errorf("lines %d to %d hold no text; note_read gives the note's lines", first, last)
	}
	lines.Start = lineStart(text, lines.Start+blank)
	if err := doc.checkCut(lines); err != nil {
		return nil, err
	}
	all := layout(text, Span{doc.Body, lines.End})
	i := linesBefore(all, lines.Start)
	moved := atMargin(text, all[i:], lines.End)
	if at := firstMisread(text, all[i:], moved); at >= 0 {
		return nil, fmt.Errorf("apart from what it is nested in, line %d would change between text and code; "+
			"close the fence or block above it, or take the whole list or quote", LineAt(text, at))
	}
	return &Passage{Text: moved, from: doc, lines: lines, marker: markerFor(text, all, i)}, nil
}

// markerFor returns what makes text stand where a line did: as an item if that
// opens one, and otherwise as a block of its own in the same containers.
func markerFor(text string, lines []layoutLine, i int) string {
	m := marginOf(text, lines[i])
	if m.item != nil {
		return m.prefix + m.item.marker.In(text) + " "
	}
	if i > 0 {
		above := lines[i-1]
		_, next := lineEnd(text, above.Start)
		continues := above.leaf.kind == paragraph || above.leaf.kind == table
		if continues && next == lines[i].Start && above.leaf != lines[i].leaf {
			return strings.TrimRight(m.prefix, " \t") + "\n" + m.prefix
		}
	}
	return m.prefix
}

// vacate puts leave in place of lines.
func (p *Passage) vacate(text string, lines Span, leave string) (string, error) {
	if leave == "" {
		lines = withGap(text, lines, p.from.Body)
	} else {
		leave = p.marker + leave
	}
	placed, err := Place(text, lines, leave)
	return placed.Text, err
}

// WholeBody is the passage of all of a note but its frontmatter.
func WholeBody(doc *Doc) *Passage {
	text := doc.Text
	lines := Span{doc.Body, endOfText(text, Span{doc.Body, len(text)})}
	lines.Start = max(doc.Body, lineStart(text, skip(text[:lines.End], lines.Start, isSpace)))
	return &Passage{Text: lines.In(text), from: doc, lines: lines}
}

// checkCut refuses lines that are not whole blocks of the body. A paragraph
// may be parted, but not a link, a code span or a comment in it.
func (d *Doc) checkCut(lines Span) error {
	if lines.Start < d.Body {
		return fmt.Errorf("the frontmatter cannot move; start at line %d or below", LineAt(d.Text, d.Body))
	}
	if lines.End > d.data {
		return fmt.Errorf("from line %d on the note is a plugin's data, which cannot move; end above it", LineAt(d.Text, d.data))
	}
	whole := []Span{}
	for _, b := range d.blocks() {
		if b.kind != paragraph {
			whole = append(whole, b.Span)
		}
	}
	for _, h := range d.Headings {
		whole = append(whole, h.Span)
	}
	for _, definition := range d.allDefinitions() {
		whole = append(whole, definition.lines)
	}
	for _, link := range d.Links {
		whole = append(whole, link.Span)
	}
	_, code := FindCode(d.Text)
	for _, block := range slices.Concat(whole, code.All(), code.Comments) {
		if inside := func(at int) bool { return block.Start < at && at < block.End }; inside(lines.Start) || inside(lines.End) {
			return fmt.Errorf("lines %d to %d are one block, which this would part; take all of it or none",
				LineAt(d.Text, block.Start), LineAt(d.Text, block.End-1))
		}
	}
	for _, b := range d.namedBlocks() {
		takesBlock, takesID := lines.Start <= b.text.Start && b.text.End <= lines.End, lines.Start <= b.caret && b.caret < lines.End
		if standsAlone := b.text.End < lineStart(d.Text, b.caret); standsAlone && !b.inItem && takesBlock != takesID {
			return fmt.Errorf("the id ^%s on line %d names the block from line %d on, and this would part them; take both or neither",
				b.id, b.line, LineAt(d.Text, b.text.Start))
		}
	}
	return nil
}

// withGap widens lines that are to be removed by one of the two gaps that would otherwise meet.
func withGap(text string, lines Span, body int) Span {
	above := endOfText(text, Span{body, lines.Start})
	below := lineStart(text, skip(text, lines.End, isSpace))
	switch {
	case skip(text, lines.End, isSpace) == len(text):
		return Span{above, len(text)}
	case above < lines.Start || above == body:
		return Span{lines.Start, max(below, lines.End)}
	}
	return lines
}

// shareDefinitions gives the passage the definitions that it needs. It returns
// the removals of those that the note no longer does, and the text of those
// among the passage's own that the note still does.
func (p *Passage) shareDefinitions() (removals []Splice, kept string) {
	text, definitions := p.from.Text, p.from.allDefinitions()
	if definitions == nil {
		return nil, ""
	}
	uses := p.from.labelUses()
	moves := func(at int) bool { return p.lines.Start <= at && at < p.lines.End }
	taken := needed(definitions, uses, func(use labelUse, _ string) bool { return moves(use.Start) })
	stays := needed(definitions, uses, func(use labelUse, within string) bool { return !moves(use.Start) && !taken[within] })
	p.gone = map[string]bool{}
	var leaving Spans
	for _, definition := range definitions {
		label, inside := definition.label, moves(definition.lines.Start)
		p.gone[label] = (inside || taken[label]) && !stays[label]
		switch {
		case inside && stays[label]:
			kept = withDefinition(kept, definition.lines.In(text))
		case !inside && taken[label]:
			p.definitions = withDefinition(p.definitions, definition.lines.In(text))
		}
		if last := len(leaving) - 1; inside || !p.gone[label] {
			continue
		} else if last >= 0 && skip(text, leaving[last].End, isSpace) >= definition.lines.Start {
			leaving[last].End = definition.lines.End
		} else {
			leaving = append(leaving, definition.lines)
		}
	}
	for _, lines := range leaving {
		removals = append(removals, Splice{Span: withGap(text, lines, p.from.Body)})
	}
	return removals, kept
}

// withDefinition adds one to a list. Directly below a footnote, a link definition would continue it.
func withDefinition(list, definition string) string {
	if list != "" && !isFootnote(strings.TrimSpace(definition)) && strings.Contains(list, "[^") {
		list += "\n"
	}
	return list + strings.TrimRight(definition, "\r\n") + "\n"
}

// addDefinitions adds definitions to those that end a note.
func addDefinitions(text, definitions string) (string, error) {
	if definitions == "" {
		return text, nil
	}
	if doc := scanBlocks(text); doc.definitions >= doc.data {
		definitions = doc.gapBefore() + definitions
	}
	placed, err := AppendLines(text, definitions, "")
	return placed.Text, err
}

// gapBefore returns the blank line that sets text added to the body apart, unless none is needed.
func (d *Doc) gapBefore() string {
	tail := d.Tail()
	end := endOfText(d.Text, Span{d.Body, tail})
	if end == d.Body || tail == len(d.Text) && end < tail {
		return ""
	}
	return "\n"
}
