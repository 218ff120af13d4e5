package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var startsInline = [256]bool{'\\': true, '`': true, '<': true, '$': true, '[': true, ']': true, '#': true}

// inline is one pass over the text of a leaf. It remembers failed searches, so
// that no unclosed construct makes it read the same text again and again.
type inline struct {
	*scanner
	source   string // the note up to the leaf's end
	from     int
	escaped  int         // where the last backslash escape ends
	lastLink int         // links do not nest: brackets before this open only images
	lastRun  map[int]int // where the last run of backticks of each length starts
	missing  []string    // closers that do not occur again
}

func (s *scanner) scanInline(span Span) {
	text := s.text[:span.End]
	in := inline{scanner: s, source: text, from: span.Start}
	s.brackets = s.brackets[:0]
	for i := span.Start; ; {
		if i = nextInline(text, i); i >= len(text) {
			return
		}
		switch text[i] {
		case '\\':
			if i++; isPunct(byteAt(text, i)) {
				i++
				in.escaped = i
			}
		case '`':
			i = in.codeSpan(i)
		case '<':
			i = in.html(i)
		case '$':
			i = in.math(i)
		case '[':
			i = in.openBracket(i)
		case ']':
			i = in.closeBracket(i)
		case '#':
			i = in.tag(i)
		}
	}
}

// nextInline is the scanner's hot loop.
func nextInline(text string, i int) int {
	for ; i+4 <= len(text); i += 4 {
		if four := text[i : i+4]; startsInline[four[0]] || startsInline[four[1]] || startsInline[four[2]] || startsInline[four[3]] {
			break
		}
	}
	for i < len(text) && !startsInline[text[i]] {
		i++
	}
	return i
}

// Each method below takes the offset of a construct's first byte and returns
// the offset at which scanning goes on.

func (in *inline) codeSpan(i int) int {
	length := runLength(in.source, i)
	after := i + length
	if in.lastRun != nil && in.lastRun[length] < after {
		return after
	}
	for start, n := in.backticks(after); n > 0; start, n = in.backticks(start + n) {
		if n == length {
			if in.code != nil {
				in.code.addSpan(in, Span{i, start + n}, length)
			}
			return start + n
		}
	}
	in.lastRun = map[int]int{}
	for start, n := in.backticks(after); n > 0; start, n = in.backticks(start + n) {
		in.lastRun[n] = start
	}
	return after
}

func (in *inline) backticks(from int) (start, length int) {
	i := strings.IndexByte(in.source[from:], '`')
	if i < 0 {
		return 0, 0
	}
	return from + i, runLength(in.source, from+i)
}

// past returns the offset after the next closer, or 0.
func (in *inline) past(from int, closer string) int {
	if slices.Contains(in.missing, closer) {
		return 0
	}
	i := strings.Index(in.source[from:], closer)
	if i < 0 {
		in.missing = append(in.missing, closer)
		return 0
	}
	return from + i + len(closer)
}

func (in *inline) html(i int) int {
	if closer := htmlDelimiters(in.source[i:]); closer != "" {
		return max(i+1, in.past(i+2, closer))
	}
	return max(i+1, autolinkEnd(in.source, i), htmlTagEnd(in.source, i))
}

// math skips "$$x$$" and "$x$". Prices are not math: the dollars must hug
// their content on one line, and no digit may follow.
func (in *inline) math(i int) int {
	text := in.source
	if byteAt(text, i+1) == '$' {
		return max(i+2, in.past(i+2, "$$"))
	}
	if isSpace(byteAt(text, i+1)) {
		return i + 1
	}
	for j := i + 1; j < len(text) && text[j] != '\n' && text[j] != '`'; j++ {
		if text[j] == '\\' {
			j++
		} else if text[j] == '$' {
			if isBlank(text[j-1]) || isDigit(byteAt(text, j+1)) {
				break
			}
			return j + 1
		}
	}
	return i + 1
}

func (in *inline) openBracket(i int) int {
	link, end := wikilink(in.source, i)
	if end == 0 {
		in.brackets = append(in.brackets, i)
		return i + 1
	}
	in.addLink(link)
	return end
}

func (in *inline) closeBracket(i int) int {
	if len(in.brackets) == 0 {
		return i + 1
	}
	open := in.brackets[len(in.brackets)-1]
	in.brackets = in.brackets[:len(in.brackets)-1]
	image := in.afterBang(open)
	if !image && open < in.lastLink {
		return i + 1
	}
	destination, end := linkTail(in.source, i+1)
	if end == 0 {
		return i + 1
	}
	if !image {
		in.lastLink = open
	}
	if link, internal := markdownLink(in.source, Span{open, end}, destination); internal {
		in.addLink(link)
	}
	return end
}

func (in *inline) addLink(link Link) {
	if in.afterBang(link.Span.Start) {
		link.Embed = true
		link.Span.Start--
	}
	link.Line = in.lineOf(link.Span.Start)
	in.doc.Links = append(in.doc.Links, link)
}

// afterBang reports whether an unescaped '!' comes before i.
func (in *inline) afterBang(i int) bool {
	before, ok := strings.CutSuffix(in.source[in.from:i], "!")
	return ok && (len(before)-len(strings.TrimRight(before, `\`)))%2 == 0
}

func (in *inline) tag(i int) int {
	name := in.source[i+1 : i+1+tagLength(in.source[i+1:])]
	if name == "" || !in.startsWord(i) {
		return i + 1
	}
	span := Span{i + 1, i + 1 + len(name)}
	in.doc.Tags = append(in.doc.Tags, Tag{Name: name, Line: in.lineOf(i), Span: span})
	return span.End
}

// startsWord reports whether i begins a line, a word or a table cell, apart
// from the marks that open emphasis or a comment. Obsidian also starts a word
// after an escape, so it finds a tag in `\[\[#a\]\]`.
func (in *inline) startsWord(i int) bool {
	if i == in.escaped {
		return true
	}
	before := in.source[in.from:i]
	for trimmed := ""; ; before = trimmed {
		trimmed = strings.TrimRight(before, "*")
		for _, mark := range [...]string{"==", "~~", "%%"} {
			trimmed = strings.TrimSuffix(trimmed, mark)
		}
		if len(trimmed) == len(before) {
			break
		}
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	if before == "" || unicode.IsSpace(last) || last == '|' && in.leaf.kind == table {
		return true
	}
	_, startsLine := slices.BinarySearch(in.lines, in.from+len(before))
	return startsLine
}

func (in *inline) lineOf(offset int) int {
	after, _ := slices.BinarySearch(in.lines, offset+1)
	return in.leaf.line + after - 1
}

// tagLength returns the length of the tag name that text starts with, or 0.
func tagLength(text string) int {
	end := len(text)
	previous := rune(0)
	for i, r := range text {
		joinsEmoji := r == '\u200d' && (previous == '\ufe0f' || unicode.Is(unicode.So, previous) || unicode.Is(unicode.Sk, previous))
		if !isTagRune(r) && !joinsEmoji {
			end = i
			break
		}
		previous = r
	}
	if skip(text[:end], 0, isDigit) == end {
		return 0
	}
	return end
}

func isTagRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isTagNameByte(byte(r)) || r == '_' || r == '/' //nolint:gosec // r is ASCII
	}
	return !unicode.IsSpace(r) && (r < 0x2000 || r > 0x206f) && (r < 0x2e00 || r > 0x2e7f)
}

// ValidTag reports whether "#"+name is a tag, all of it.
func ValidTag(name string) bool { return name != "" && tagLength(name) == len(name) }
