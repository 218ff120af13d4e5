package markdown

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Replacement says what Replace changes. The target is the Heading's section,
// the Block, the whole File, or else the body.
type Replacement struct {
	Heading, Block string
	File           bool
	Find           string // literal text within the target; "" replaces the whole target
	All            bool   // every match of Find, which otherwise must be unique
	Content        string
}

// Replace returns the edited text and how many places changed.
func Replace(text string, r Replacement) (edited string, count int, err error) {
	doc := scanBlocks(text)
	target, place := Span{doc.Body, len(text)}, "the body"
	switch {
	case r.Heading != "":
		section, err := doc.Section(r.Heading)
		if err != nil {
			return "", 0, err
		}
		if r.Find == "" {
			edited, err = doc.replaceSection(section, r.Content)
			return edited, 1, err
		}
		target, place = section.Body, "that section"
	case r.Block != "":
		b, err := doc.findBlock(r.Block)
		if err != nil {
			return "", 0, err
		}
		if r.Find == "" {
			edited, err = doc.replaceBlock(b, r.Content)
			return edited, 1, err
		}
		target, place = b.text, "that block"
	case r.File:
		target.Start, place = textStart(text), "the file"
	}
	content := fit(text, target.Start, r.Content)
	switch {
	case r.Find != "":
	case r.File || content == target.In(text):
		return Apply(text, Splice{target, content}), 1, nil
	default:
		edited, err = doc.withFrontmatter(content, true, func(content string) (string, error) {
			if content != "" && !endsLine(text[:target.Start]) {
				content = lineEnding(text) + content
			}
			return Apply(text, Splice{target, content}), nil
		})
		return edited, 1, err
	}
	matches, err := doc.findLiteral(target, place, r.Find, r.All)
	if err != nil {
		return "", 0, err
	}
	if growth := len(matches) * (len(content) - len(r.Find)); growth > maxGrowth {
		return "", 0, errors.New("the replacements would add more than 64 MiB; narrow the target or shorten content")
	}
	splices := make([]Splice, len(matches))
	for i, match := range matches {
		splices[i] = Splice{match, content}
	}
	return Apply(text, splices...), len(matches), nil
}

// maxGrowth bounds what replacing every match may add, before the text is built.
const maxGrowth = 64 << 20

// findLiteral finds text as given, or as the file would spell it: with its line
// endings, or in the other Unicode form. It does not look in a drawing's payload.
func (d *Doc) findLiteral(within Span, place, literal string, all bool) ([]Span, error) {
	text := d.Text
	area, fitted := text[:within.End], matchEndings(text, literal)
	for _, needle := range []string{fitted, literal, norm.NFC.String(fitted), norm.NFD.String(fitted)} {
		var matches []Span
		for from := within.Start; all || len(matches) <= maxChoices; {
			i := strings.Index(area[from:], needle)
			if i < 0 {
				break
			}
			if start := from + i; start < d.Payload.End && start+len(needle) > d.Payload.Start {
				from = min(d.Payload.End, len(area))
				continue
			}
			matches = append(matches, Span{from + i, from + i + len(needle)})
			if from += i + 1; all { // one match must be unique even among overlapping ones
				from += len(needle) - 1
			}
		}
		if len(matches) > 1 && !all {
			err := &TargetError{Ambiguous: true, problem: fmt.Sprintf("%.*q occurs more than once in %s; add the text around it. It is on lines", maxChoiceLength, literal, place)}
			for _, match := range matches[:min(len(matches), maxChoices)] {
				err.choices = append(err.choices, fmt.Sprint(LineAt(text, match.Start)))
			}
			return nil, err
		}
		if len(matches) > 0 {
			return matches, nil
		}
	}
	remedy := "read the note again and copy the text exactly"
	if i := strings.Index(text, fitted); i >= 0 {
		remedy = fmt.Sprintf("it is outside, on line %d", LineAt(text, i))
		if i < d.Payload.End && i+len(fitted) > d.Payload.Start {
			remedy = fmt.Sprintf("it is in the drawing's payload, on line %d, which can be edited only by line", LineAt(text, i))
		}
	}
	return nil, &TargetError{problem: fmt.Sprintf("%.*q is not in %s; %s", maxChoiceLength, literal, place, remedy)}
}
