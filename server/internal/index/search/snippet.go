package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

const (
	maxSnippets = 3
	// A term marks at most this many lines of a note, which bounds the work on a huge one.
	maxMarks = 256
)

// Match is a line of a file that shows why it was found.
type Match struct {
	Line int    `json:"line"`
	Text string `json:"text"`
	Page int    `json:"page,omitzero"` // in a PDF, where Line counts from the page's top
}

// mark is a place in a note's text that a query points to.
type mark struct {
	line   int // the offset of its line
	at     int
	weight float32
}

// markedLine sums the marks of one line, and keeps the place of the heaviest.
type markedLine struct {
	mark
	terms int
}

// marker collects the marks of one note.
type marker struct {
	*run
	rank  ranking
	marks []mark
}

// markedLines lists in order the lines that a query points to.
func (r *run) markedLines(n index.Note, q *node, rank ranking) []markedLine {
	m := marker{run: r, rank: rank}
	m.visit(q, subject{note: n, text: n.PeekText()})
	slices.SortFunc(m.marks, func(a, b mark) int {
		return cmp.Or(a.line-b.line, cmp.Compare(b.weight, a.weight), a.at-b.at)
	})
	lines := make([]markedLine, 0, len(m.marks))
	for _, mark := range m.marks {
		if last := len(lines) - 1; last >= 0 && lines[last].line == mark.line {
			lines[last].weight += mark.weight
			lines[last].terms++
		} else {
			lines = append(lines, markedLine{mark, 1})
		}
	}
	return lines
}

func snippets(n index.Note, lines []markedLine) []Match {
	slices.SortStableFunc(lines, func(a, b markedLine) int { return cmp.Compare(b.weight, a.weight) })
	lines = lines[:min(len(lines), maxSnippets)]
	slices.SortFunc(lines, func(a, b markedLine) int { return a.line - b.line })
	matches := make([]Match, len(lines))
	number, counted := 1, 0
	for i, line := range lines {
		number += strings.Count(n.PeekText()[counted:line.line], "\n")
		counted = line.line
		matches[i] = Match{Line: n.FileLine(line.at, number), Text: index.Excerpt(n.PeekText(), line.at)}
		if isPDF(n) {
			matches[i].Page, matches[i].Line = placeInPDF(n, line.line)
		}
	}
	return matches
}

func (m *marker) add(n index.Note, at int, weight float32) {
	if at >= len(n.PeekText()) {
		return
	}
	var before mark // spares reading a very long line again for each mark
	if last := len(m.marks) - 1; last >= 0 && m.marks[last].at <= at {
		before = m.marks[last]
	}
	line := before.line
	if end := strings.LastIndexByte(n.PeekText()[before.at:at], '\n'); end >= 0 {
		line = before.at + end + 1
	}
	m.marks = append(m.marks, mark{line, at, weight})
}

func (m *marker) visit(q *node, s subject) {
	switch {
	case s.text == "":
	case q.op == opAll, q.op == opAny, q.op == opContent:
		var needles []*needle
		for _, child := range q.children {
			if child.op == opText {
				needles = append(needles, child.needle)
			} else {
				m.visit(child, s)
			}
		}
		m.words(needles, s)
	case q.op == opText:
		m.words([]*needle{q.needle}, s)
	case q.op == opRegex:
		m.regex(q.pattern, s)
	case q.op == opTag:
		for _, t := range s.note.TagsIn(s.start, s.start+len(s.text)) {
			if len(m.marks) < maxMarks && m.isTag(q, t) {
				m.add(s.note, int(t.At), 1)
			}
		}
	case q.op == opProperty:
		m.property(q, s.note)
	case q.isUnit():
		found := 0
		for unit := range m.units(q.op, s) {
			if !m.matches(q.children[0], unit) {
				continue
			}
			before := len(m.marks)
			if m.visit(q.children[0], unit); len(m.marks) == before {
				m.add(s.note, unit.start, 1)
			}
			if found++; found == maxSnippets {
				return
			}
		}
	}
}

func (m *marker) regex(p *pattern, s subject) {
	for from, found := 0, 0; from < len(s.text) && found < maxSnippets; found++ {
		at := m.find(p, s.text[from:])
		if at < 0 {
			return
		}
		at = p.MatchStart(s.text[from:], at)
		m.add(s.note, s.start+from+at, 1)
		from = text.LineEnd(s.text, from+at)
	}
}

// property marks the frontmatter line that names the first matching property.
func (m *marker) property(q *node, n index.Note) {
	properties, source := n.Properties(), n.PeekText()
	inFrontmatter := func(at int) bool { return at < len(source) && !strings.HasPrefix(source[at:], "---") }
	for i := range properties {
		if p := &properties[i]; m.isProperty(q, n, p) {
			for at := text.LineEnd(source, 0); inFrontmatter(at); at = text.LineEnd(source, at) {
				rest, named := strings.CutPrefix(strings.TrimLeft(source[at:], `"'`), p.Name)
				if named && strings.HasPrefix(strings.TrimLeft(rest, `"' `), ":") {
					m.add(n, m.itemLine(q, n, p, at), 1)
					break
				}
			}
			return
		}
	}
}

// itemLine moves from a list property's line to that of its first matching item, if it has one to itself.
func (m *marker) itemLine(q *node, n index.Note, p *markdown.Property, keyLine int) int {
	at := keyLine
	for i := range p.Value.Items {
		at = text.LineEnd(n.PeekText(), at)
		if len(q.children) == 1 || !strings.HasPrefix(strings.TrimLeft(n.PeekText()[at:], " "), "- ") {
			break
		}
		if m.matches(q.children[1], subject{note: n, value: &p.Value.Items[i], start: -1}) {
			return at
		}
	}
	return keyLine
}
