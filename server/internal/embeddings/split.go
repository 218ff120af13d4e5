package embeddings

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// PassageBytes keeps a passage, in most scripts, within the 512 tokens that many
// models and llama.cpp's default batch allow.
const PassageBytes = 1000

// Span is where a passage lies in its text.
type Span struct{ Start, End int }

// Split cuts a text into passages. Each ends at the strongest break in reach, and
// a page or a section starts a new one, so an edit changes only those near it.
func Split(text string) (spans []Span) {
	for start := 0; start < len(text); {
		end := start + passageLength(text[start:])
		passage := strings.TrimLeftFunc(text[start:end], unicode.IsSpace)
		if strings.ContainsFunc(passage, unicode.IsLetter) {
			from := end - len(passage)
			spans = append(spans, Span{from, from + len(strings.TrimRightFunc(passage, unicode.IsSpace))})
		}
		start = end
	}
	return spans
}

func passageLength(text string) int {
	const least = PassageBytes / 5 // a shorter section joins the next
	reach := Clip(text, PassageBytes)
	if page := strings.IndexByte(reach, '\f'); page >= 0 {
		reach = reach[:page+1]
		text = reach
	}
	for at := least; at < len(reach); at++ {
		if reach[at-1] == '\n' && reach[at] == '#' && strings.HasPrefix(strings.TrimLeft(reach[at:], "#"), " ") {
			return at
		}
	}
	if len(reach) == len(text) {
		return len(reach)
	}
	for _, boundary := range [...]string{"\n\n", "\n\r\n", "\n", ". ", "。", " "} {
		if at := strings.LastIndex(reach, boundary); at >= least {
			return at + len(boundary)
		}
	}
	return max(1, len(reach))
}

// Clip returns the longest start of text within a number of bytes that splits no character.
func Clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	for bytes > 0 && !utf8.RuneStart(text[bytes]) {
		bytes--
	}
	return text[:bytes]
}
