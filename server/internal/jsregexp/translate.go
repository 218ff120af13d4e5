package jsregexp

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Translate rewrites JavaScript's syntax as that of package regexp. Lookaround and
// backreferences have none: then it is not exact, and the result matches more.
func Translate(source string, flags Flags) (translated string, exact bool) {
	const spaces = `\s\v\p{Z}\x{feff}`
	out := []byte(flags.prefix())
	var groups []int // for each open group, where to cut it off, or -1 to keep it
	exact = true
	inClass := false
	for i := 0; i < len(source); {
		rest, width, piece := source[i:], 1, source[i:i+1]
		switch {
		case codeUnit(rest) >= 0:
			width, piece = escapedRune(rest)
		case strings.HasPrefix(rest, `\u{`):
			width, piece = 2, `\x`
		case strings.HasPrefix(rest, `\s`) && inClass:
			width, piece = 2, spaces
		case strings.HasPrefix(rest, `\s`):
			width, piece = 2, "["+spaces+"]"
		case strings.HasPrefix(rest, `\S`) && !inClass:
			width, piece = 2, "[^"+spaces+"]"
		case len(rest) > 1 && rest[0] == '\\' && !inClass && rest[1]-'1' < 9:
			width, piece, exact = len(rest)-len(strings.TrimLeft(rest[1:], "0123456789")), `(?s:.*)`, false
		case len(rest) > 1 && rest[0] == '\\':
			width, piece = 2, rest[:2]
		case inClass:
			inClass = rest[0] != ']'
		case strings.HasPrefix(rest, "[^]"):
			width, piece = 3, `(?s:.)`
		case rest[0] == '[':
			inClass = true
		case isLookaround(rest):
			groups, exact = append(groups, len(out)), false
		case rest[0] == '(':
			groups = append(groups, -1)
		case rest[0] == ')' && len(groups) > 0:
			if cut := groups[len(groups)-1]; cut >= 0 {
				out, piece = out[:cut], "(?:)"
			}
			groups = groups[:len(groups)-1]
		}
		out = append(out, piece...)
		i += width
	}
	return string(out), exact
}

func isLookaround(s string) bool {
	s, found := strings.CutPrefix(s, "(?")
	s = strings.TrimPrefix(s, "<")
	return found && (strings.HasPrefix(s, "=") || strings.HasPrefix(s, "!"))
}

const unitBytes = len(`\u0000`)

// codeUnit reads \uXXXX at the start of s, or gives -1.
func codeUnit(s string) rune {
	if len(s) < unitBytes || s[:2] != `\u` {
		return -1
	}
	unit, err := strconv.ParseUint(s[2:unitBytes], 16, 16)
	if err != nil {
		return -1
	}
	return rune(unit)
}

// escapedRune translates the code unit at the start of s, or the surrogate pair.
func escapedRune(s string) (width int, piece string) {
	r, width := codeUnit(s), unitBytes
	if pair := utf16.DecodeRune(r, codeUnit(s[width:])); pair != unicode.ReplacementChar {
		r, width = pair, 2*unitBytes
	}
	return width, fmt.Sprintf(`\x{%x}`, r)
}
