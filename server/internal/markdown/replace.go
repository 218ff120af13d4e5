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
	doc := Scan(text)
	target, place := Span{doc.Body, len(text)}, "the body"
	switch {
	case r.Heading != "":
		section, err := doc.Section(r.Heading)
		if err != nil {
			return "", 0, err
		}
		if r.Find == "" {
			return replaceLines(text, section.Body, doc.apartFromHeading(section.Body.End, r.Content)), 1, nil
		}
		target, place = section.Body, "that section"
	case r.Block != "":
		b, err := doc.findBlock(r.Block)
		if err != nil {
			return "", 0, err
		}
		if r.Find == "" {
			return replaceBlock(text, b, r.Content), 1, nil
		}
		target, place = b.text, "that block"
	case r.File:
		target.Start, place = textStart(text), "the file"
	}
	content := fit(text, target.Start, r.Content)
	if r.Find == "" {
		if content != "" && !endsLine(text[:target.Start]) {
			content = lineEnding(text) + content
		}
		return Apply(text, Splice{target, content}), 1, nil
	}
	matches, err := findLiteral(text, target, place, r.Find, r.All)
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
// endings, or in the other Unicode form.
func findLiteral(text string, within Span, place, literal string, all bool) ([]Span, error) {
	area, fitted := text[:within.End], matchEndings(text, literal)
	for _, needle := range []string{fitted, literal, norm.NFC.String(fitted), norm.NFD.String(fitted)} {
		var matches []Span
		for from := within.Start; all || len(matches) <= maxChoices; {
			i := strings.Index(area[from:], needle)
			if i < 0 {
				break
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
	}
	return nil, &TargetError{problem: fmt.Sprintf("%.*q is not in %s; %s", maxChoiceLength, literal, place, remedy)}
}

// replaceBlock keeps the block's id, and a list item's marker unless content brings its own.
func replaceBlock(text string, b namedBlock, content string) string {
	content = strings.TrimRight(matchEndings(text, content), "\r\n")
	if caret := blockIDStart(content); caret >= 0 && strings.EqualFold(content[caret+1:], b.id) {
		content = strings.TrimRight(content[:caret], " \t\r\n")
	}
	if content == "" {
		return Apply(text, Splice{Span: wholeLines(text, Span{b.text.Start, b.caret + 1})})
	}
	target := b.text
	if firstLine, _, _ := strings.Cut(strings.TrimLeft(content, " \t"), "\n"); b.inItem && listMarker(firstLine) > 0 {
		content = strings.TrimLeft(content, " \t")
		target.Start = skip(text, lineStart(text, target.Start), func(c byte) bool { return isBlank(c) || c == '>' })
	}
	if target.End == b.caret {
		content += " "
	}
	edited := Apply(text, Splice{target, content})
	if _, err := Scan(edited).findBlock(b.id); err != nil { // after code, say, an id needs a paragraph of its own
		eol := lineEnding(text)
		return Apply(text, Splice{Span{target.Start, b.caret}, content + eol + eol})
	}
	return edited
}
