package index

import (
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// An excerpt of a long line shows this many bytes, a third of them before the place of interest.
const excerptBytes = 300

// Excerpt returns the trimmed line around an offset, with "…" where it is cut.
// Its cost does not depend on the line's length.
func Excerpt(s string, at int) string {
	at = min(at, len(s))
	near := max(0, at-excerptBytes)
	start := near + strings.LastIndexByte(s[near:at], '\n') + 1
	end := min(len(s), at+excerptBytes+1)
	if length := strings.IndexByte(s[at:end], '\n'); length >= 0 {
		end = at + length
	}
	if end-start > excerptBytes {
		start = max(start, min(at-excerptBytes/3, end-excerptBytes))
		end = start + excerptBytes
	}
	for start < end && !utf8.RuneStart(s[start]) {
		start++
	}
	end = text.RuneStart(s, end)
	line := strings.TrimSpace(s[start:max(start, end)])
	if start > 0 && s[start-1] != '\n' {
		line = "…" + line
	}
	if end < len(s) && s[end] != '\n' && s[end] != '\r' {
		line += "…"
	}
	return strings.Clone(line)
}
