package search

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/jsregexp"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// matcher decides a query on one note from its text. It defines the language;
// the vocabulary only spares it from reading notes.
type matcher struct {
	terms.Normalizer
	ctx     context.Context
	err     error // once set, answers mean nothing
	finders map[*pattern]*jsregexp.Finder
	scanned index.Note
	outline outline
	// alwaysFold takes no short cut, so that tests can check the short cuts.
	alwaysFold bool
}

// subject is what a part of a query is applied to.
type subject struct {
	note  index.Note
	text  string
	start int             // of text in the note's, or -1 if it is not from there
	named bool            // the note's name and aliases count as well
	value *markdown.Value // a property's value, in place of text
}

func wholeNote(n index.Note) subject {
	return subject{note: n, text: n.PeekText(), named: n.Searched()}
}

// stopped is asked between notes and between parts of a long one.
func (m *matcher) stopped() bool {
	if m.err == nil {
		m.err = m.ctx.Err()
	}
	return m.err != nil
}

func (m *matcher) matches(q *node, s subject) bool {
	switch q.op {
	case opAll:
		return !slices.ContainsFunc(q.children, func(child *node) bool { return !m.matches(child, s) })
	case opAny:
		return slices.ContainsFunc(q.children, func(child *node) bool { return m.matches(child, s) })
	case opNot:
		return !m.matches(q.children[0], s)
	case opText:
		return s.anyText(func(text string) bool { return m.contains(q.needle, text, s.note.Reshaped() || s.start < 0) })
	case opRegex:
		return s.anyText(func(text string) bool { return m.find(q.pattern, text) >= 0 })
	case opTag:
		return m.hasTag(q, s)
	case opFile, opNoteFile:
		return (q.op == opFile || s.named) && m.matches(q.children[0], subject{note: s.note, text: path.Base(s.note.Path()), start: -1})
	case opPath:
		return m.matches(q.children[0], subject{note: s.note, text: s.note.Path(), start: -1})
	case opContent:
		s.named = false
		return m.matches(q.children[0], s)
	case opProperty:
		return m.hasProperty(q, s.note)
	case opName:
		return m.Fold(s.text, false) == q.text
	case opCompare:
		return s.anyText(func(text string) bool { return compares(text, q.relation, q.text) })
	case opKeyword:
		return isKeyword(s.value, q.text)
	}
	for unit := range m.units(q.op, s) {
		if m.matches(q.children[0], unit) {
			return true
		}
	}
	return false
}

func (s subject) anyText(holds func(string) bool) bool {
	if s.value != nil {
		return anyScalar(s.value, holds)
	}
	if !s.note.Searched() && s.start >= 0 {
		return false
	}
	return holds(s.text) || s.named && (holds(s.note.Title()) || slices.ContainsFunc(s.note.Aliases(), holds))
}

func anyScalar(v *markdown.Value, holds func(string) bool) bool {
	switch v.Kind {
	case markdown.Null:
		return false
	case markdown.List:
		return slices.ContainsFunc(v.Items, func(item markdown.Value) bool { return anyScalar(&item, holds) })
	case markdown.Map:
		return slices.ContainsFunc(v.Fields, func(field markdown.Property) bool { return anyScalar(&field.Value, holds) })
	}
	return holds(v.Text)
}

// chunkBytes is how much text is folded at a time, so that an early match spares the rest.
const chunkBytes = 2048

// chunkEnd ends a chunk with a line, which no needle crosses.
func chunkEnd(s string, start int) int { return text.LineEnd(s, min(len(s), start+chunkBytes)) }

func (m *matcher) contains(n *needle, text string, reshaped bool) bool {
	if n.text == "" {
		return true
	}
	if n.unspaced && !reshaped && !m.alwaysFold {
		return terms.Index(text, n.text) >= 0
	}
	for start, end := 0, 0; start < len(text); start = end {
		end = chunkEnd(text, start)
		if n.isIn(m.Fold(text[start:end], n.keepCase)) {
			return true
		}
	}
	return false
}

func (n *needle) isIn(folded string) bool {
	for from := 0; from < len(folded); {
		at := terms.Index(folded[from:], n.text)
		if at < 0 {
			break
		}
		if at += from; !n.whole || standsAlone(folded, at, at+len(n.text)) {
			return true
		}
		from = max(at+1, terms.WordEnd(folded, at))
	}
	return false
}

// standsAlone reports whether a span neither begins nor ends within a word.
func standsAlone(folded string, start, end int) bool {
	within := func(at int) bool {
		after, _ := terms.ClassAt(folded, at)
		return after == terms.Letter && terms.ClassBefore(folded, at) == terms.Letter
	}
	return !within(start) && !within(end)
}

// find returns an offset in or just after the first match of a pattern, or -1.
func (m *matcher) find(p *pattern, text string) int {
	if m.err != nil {
		return -1
	}
	finder := m.finders[p]
	if finder == nil {
		if m.finders == nil {
			m.finders = map[*pattern]*jsregexp.Finder{}
		}
		finder = p.Finder()
		m.finders[p] = finder
	}
	var at int
	at, m.err = finder.Find(m.ctx, text)
	return at
}

func (m *matcher) hasTag(q *node, s subject) bool {
	return s.start >= 0 && slices.ContainsFunc(s.note.TagsIn(s.start, s.start+len(s.text)), func(t index.Tag) bool { return m.isTag(q, t) })
}

func (m *matcher) isTag(q *node, t index.Tag) bool {
	if q.pattern != nil {
		return m.find(q.pattern, t.Folded) >= 0 || m.find(q.pattern, "#"+t.Folded) >= 0
	}
	return q.text == "" || index.WithinTag(t.Folded, q.text)
}

func (m *matcher) hasProperty(q *node, n index.Note) bool {
	properties := n.Properties()
	for i := range properties {
		if m.isProperty(q, n, &properties[i]) {
			return true
		}
	}
	return false
}

func (m *matcher) isProperty(q *node, n index.Note, p *markdown.Property) bool {
	return m.matches(q.children[0], subject{note: n, text: p.Name, start: -1}) &&
		(len(q.children) == 1 || m.matches(q.children[1], subject{note: n, value: &p.Value, start: -1}))
}

// compares orders numbers as numbers and all else as text, which suits ISO dates.
func compares(value, relation, bound string) bool {
	order := strings.Compare(text.Fold(value), text.Fold(bound))
	if limit, isNumber := parseNumber(bound); isNumber {
		number, ok := parseNumber(value)
		if !ok {
			return false
		}
		order = cmp.Compare(number, limit)
	} else if value == "" {
		return false
	}
	return order < 0 && relation[0] == '<' || order > 0 && relation[0] == '>' || order == 0 && len(relation) == 2
}

func parseNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && strings.ContainsAny(text, "0123456789") // not "nan" or "inf"
}

func isKeyword(v *markdown.Value, keyword string) bool {
	switch keyword {
	case "null":
		return v.Kind == markdown.Null
	case "EMPTY":
		return v.Kind == markdown.Null || v.Text == "" && len(v.Items)+len(v.Fields) == 0
	}
	return v.Kind == markdown.Bool && strings.EqualFold(v.Text, keyword)
}
