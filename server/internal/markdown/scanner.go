package markdown

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxContainers bounds the work per line. Deeper markers are read as text.
const maxContainers = 100

type containerKind uint8

const (
	quote containerKind = iota
	listItem
	footnote
)

// container is an open block that holds other blocks.
type container struct {
	kind       containerKind
	empty      bool // an item with no content yet ends at a blank line
	indent     int  // columns by which a line must be indented to stay inside
	firstBlock int  // index in scanner.blocks
	marker     Span
}

// scanner follows CommonMark's line-by-line block algorithm without building a
// tree: it keeps only the open containers and the open leaf.
type scanner struct {
	doc  *Doc
	text string

	// The present line.
	line, start, end int
	pos, column      int // the cursor; column may lie inside a tab at pos
	next, indent     int // the first non-blank byte from pos, and the columns up to it

	containers []container
	leaf       leaf
	lines      []int // where the content of each of the leaf's lines starts
	brackets   []int // scratch space of the inline pass

	afterLine  func() // called after each line that is not blank
	afterLeaf  func(leaf)
	skipInline bool // look for no links and tags, and note where top-level blocks start

	code *codeFinder // nil but for FindCode

	keepBlocks bool
	blocks     []block
	outer      int  // start of the present top-level list, quote or leaf
	inList     bool // the last top-level block is a list
	lastEnd    int  // end of the last line that is not blank
}

func (s *scanner) run() {
	body, payload := Span{s.doc.Body, len(s.text)}, s.doc.Payload
	if s.doc.HasPayload() {
		s.line = LineAt(s.text, body.Start)
		s.scanLines(Span{body.Start, payload.Start})
		body.Start = payload.End
	}
	s.line = LineAt(s.text, body.Start)
	s.scanLines(body)
	// A link is found at its end, which is after any image in its text.
	byStart := func(a, b Link) int { return cmp.Compare(a.Span.Start, b.Span.Start) }
	if !slices.IsSortedFunc(s.doc.Links, byStart) {
		slices.SortStableFunc(s.doc.Links, byStart)
	}
}

func (s *scanner) scanLines(part Span) {
	for offset := part.Start; offset < part.End; s.line++ {
		s.start, s.pos, s.column = offset, offset, 0
		s.end, offset = lineEnd(s.text, offset)
		s.measure()
		blank := s.blank()
		s.scanLine()
		if !blank {
			s.lastEnd = s.end
			if s.afterLine != nil {
				s.afterLine()
			}
		} else if s.leaf.kind == noLeaf {
			offset = s.skipEmptyLines(Span{offset, part.End})
		}
	}
	s.closeTo(0)
}

// skipEmptyLines passes over all but the last of the empty lines at the start
// of rest. After a blank line, and outside any leaf, they change nothing.
func (s *scanner) skipEmptyLines(rest Span) (offset int) {
	const many = "\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n"
	for offset = rest.Start; strings.HasPrefix(s.text[offset:rest.End], many); offset += len(many) - 1 {
		s.line += len(many) - 1
	}
	for at, passed := offset, 0; at < rest.End; passed = 1 {
		next := at + 1
		if s.text[at] == '\r' && next < rest.End {
			next++
		}
		if s.text[next-1] != '\n' {
			break
		}
		offset, at, s.line = at, next, s.line+passed
	}
	return offset
}

func (s *scanner) scanLine() {
	depth := s.matchContainers()
	if depth == len(s.containers) && s.continueVerbatim() {
		return
	}
	opened := false
	for !s.blank() && s.indent < 4 && !isLetter(s.text[s.next]) {
		if s.openLeaf(depth) {
			return
		}
		if !s.openContainer(depth) {
			break
		}
		depth, opened = len(s.containers), true
	}
	if opened && s.containers[depth-1].kind == listItem && s.indent < 4 && s.openTask() {
		return
	}
	switch {
	case s.blank():
		s.closeTo(depth)
	case s.leaf.kind == paragraph: // with containers unmatched, a lazy continuation
		s.extendLeaf()
	case s.indent >= 4:
		s.startLeaf(depth, indentedCode)
	case s.leaf.kind == table && depth == len(s.containers):
		s.extendLeaf()
	default:
		s.startLeaf(depth, paragraph)
	}
}

// matchContainers consumes the prefixes of the open containers and returns how
// many of them the line continues.
func (s *scanner) matchContainers() int {
	for i, c := range s.containers {
		switch {
		case c.kind == quote:
			if s.indent >= 4 || s.blank() || s.text[s.next] != '>' {
				return i
			}
			s.skipQuoteMarker()
		case s.blank():
			if c.empty {
				return i
			}
		case s.indent >= c.indent:
			s.skipColumns(c.indent)
		default:
			return i
		}
	}
	return len(s.containers)
}

func (s *scanner) openContainer(depth int) bool {
	if depth >= maxContainers {
		return false
	}
	rest := s.rest()
	if rest[0] == '>' {
		s.push(depth, container{kind: quote, marker: Span{s.next, s.next + 1}})
		s.skipQuoteMarker()
		return true
	}
	if width := footnoteLabel(rest); width > 0 {
		s.push(depth, container{kind: footnote, indent: 4, marker: Span{s.next, s.next + width}})
		s.skipMarker(width)
		s.skipColumns(s.indent)
		return true
	}
	width := listMarker(rest)
	if width == 0 {
		return false
	}
	empty := skip(rest, width, isBlank) == len(rest)
	if s.inParagraph(depth) && (empty || width > 1 && rest[:width-1] != "1") {
		return false
	}
	before, marker := s.indent, Span{s.next, s.next + width}
	s.skipMarker(width)
	gap := s.indent
	if empty || gap > 4 {
		gap = 1
	}
	s.push(depth, container{kind: listItem, empty: true, indent: before + width + gap, marker: marker})
	s.skipColumns(min(gap, s.indent))
	return true
}

// openTask records a task if the item's text opens with a checkbox, and starts
// a paragraph after it.
func (s *scanner) openTask() bool {
	rest := s.rest()
	width := checkboxWidth(rest)
	if width == 0 {
		return false
	}
	status, size := utf8.DecodeRuneInString(rest[1:])
	var heading Span
	if n := len(s.doc.Headings); n > 0 {
		heading = s.doc.Headings[n-1].TextSpan
	}
	margin := s.text[s.start:s.containers[len(s.containers)-1].marker.Start]
	if quoted := strings.LastIndexByte(margin, '>'); quoted >= 0 {
		margin = strings.TrimPrefix(margin[quoted+1:], " ")
	}
	s.doc.Tasks = append(s.doc.Tasks, Task{
		Heading:  heading,
		Indented: margin != "",
		Line:     s.line,
		Status:   status,
		Box:      Span{s.next + 1, s.next + 1 + size},
		Span:     trimSpan(s.text, Span{s.next + width, s.end}),
	})
	s.next = skip(s.text[:s.end], s.next+width, isBlank)
	s.startLeaf(len(s.containers), paragraph)
	s.leaf.task = true
	return true
}

func (s *scanner) inParagraph(depth int) bool {
	return s.leaf.kind == paragraph && depth == len(s.containers)
}

func (s *scanner) push(depth int, c container) {
	s.startBlock(depth, c.kind == listItem)
	if depth == 0 {
		s.noteTopLevel(s.start, c.kind == footnote)
	}
	c.firstBlock = len(s.blocks)
	s.containers = append(s.containers, c)
}

// noteTopLevel keeps track of the run of definitions that may end the text.
func (s *scanner) noteTopLevel(start int, isDefinition bool) {
	switch d := s.doc; {
	case start >= d.data:
	case isDefinition:
		d.definitions = min(d.definitions, start)
	default:
		d.definitions = len(s.text)
	}
}

// startBlock is enter for a block that starts on the present line.
func (s *scanner) startBlock(depth int, item bool) {
	s.enter(depth, item)
	if depth == 0 && s.skipInline {
		s.doc.starts = append(s.doc.starts, s.start)
	}
}

// enter makes room for a new block inside the first depth containers.
func (s *scanner) enter(depth int, item bool) {
	s.closeTo(depth)
	if depth > 0 {
		s.containers[depth-1].empty = false
		return
	}
	if !item || !s.inList {
		s.outer = s.start
	}
	s.inList = item
}

// closeTo closes the leaf and all containers but the first depth.
func (s *scanner) closeTo(depth int) {
	s.closeLeaf()
	if s.keepBlocks {
		for _, c := range s.containers[depth:] {
			if c.firstBlock < len(s.blocks) && c.kind == listItem {
				s.blocks[c.firstBlock].itemEnd = s.lastEnd
			}
		}
	}
	s.containers = s.containers[:depth]
}

func (s *scanner) blank() bool  { return s.next == s.end }
func (s *scanner) rest() string { return s.text[s.next:s.end] }

// measure finds next and indent from the cursor.
func (s *scanner) measure() {
	column := s.column
	for s.next = s.pos; s.next < s.end && isBlank(s.text[s.next]); s.next++ {
		if s.text[s.next] == '\t' {
			column |= 3
		}
		column++
	}
	s.indent = column - s.column
}

// skipColumns consumes n columns of the indent, which may end inside a tab.
func (s *scanner) skipColumns(n int) {
	s.indent -= n
	for ; n > 0; n-- {
		s.column++
		if s.text[s.pos] != '\t' || s.column%4 == 0 {
			s.pos++
		}
	}
}

func (s *scanner) skipMarker(width int) {
	s.pos, s.column = s.next+width, s.column+s.indent+width
	s.measure()
}

func (s *scanner) skipQuoteMarker() {
	s.skipMarker(1)
	s.skipColumns(min(1, s.indent))
}
