package search

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// outline divides a note. It is worked out only for the notes that a query must read.
type outline struct {
	body     int
	blocks   []markdown.Span
	sections []markdown.Span // each ends at the very next heading
	headings []string        // of each section, "" before the first
}

func outlineOf(n index.Note) (o outline) {
	if isPDF(n) {
		return pagesOf(n)
	}
	if pieces := n.Pieces(); len(pieces) > 0 {
		for i, piece := range pieces {
			span := markdown.Span{Start: piece.Start, End: len(n.PeekText())}
			if i+1 < len(pieces) {
				span.End = pieces[i+1].Start
			}
			o.blocks, o.headings = append(o.blocks, span), append(o.headings, "")
		}
		o.sections = o.blocks
		return o
	}
	doc := markdown.Scan(n.PeekText())
	o.body, o.blocks = doc.Body, doc.Paragraphs()
	start, heading := 0, ""
	closeAt := func(end int) {
		if end > start {
			o.sections, o.headings = append(o.sections, markdown.Span{Start: start, End: end}), append(o.headings, heading)
		}
	}
	for _, h := range doc.Headings {
		line := strings.LastIndexByte(n.PeekText()[:h.Span.Start], '\n') + 1
		closeAt(line)
		start, heading = line, h.Text
	}
	closeAt(len(n.PeekText()))
	return o
}

// units visits the lines, blocks, sections or tasks of a subject.
func (m *matcher) units(kind op, s subject) iter.Seq[subject] {
	return func(yield func(subject) bool) {
		if s.start < 0 || s.text == "" {
			return
		}
		n, first, end := s.note, s.start, s.start+len(s.text)
		visit := func(from, to int) bool {
			from, to = max(from, first), min(to, end)
			return !m.stopped() && yield(subject{note: n, text: n.PeekText()[from:max(from, to)], start: from})
		}
		switch kind {
		case opLine:
			for at := first; at < end; {
				line := n.PeekText()[at:text.LineEnd(n.PeekText()[:end], at)]
				if !visit(at, at+len(strings.TrimRight(line, "\r\n"))) {
					return
				}
				at += len(line)
			}
		case opBlock, opSection:
			if m.scanned != n {
				m.scanned, m.outline = n, outlineOf(n)
			}
			spans := m.outline.sections
			if kind == opBlock {
				spans = m.outline.blocks
			}
			i, _ := slices.BinarySearchFunc(spans, first+1, func(span markdown.Span, at int) int { return cmp.Compare(span.End, at) })
			for i < len(spans) && spans[i].Start < end && visit(spans[i].Start, spans[i].End) {
				i++
			}
		default:
			tasks := n.Tasks()
			i, _ := slices.BinarySearchFunc(tasks, first, func(t index.TaskSpan, at int) int { return cmp.Compare(int(t.Start), at) })
			for ; i < len(tasks) && int(tasks[i].Start) <= end; i++ {
				t := tasks[i]
				if wanted := kind == opTask || (kind == opTaskTodo) == (t.Status == ' '); wanted && !visit(int(t.Start), int(t.End)) {
					return
				}
			}
		}
	}
}
