package markdown

import (
	"cmp"
	"slices"
	"strings"
)

// Code is the parts of a note that a reader is not shown as they are written:
// code, which may be a query, and comments. Each list is in file order.
type Code struct {
	Blocks   []Snippet // fenced, at any depth of quotes and lists
	Spans    []Snippet // inline
	Indented []Span    // blocks without a fence
	Comments []Span    // %% and HTML ones, with their marks
}

// All returns where the code of every kind lies.
func (c Code) All() Spans {
	all := slices.Clone(c.Indented)
	for _, snippet := range slices.Concat(c.Blocks, c.Spans) {
		all = append(all, snippet.Span)
	}
	return united(all)
}

// Snippet is a fenced block or a code span.
type Snippet struct {
	Span     // with its fences or backticks
	Line     int
	Language string // the first word after the opening fence
	// Source is what it holds. A block's lines end in LF, and have lost the
	// marks and indent of the quotes and lists around it.
	Source string

	pieces []piece
}

// piece ties Source from one offset on to the note's text.
type piece struct{ source, text int }

// Offset returns where in the note a byte of Source is written.
func (s Snippet) Offset(inSource int) int {
	if len(s.pieces) == 0 {
		return s.Start
	}
	after, _ := slices.BinarySearchFunc(s.pieces, inSource+1, func(p piece, at int) int { return cmp.Compare(p.source, at) })
	p := s.pieces[after-1]
	return p.text + inSource - p.source
}

// FindCode is Scan for a caller that also wants the note's code and comments.
func FindCode(text string) (*Doc, Code) {
	doc, finder := newDoc(text), &codeFinder{}
	(&scanner{doc: doc, text: text, code: finder}).run()
	return doc, finder.Code
}

// codeFinder listens to the scanner.
type codeFinder struct {
	Code
	block    Snippet // the open one
	source   strings.Builder
	indent   string // before its opening fence
	oldSpans int    // how many of Spans lie in earlier leaves
}

func (f *codeFinder) openFence(s *scanner, info string) {
	f.block, f.indent = Snippet{Line: s.line}, s.text[s.pos:s.next]
	if words := strings.Fields(info); len(words) > 0 {
		f.block.Language = words[0]
	}
	f.source.Reset()
}

func (f *codeFinder) addLine(s *scanner) {
	line := strings.TrimPrefix(s.text[s.pos:s.end], f.indent)
	f.block.pieces = append(f.block.pieces, piece{f.source.Len(), s.end - len(line)})
	f.source.WriteString(line)
	f.source.WriteByte('\n')
}

func (f *codeFinder) addSpan(in *inline, whole Span, ticks int) {
	inner := Span{whole.Start + ticks, whole.End - ticks}
	f.Spans = append(f.Spans, Snippet{
		Span: whole, Line: in.lineOf(whole.Start), Source: inner.In(in.source), pieces: []piece{{0, inner.Start}},
	})
}

func (f *codeFinder) closeLeaf(s *scanner) {
	switch leaf := s.leaf; leaf.kind {
	case fencedCode:
		f.block.Span, f.block.Source = leaf.Span, f.source.String()
		f.Blocks = append(f.Blocks, f.block)
	case indentedCode:
		f.Indented = append(f.Indented, leaf.Span)
	case commentBlock:
		comment := leaf.Span
		if length := strings.Index(s.text[leaf.Start+2:leaf.End], "%%"); length >= 0 {
			comment.End = leaf.Start + length + len("%%%%")
		}
		f.Comments = append(f.Comments, comment)
		f.findComments(s.text[:leaf.End], comment.End)
	case paragraph, heading, table, htmlBlock:
		f.findComments(s.text[:leaf.End], leaf.Start)
	}
	f.oldSpans = len(f.Spans)
}

// findComments reads the rest of a leaf. Here a %% comment must close on its line.
func (f *codeFinder) findComments(text string, at int) {
	spans, htmlCloses := f.Spans[f.oldSpans:], true
	for at < len(text) {
		for len(spans) > 0 && spans[0].Start < at {
			spans = spans[1:]
		}
		end := -1
		switch rest := text[at:]; {
		case len(spans) > 0 && spans[0].Start == at:
			at = spans[0].End
			continue
		case strings.HasPrefix(rest, "%%"):
			if length := strings.Index(rest[2:], "%%"); length >= 0 && !strings.Contains(rest[:2+length], "\n") {
				end = at + length + len("%%%%")
			}
		case htmlCloses && strings.HasPrefix(rest, "<!--"):
			length := strings.Index(rest[2:], "-->")
			if htmlCloses = length >= 0; htmlCloses {
				end = at + 2 + length + len("-->")
			}
		}
		if end < 0 {
			at++
			continue
		}
		f.Comments, at = append(f.Comments, Span{at, end}), end
	}
}
