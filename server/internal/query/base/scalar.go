package base

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

type span struct{ start, end int }

// A cursor finds scalars, taken in file order, in the text of a base.
type cursor struct {
	*text.YAMLCursor
	text string
}

func newCursor(source string) *cursor {
	start := len(source) - len(strings.TrimPrefix(source, "\ufeff"))
	return &cursor{text.NewYAMLCursor(source, start, 1), source}
}

func isBreak(r rune) bool { return text.IsYAMLBreak(r) }

func isBlank(r rune) bool { return r == ' ' || r == '\t' || isBreak(r) }

// locate gives, for each byte of a scalar's value, where it is written in the file, or nil if
// the two do not agree. Folding and indentation change only blanks, so every other character
// pairs off in order; blanks get an empty span.
func (c *cursor) locate(node *yaml.Node) []span {
	at := contentStart(c.text, c.Seek(node.Line, node.Column), node.Style)
	places := make([]span, len(node.Value))
	for i, want := range node.Value {
		if isBlank(want) {
			continue
		}
		got, size := ' ', 0
		for isBlank(got) && at < len(c.text) {
			got, size = scalarChar(c.text[at:], node.Style)
			at += size
		}
		if got != want {
			return nil
		}
		for j := i; j < min(i+utf8.RuneLen(want), len(places)); j++ {
			places[j] = span{at - size, at}
		}
	}
	return places
}

// contentStart steps over a scalar's anchor, tag, and opening quote or block header.
func contentStart(text string, at int, style yaml.Style) int {
	rest := text[at:]
	until := func(stop func(rune) bool) {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return !stop(r) })
	}
	for rest != "" && strings.IndexByte("&!#", rest[0]) >= 0 {
		if rest[0] == '#' {
			until(isBreak)
		} else {
			until(isBlank)
		}
		rest = strings.TrimLeftFunc(rest, isBlank)
	}
	switch {
	case style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		until(isBreak)
	case style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && rest != "":
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

// scalarChar decodes the first character or escape inside a YAML scalar.
func scalarChar(s string, style yaml.Style) (rune, int) {
	if style&yaml.SingleQuotedStyle != 0 && strings.HasPrefix(s, "''") {
		return '\'', 2
	}
	if style&yaml.DoubleQuotedStyle == 0 || s[0] != '\\' {
		return utf8.DecodeRuneInString(s)
	}
	r, size := utf8.DecodeRuneInString(s[1:])
	if i := strings.IndexRune("0abtnvfreN_LP", r); i >= 0 {
		return []rune("\x00\a\b\t\n\v\f\r\x1b\u0085\u00a0\u2028\u2029")[i], 2
	}
	if i := strings.IndexRune("xuU", r); i >= 0 {
		end := min(2+2<<i, len(s))
		code, _ := strconv.ParseUint(s[2:end], 16, 31) // the parser has checked the digits
		return rune(code), end
	}
	return r, 1 + size
}
