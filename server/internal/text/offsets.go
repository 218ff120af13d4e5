package text

import (
	"strings"
	"unicode/utf8"
)

// RuneStart moves an offset back to the start of a character.
func RuneStart(s string, at int) int {
	for at > 0 && at < len(s) && !utf8.RuneStart(s[at]) {
		at--
	}
	return at
}

// LineEnd gives the offset past the line feed that ends the line at an offset.
func LineEnd(s string, at int) int {
	if length := strings.IndexByte(s[at:], '\n'); length >= 0 {
		return at + length + 1
	}
	return len(s)
}
