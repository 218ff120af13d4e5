package index

import (
	"strings"
	"unicode/utf8"
)

// An excerpt of a long line shows this many bytes, a third of them before the place of interest.
const excerptBytes = 300

// excerpt returns the trimmed line around an offset, with "…" where it is cut.
// Its cost does not depend on the line's length.
func excerpt(text string, at int) string {
	at = min(at, len(text))
	near := max(0, at-excerptBytes)
	start := near + strings.LastIndexByte(text[near:at], '\n') + 1
	end := min(len(text), at+excerptBytes+1)
	if length := strings.IndexByte(text[at:end], '\n'); length >= 0 {
		end = at + length
	}
	if end-start > excerptBytes {
		start = max(start, min(at-excerptBytes/3, end-excerptBytes))
		end = start + excerptBytes
	}
	for start < end && !utf8.RuneStart(text[start]) {
		start++
	}
	end = runeBoundary(text, end)
	line := strings.TrimSpace(text[start:max(start, end)])
	if start > 0 && text[start-1] != '\n' {
		line = "…" + line
	}
	if end < len(text) && text[end] != '\n' && text[end] != '\r' {
		line += "…"
	}
	return line
}

// runeBoundary moves an offset back to the start of a character.
func runeBoundary(text string, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// lineEnd gives the offset past the line feed that ends the line at an offset.
func lineEnd(text string, at int) int {
	if length := strings.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length + 1
	}
	return len(text)
}
