package text

import (
	"strings"
	"unicode/utf8"
)

// YAMLCursor turns the YAML parser's lines and columns, which count characters,
// into byte offsets. It only moves forward, so ask for nodes in file order.
type YAMLCursor struct {
	text                 string
	offset, line, column int
}

// NewYAMLCursor returns a cursor at offset, where the parser's line number line begins.
func NewYAMLCursor(text string, offset, line int) *YAMLCursor {
	return &YAMLCursor{text: text, offset: offset, line: line, column: 1}
}

// Seek moves to a line and column, and returns its offset.
func (c *YAMLCursor) Seek(line, column int) int {
	for c.offset < len(c.text) && (c.line < line || c.line == line && c.column < column) {
		r, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
		c.column++
		halfOfCRLF := r == '\r' && strings.HasPrefix(c.text[c.offset:], "\n")
		if IsYAMLBreak(r) && !halfOfCRLF {
			c.line, c.column = c.line+1, 1
		}
	}
	return c.offset
}

// IsYAMLBreak reports whether the YAML parser ends a line at r.
func IsYAMLBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}
