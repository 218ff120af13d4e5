package markdown

import "fmt"

// Insertion says where Insert puts whole lines: by the Heading, the Block or
// the Anchor, or else in the body.
type Insertion struct {
	Heading, Block string
	Anchor         string // literal text that occurs once in the body
	Position       string // "start" or "end" inside the target, "before" or "after" outside it; "" is the last that fits
	Content        string
}

// Insert returns the edited text.
func Insert(text string, in Insertion) (string, error) {
	if in.Content == "" {
		return "", errNothingToInsert
	}
	doc := scanBlocks(text)
	return doc.withFrontmatter(in.Content, false, func(content string) (string, error) {
		in.Content = content
		p, err := in.placement(doc)
		if err != nil {
			return "", err
		}
		placed, err := doc.place(p)
		return placed.Text, err
	})
}

func (in Insertion) placement(doc *Doc) (placement, error) {
	at, err := in.offset(doc)
	if at < 0 {
		return doc.atEnd(in.Heading, in.Content)
	}
	p := placement{content: in.Content, upwards: in.Position == "before", anchored: in.Anchor != ""}
	if lane, ok := doc.laneAt(at); ok && startsWithItem(in.Content) {
		if p.content = lane.WithBullet(in.Content); in.Position == "start" {
			at = lane.Start(doc.Text)
		}
	}
	p.at = Span{at, at}
	return p, err
}

// offset returns the line start that the insertion names, or -1 for the end of its section or the body.
func (in Insertion) offset(doc *Doc) (int, error) {
	switch {
	case in.Block != "":
		b, err := doc.findBlock(in.Block)
		if err != nil {
			return 0, err
		}
		return outside(b.lines, in.Position)
	case in.Anchor != "":
		matches, err := doc.findLiteral(Span{doc.Body, len(doc.Text)}, "the body", in.Anchor, false)
		if err != nil {
			return 0, err
		}
		return outside(wholeLines(doc.Text, matches[0]), in.Position)
	}
	places := map[string]int{"start": doc.Body, "end": -1, "": -1}
	if in.Heading != "" {
		section, err := doc.Section(in.Heading)
		if err != nil {
			return 0, err
		}
		places["before"], places["start"], places["after"] = doc.above(section.Heading), section.Body.Start, section.Body.End
	}
	at, ok := places[in.Position]
	if !ok {
		return 0, fmt.Errorf("position %q needs a heading, block or anchor; the body has a start and an end", in.Position)
	}
	return at, nil
}

// above returns the place before a heading. That of a board's archive or a drawing's data has more lines on top.
func (d *Doc) above(h Heading) int {
	if tail := d.Tail(); h.Span.Start >= tail && h.Span.Start == d.firstHeadingFrom(tail) {
		return endOfText(d.Text, Span{d.Body, tail})
	}
	return h.Span.Start
}

func (d *Doc) firstHeadingFrom(offset int) int {
	for _, h := range d.Headings {
		if h.Span.Start >= offset && h.Text != "" {
			return h.Span.Start
		}
	}
	return -1
}

func outside(lines Span, position string) (int, error) {
	switch position {
	case "before":
		return lines.Start, nil
	case "after", "":
		return lines.End, nil
	}
	return 0, fmt.Errorf("position %q lies inside a section or the body; with a block or an anchor use before or after", position)
}
