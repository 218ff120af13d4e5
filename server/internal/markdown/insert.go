package markdown

import (
	"fmt"
	"strings"
)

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
	doc := Scan(text)
	switch {
	case in.Block != "":
		return insertByBlock(doc, in)
	case in.Anchor != "":
		matches, err := findLiteral(text, Span{doc.Body, len(text)}, "the body", in.Anchor, false)
		if err != nil {
			return "", err
		}
		at, err := outside(wholeLines(text, matches[0]), in.Position)
		if err != nil {
			return "", err
		}
		return insertLines(text, at, in.Content), nil
	}
	places := map[string]int{"start": doc.Body, "end": len(text)}
	if in.Heading != "" {
		section, err := doc.Section(in.Heading)
		if err != nil {
			return "", err
		}
		places = map[string]int{
			"before": section.Heading.Span.Start, "start": section.Body.Start,
			"end": endOfSection(text, section.Body), "after": section.Body.End,
		}
	}
	places[""] = places["end"]
	at, ok := places[in.Position]
	if !ok {
		return "", fmt.Errorf("position %q needs a heading, block or anchor; the body has a start and an end", in.Position)
	}
	return insertLines(text, at, doc.apartFromHeading(at, in.Content)), nil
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

// insertByBlock adds a blank line if content would otherwise run into the
// block, which would cost it its id or change what embeds of it show.
func insertByBlock(doc *Doc, in Insertion) (string, error) {
	text := doc.Text
	b, err := doc.findBlock(in.Block)
	if err != nil {
		return "", err
	}
	at, err := outside(b.lines, in.Position)
	if err != nil {
		return "", err
	}
	edited := insertLines(text, at, in.Content)
	if span, err := Scan(edited).Block(b.id); err == nil && span.In(edited) == b.text.In(text) {
		return edited, nil
	}
	if in.Position == "before" {
		return insertLines(text, at, strings.TrimSuffix(in.Content, "\n")+"\n\n"), nil
	}
	return insertLines(text, at, "\n"+in.Content), nil
}
