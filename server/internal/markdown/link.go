package markdown

import (
	"encoding/hex"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// maxParentheses bounds the nesting in a link's destination, as CommonMark allows.
const maxParentheses = 32

// wikilink reads the "[[path#subpath|display]]" at i. end is 0 if there is none.
func wikilink(source string, i int) (link Link, end int) {
	if !strings.HasPrefix(source[i:], "[[") {
		return Link{}, 0
	}
	inner := Span{i + 2, i + 2}
	for ; ; inner.End++ {
		if inner.End+1 >= len(source) {
			return Link{}, 0
		}
		c := source[inner.End]
		if c == '\n' || c == '[' && source[inner.End+1] == '[' {
			return Link{}, 0
		}
		if c == ']' && source[inner.End+1] == ']' {
			break
		}
	}
	if inner.Start == inner.End {
		return Link{}, 0
	}
	link.Span = Span{i, inner.End + 2}
	parts := text.SplitLink(inner.In(source))
	link.Target, link.Subpath = parts.Target, parts.Subpath
	target, subpath := inner.Start+parts.TargetAt, inner.Start+parts.SubpathAt
	link.path, link.subpath = Span{target, target + len(parts.Target)}, Span{subpath, subpath + len(parts.Subpath)}
	return link, link.Span.End
}

func splitSubpath(text string, s Span) (path, subpath Span) {
	cut := s.End
	if hash := strings.IndexByte(s.In(text), '#'); hash >= 0 {
		cut = s.Start + hash
	}
	return Span{s.Start, cut}, Span{cut, s.End}
}

// markdownLink describes the link with this destination, if it points into the vault.
func markdownLink(text string, whole, destination Span) (link Link, internal bool) {
	address := destination.In(text)
	if address == "" || hasScheme(address) || strings.HasPrefix(address, "//") {
		return Link{}, false
	}
	link = Link{Markdown: true, Span: whole}
	link.path, link.subpath = splitSubpath(text, destination)
	link.Target, link.Subpath = decodeDestination(link.path.In(text)), decodeDestination(link.subpath.In(text))
	return link, true
}

// linkTail reads the `(destination "title")` at i. end is 0 if there is none.
func linkTail(text string, i int) (destination Span, end int) {
	if byteAt(text, i) != '(' {
		return Span{}, 0
	}
	destination, i = linkDestination(text, skipGap(text, i+1))
	if i == 0 {
		return Span{}, 0
	}
	if title := skipGap(text, i); title > i {
		i = skipGap(text, max(title, titleEnd(text, title)))
	}
	if byteAt(text, i) != ')' {
		return Span{}, 0
	}
	return destination, i + 1
}

// skipGap skips white space, and the quote markers of a continuation line.
func skipGap(text string, i int) int {
	i = skip(text, i, func(c byte) bool { return isBlank(c) || c == '\r' })
	if byteAt(text, i) != '\n' {
		return i
	}
	return skip(text, i+1, func(c byte) bool { return isBlank(c) || c == '>' })
}

// linkDestination reads a bare or angle-bracketed address. end is 0 if it is malformed.
func linkDestination(text string, start int) (destination Span, end int) {
	if byteAt(text, start) == '<' {
		end = delimitedEnd(text, start, '>', "<\n")
		return Span{start + 1, end - 1}, end
	}
	depth := 0
	for end = start; end < len(text) && text[end] > ' ' && (text[end] != ')' || depth > 0); end++ {
		switch c := text[end]; {
		case c == '\\' && isPunct(byteAt(text, end+1)):
			end++
		case c == ')':
			depth--
		case c == '(':
			if depth++; depth > maxParentheses {
				return Span{}, 0
			}
		}
	}
	if depth > 0 {
		return Span{}, 0
	}
	return Span{start, end}, end
}

func titleEnd(text string, i int) int {
	switch c := byteAt(text, i); c {
	case '"', '\'':
		return delimitedEnd(text, i, c, "")
	case '(':
		return delimitedEnd(text, i, ')', "(")
	}
	return 0
}

// delimitedEnd returns the offset after the first unescaped closer past the
// opener at i, or 0 if a forbidden byte or the end comes first.
func delimitedEnd(text string, i int, closer byte, forbidden string) int {
	for i++; i < len(text); i++ {
		switch c := text[i]; {
		case c == closer:
			return i + 1
		case c == '\\' && isPunct(byteAt(text, i+1)):
			i++
		case strings.IndexByte(forbidden, c) >= 0:
			return 0
		}
	}
	return 0
}

// definition reads the `[label]: destination "title"` at i, which must end its line.
func definition(text string, i int) (destination Span, end int, ok bool) {
	colon := delimitedEnd(text, i, ']', "[")
	if colon == 0 || byteAt(text, colon) != ':' || strings.TrimSpace(text[i+1:colon-1]) == "" {
		return Span{}, 0, false
	}
	start := skipGap(text, colon+1)
	destination, end = linkDestination(text, start)
	if end <= start {
		return Span{}, 0, false
	}
	endsLine := func(i int) bool {
		i = skip(text, i, isBlank)
		return i == len(text) || isSpace(text[i])
	}
	if title := skipGap(text, end); title > end {
		if after := titleEnd(text, title); after > 0 && endsLine(after) {
			end = after
		}
	}
	return destination, end, endsLine(end)
}

// decodeDestination undoes backslash escapes, entities and percent-encoding. A
// '%' that encodes nothing stands for itself.
func decodeDestination(raw string) string {
	if !strings.ContainsAny(raw, `\%&`) {
		return raw
	}
	out := make([]byte, 0, len(raw))
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '\\' && isPunct(byteAt(raw, i+1)):
			i++
		case c == '%' && i+2 < len(raw):
			if decoded, err := hex.AppendDecode(out, []byte(raw[i+1:i+3])); err == nil {
				out, i = decoded, i+2
				continue
			}
		case c == '&':
			if end := skip(raw, i+1, isTagNameByte); byteAt(raw, end) == ';' {
				out, i = append(out, html.UnescapeString(raw[i:end+1])...), end
				continue
			}
		}
		out = append(out, raw[i])
	}
	if !utf8.Valid(out) {
		return raw
	}
	return string(out)
}

// soleLink reads a property value that is one link and nothing else.
func soleLink(value string) (link Link, ok bool) {
	span := trimSpan(value, Span{0, len(value)})
	if open := strings.TrimPrefix(span.In(value), "!"); !strings.HasPrefix(open, "[") {
		return Link{}, false
	}
	if link, end := wikilink(value, span.Start); end == span.End {
		return link, true
	}
	s := scanner{doc: &Doc{}, text: value, lines: []int{0}}
	s.scanInline(span)
	for _, link := range s.doc.Links {
		if link.Span == span {
			return link, true
		}
	}
	return Link{}, false
}
