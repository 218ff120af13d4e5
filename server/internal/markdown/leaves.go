package markdown

import "strings"

type leafKind uint8

const (
	noLeaf leafKind = iota
	paragraph
	heading
	table
	rule
	fencedCode
	indentedCode
	htmlBlock
	mathBlock
	commentBlock
	linkDefinition
)

// leaf is the open block that holds text.
type leaf struct {
	Span
	kind      leafKind
	task      bool
	line      int    // its first line
	closer    string // the fence, or the text that ends it; "" for HTML that a blank line ends
	counted   int    // how far a paragraph was searched for "$$"
	inMath    bool   // and whether one was left open
	closed    bool   // its closer was found
	underText bool   // a table directly under a paragraph, where Obsidian does not show it
}

// verbatim reports whether the leaf takes in any line until it is ended.
func (l leaf) verbatim() bool {
	return l.kind == fencedCode || l.kind == htmlBlock || l.kind == mathBlock || l.kind == commentBlock
}

// unclosed reports whether a finished leaf never met the closer that it needs.
func (l leaf) unclosed() bool { return l.closer != "" && !l.closed }

// continueVerbatim gives the line to an open leaf in which no block can start.
func (s *scanner) continueVerbatim() bool {
	closes := false
	switch s.leaf.kind {
	case indentedCode:
		if s.indent < 4 && !s.blank() {
			return false
		}
	case fencedCode:
		closes = s.indent < 4 && strings.HasPrefix(s.rest(), s.leaf.closer) && isRun(s.rest(), 3)
		if s.code != nil && !closes {
			s.code.addLine(s)
		}
	case htmlBlock:
		if s.leaf.closer == "" && s.blank() {
			return false
		}
		closes = closesHTML(s.rest(), s.leaf.closer)
	case mathBlock, commentBlock:
		closes = strings.Contains(s.rest(), s.leaf.closer)
	default:
		return false
	}
	if !s.blank() || s.leaf.kind == commentBlock {
		s.extendLeaf()
	}
	if s.leaf.closed = closes; closes {
		s.closeLeaf()
	}
	return true
}

// openLeaf starts the leaf that the line's first characters announce, if any.
func (s *scanner) openLeaf(depth int) bool {
	rest := s.rest()
	switch c := rest[0]; c {
	case '#':
		return s.openHeading(depth)
	case '`', '~':
		n := runLength(rest, 0)
		if n < 3 || c == '`' && strings.Contains(rest[n:], "`") {
			return false
		}
		s.startLeaf(depth, fencedCode)
		s.leaf.closer = rest[:n]
		if s.code != nil {
			s.code.openFence(s, rest[n:])
		}
		return true
	case '<':
		closer, ok := opensHTML(rest, s.leaf.kind == paragraph)
		if ok {
			s.startLeaf(depth, htmlBlock)
			if s.leaf.closer = closer; closesHTML(rest, closer) {
				s.leaf.closed = true
				s.closeLeaf()
			}
		}
		return ok
	case '%':
		return s.openDelimited(depth, commentBlock, "%%")
	case '$':
		return strings.HasPrefix(rest, "$$") && !s.paragraphInMath() &&
			strings.Contains(s.text[s.next+2:], "$$") && s.openDelimited(depth, mathBlock, "$$")
	case '=', '-', '*', '_', '|', ':':
		return s.openRuled(depth)
	}
	return false
}

func (s *scanner) openHeading(depth int) bool {
	level, text := atxHeading(s.rest())
	if level == 0 {
		return false
	}
	s.startLeaf(depth, heading)
	s.leaf.Span = text.shift(s.next)
	s.closeHeading(level, s.start)
	return true
}

func (s *scanner) closeHeading(level, start int) {
	s.leaf.kind, s.leaf.Span = heading, trimSpan(s.text, s.leaf.Span)
	if len(s.containers) == 0 {
		s.doc.Headings = append(s.doc.Headings, Heading{
			Text: s.leaf.In(s.text), Level: level, Line: s.leaf.line,
			Span: Span{start, s.end}, TextSpan: s.leaf.Span,
		})
	}
	s.closeLeaf()
}

// openRuled handles lines of dashes and the like: a heading's underline, a
// table's delimiter row or a thematic break.
func (s *scanner) openRuled(depth int) bool {
	rest := s.rest()
	c := rest[0]
	if s.inParagraph(depth) {
		if (c == '=' || c == '-') && isRun(rest, 1) && !s.leaf.task && s.takeDefinitions() {
			level := 1
			if c == '-' {
				level = 2
			}
			s.closeHeading(level, lineStart(s.text, s.leaf.Start))
			return true
		}
		if s.leaf.kind == paragraph && isDelimiterRow(rest) {
			s.openTable()
			return true
		}
	}
	if (c == '-' || c == '*' || c == '_') && isThematicBreak(rest) {
		s.startLeaf(depth, rule)
		s.closeLeaf()
		return true
	}
	return false
}

// openTable makes the paragraph's last line the header of a table.
func (s *scanner) openTable() {
	if last := len(s.lines) - 1; last > 0 {
		header := s.lines[last]
		s.leaf.End, _ = lineEnd(s.text, s.lines[last-1])
		s.lines = s.lines[:last]
		s.enter(len(s.containers), false)
		if len(s.containers) == 0 {
			s.outer = header
		}
		s.leaf = leaf{Span: Span{Start: header}, line: s.line - 1, underText: true}
		s.lines = append(s.lines[:0], header)
	}
	s.leaf.kind = table
	s.extendLeaf()
}

// openDelimited starts a comment or math block, which a mark opens only when
// it begins a line and is not closed on it.
func (s *scanner) openDelimited(depth int, kind leafKind, mark string) bool {
	after, ok := strings.CutPrefix(s.rest(), mark)
	if !ok || strings.Contains(after, mark) {
		return false
	}
	s.startLeaf(depth, kind)
	s.leaf.closer = mark
	return true
}

// paragraphInMath reports whether the open paragraph has a "$$" to be closed.
func (s *scanner) paragraphInMath() bool {
	if s.leaf.kind != paragraph {
		return false
	}
	if strings.Count(s.text[max(s.leaf.counted, s.leaf.Start):s.leaf.End], "$$")%2 == 1 {
		s.leaf.inMath = !s.leaf.inMath
	}
	s.leaf.counted = s.leaf.End
	return s.leaf.inMath
}

func (s *scanner) startLeaf(depth int, kind leafKind) {
	s.startBlock(depth, false)
	s.leaf = leaf{kind: kind, Span: Span{s.next, s.end}, line: s.line}
	s.lines = append(s.lines[:0], s.next)
}

func (s *scanner) extendLeaf() {
	s.leaf.End = s.end
	s.lines = append(s.lines, s.next)
}

func (s *scanner) closeLeaf() {
	switch {
	case s.leaf.kind == noLeaf:
		return
	case s.keepBlocks:
		s.keepBlock()
	case s.leaf.kind != paragraph || s.takeDefinitions():
		s.finishLeaf(s.leaf)
		if s.code != nil {
			s.code.closeLeaf(s)
		}
	}
	s.leaf.kind = noLeaf
}

func (s *scanner) finishLeaf(l leaf) {
	if len(s.containers) == 0 {
		if l.kind == linkDefinition {
			s.noteTopLevel(lineStart(s.text, l.Start), true)
		} else {
			s.noteTopLevel(l.Start, false)
		}
	}
	switch {
	case s.afterLeaf != nil:
		if l.kind == heading {
			l.End = s.end // past any underline
		}
		s.afterLeaf(l)
	case s.skipInline:
	case l.kind == paragraph, l.kind == heading, l.kind == commentBlock:
		s.scanInline(l.Span)
	case l.kind == table:
		for _, start := range s.lines {
			end, _ := lineEnd(s.text, start)
			s.scanInline(Span{start, end})
		}
	}
}

// takeDefinitions records the reference definitions that open the paragraph and
// drops them from it. If nothing is left it ends the paragraph and returns false.
func (s *scanner) takeDefinitions() bool {
	text := s.text[:s.leaf.End]
	taken := 0
	for !s.leaf.task && byteAt(text, s.leaf.Start) == '[' {
		destination, end, ok := definition(text, s.leaf.Start)
		if !ok {
			break
		}
		s.finishLeaf(leaf{Span: Span{s.leaf.Start, end}, kind: linkDefinition, line: s.leaf.line})
		if link, internal := markdownLink(text, Span{s.leaf.Start, end}, destination); internal {
			link.Line, link.Definition = s.leaf.line, true
			s.doc.Links = append(s.doc.Links, link)
		}
		for taken < len(s.lines) && s.lines[taken] < end {
			taken++
			s.leaf.line++
		}
		if taken == len(s.lines) {
			s.leaf.kind = noLeaf
			return false
		}
		s.leaf.Start = s.lines[taken]
	}
	s.lines = s.lines[taken:]
	return true
}
