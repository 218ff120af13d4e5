package markdown

import (
	"cmp"
	"slices"
	"strings"
)

const bom = "\ufeff"

// Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// In returns the part of text that the span covers.
func (s Span) In(text string) string { return text[s.Start:s.End] }

func (s Span) shift(by int) Span { return Span{s.Start + by, s.End + by} }

// Splice replaces a span with Text.
type Splice struct {
	Span
	Text string
}

func insertion(at int, text string) Splice { return Splice{Span{at, at}, text} }

// Apply makes splices, which may come in any order but must not overlap. A
// replacement given twice is made once: YAML aliases let two links share a span.
func Apply(text string, splices ...Splice) string {
	sorted := slices.Clone(splices)
	slices.SortStableFunc(sorted, func(a, b Splice) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	size := len(text)
	for _, s := range sorted {
		size += len(s.Text)
	}
	var out strings.Builder
	out.Grow(size)
	done := 0
	for i, s := range sorted {
		if i > 0 && s.Start < s.End && s == sorted[i-1] {
			continue
		}
		out.WriteString(text[done:s.Start])
		out.WriteString(s.Text)
		done = s.End
	}
	out.WriteString(text[done:])
	return out.String()
}

// LineCount counts lines: "" has none, and "a" and "a\n" have one.
func LineCount(text string) int {
	n := strings.Count(text, "\n")
	if len(text) > textStart(text) && text[len(text)-1] != '\n' {
		n++
	}
	return n
}

// LineSpan covers lines first to last with the last one's ending, but not a
// byte order mark. Lines past the end give an empty span at the end.
func LineSpan(text string, first, last int) Span {
	start := skipLines(text, textStart(text), first-1)
	return Span{start, skipLines(text, start, last-max(first, 1)+1)}
}

// LineAt returns the line that holds offset.
func LineAt(text string, offset int) int {
	return strings.Count(text[:min(offset, len(text))], "\n") + 1
}

// matchEndings gives content the line endings of text's first line. If text
// has no line ending yet, content keeps its own.
func matchEndings(text, content string) string {
	if !strings.Contains(text, "\n") {
		return content
	}
	content = strings.ReplaceAll(content, "\r\n", "\n")
	return strings.ReplaceAll(content, "\n", lineEnding(text))
}

// LineEnding returns the ending that new lines of a text get.
func LineEnding(text string) string { return lineEnding(text) }

// lineEnding returns the first line ending found in texts, or "\n".
func lineEnding(texts ...string) string {
	for _, text := range texts {
		if i := strings.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
			return "\r\n"
		} else if i >= 0 {
			break
		}
	}
	return "\n"
}

func textStart(text string) int {
	if strings.HasPrefix(text, bom) {
		return len(bom)
	}
	return 0
}

func skipLines(text string, offset, lines int) int {
	for ; lines > 0 && offset < len(text); lines-- {
		_, offset = lineEnd(text, offset)
	}
	return offset
}

// lineEnd returns where the line at offset ends and where the next one starts.
func lineEnd(text string, offset int) (end, next int) {
	i := strings.IndexByte(text[offset:], '\n')
	if i < 0 {
		return len(text), len(text)
	}
	end = offset + i
	if i > 0 && text[end-1] == '\r' {
		return end - 1, end + 1
	}
	return end, end + 1
}

func lineStart(text string, offset int) int {
	return max(strings.LastIndexByte(text[:offset], '\n')+1, min(textStart(text), offset))
}

// wholeLines widens a span to the lines it touches, with the last one's ending.
func wholeLines(text string, s Span) Span {
	_, next := lineEnd(text, max(s.Start, s.End-1))
	return Span{lineStart(text, s.Start), next}
}

func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isSpace(c byte) bool  { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isPunct(c byte) bool { return '!' <= c && c <= '~' && !isLetter(c) && !isDigit(c) }

// skip returns the first offset from i on whose byte is not of the class.
func skip(text string, i int, class func(byte) bool) int {
	for i < len(text) && class(text[i]) {
		i++
	}
	return i
}

// runLength counts the repeats of the byte at i.
func runLength(text string, i int) int {
	n := 1
	for i+n < len(text) && text[i+n] == text[i] {
		n++
	}
	return n
}

// byteAt is text[i], or 0 outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func trimSpan(text string, s Span) Span {
	for s.End > s.Start && isSpace(text[s.End-1]) {
		s.End--
	}
	s.Start = skip(text[:s.End], s.Start, isSpace)
	return s
}
