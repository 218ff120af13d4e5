package canvas

import (
	"slices"
	"strings"
)

// style is how a file spaces its JSON, so that new text looks like the old.
type style struct {
	newline string // "" if the file is one line
	indent  string
	colon   string
	comma   string // between members on one line
	pad     string // inside the braces of an object on one line
	compact bool   // a container of plain values takes one line
}

// detectStyle learns from the root and, if there is one, from the first node or edge
// that has only plain values.
func detectStyle(root value, items []value) style {
	first := root.members[0]
	s := style{colon: root.slice(first.keyEnd, first.start), comma: ","}
	if strings.HasSuffix(s.colon, " ") {
		s.comma = ", "
	}
	s.compact = s.colon == ":"
	for i := range root.members {
		if s.newline, s.indent = lineStart(root.gapBefore(i)); s.newline != "" {
			break
		}
	}
	for _, item := range items {
		if len(item.members) < 2 || !isPlain(item) {
			continue
		}
		if s.compact = !strings.Contains(item.raw, "\n"); s.compact {
			s.pad, s.comma = item.gapBefore(0), item.gapBefore(1)
			s.colon = item.slice(item.members[0].keyEnd, item.members[0].start)
		}
		break
	}
	return s
}

// slice returns part of v by offsets into the whole text.
func (v value) slice(from, to int) string { return v.raw[from-v.start : to-v.start] }

// gapBefore returns what lies between member i and the one, or the bracket, before it.
func (v value) gapBefore(i int) string {
	if i == 0 {
		return v.slice(v.start+1, v.members[0].from)
	}
	return v.slice(v.members[i-1].end(), v.members[i].from)
}

// lineStart returns the last line break of a gap, if any, and the indentation after it.
func lineStart(gap string) (newline, indent string) {
	i := strings.LastIndexByte(gap, '\n')
	if i < 0 {
		return "", ""
	}
	indent = gap[i+1 : len(gap)-len(strings.TrimLeft(gap[i+1:], " \t"))]
	if strings.HasSuffix(gap[:i], "\r") {
		return "\r\n", indent
	}
	return "\n", indent
}

func isPlain(v value) bool {
	return !slices.ContainsFunc(v.members, func(m member) bool {
		return m.kind == kindObject || m.kind == kindArray || m.kind == kindNull
	})
}

// A margin is the line break and indentation that start a value's line, or "" where
// the value must stay on the line of its container.
type margin string

// inside returns the margin of a container's members, given its own.
func (s style) inside(v value, own margin) margin {
	if len(v.members) > 0 {
		newline, indent := lineStart(v.gapBefore(len(v.members) - 1))
		return margin(newline + indent)
	}
	if own == "" {
		return ""
	}
	return own + margin(s.indent)
}

// render writes a new value.
func (s style) render(v value, own margin) string {
	var b strings.Builder
	s.write(&b, v, own)
	return b.String()
}

func (s style) write(b *strings.Builder, v value, own margin) {
	brackets, pad := "[]", ""
	switch v.kind {
	case kindObject:
		brackets, pad = "{}", s.pad
	case kindArray:
	case kindString:
		b.WriteString(Quote(unquote(v.raw)))
		return
	default:
		b.WriteString(v.raw)
		return
	}
	v = v.deep()
	var inner margin
	lead, comma, tail := pad, s.comma, pad
	if own != "" && (!s.compact || !isPlain(v)) {
		inner = own + margin(s.indent)
		lead, comma, tail = string(inner), ","+string(inner), string(own)
	}
	b.WriteByte(brackets[0])
	for _, m := range v.members {
		b.WriteString(lead)
		lead = comma
		if v.kind == kindObject {
			b.WriteString(Quote(m.key) + s.colon)
		}
		s.write(b, m.value, inner)
	}
	if len(v.members) > 0 {
		b.WriteString(tail)
	}
	b.WriteByte(brackets[1])
}

// slot is one member of a container that is being rewritten.
type slot struct {
	old  int    // the member that it was, or added
	key  string // of an added field
	text string // the value
}

const added = -1

// slots returns a container's members as they are.
func (v value) slots() []slot {
	slots := make([]slot, len(v.members))
	for i, m := range v.members {
		slots[i] = slot{old: i, key: m.key, text: m.raw}
	}
	return slots
}

// rewrite returns container v holding slots. Old members keep their keys and the
// space around them, and added ones copy their neighbours' spacing.
func (s style) rewrite(v value, own margin, slots []slot) string {
	opener, closer := v.raw[:1], v.raw[len(v.raw)-1:]
	if len(slots) == 0 && len(v.members) == 0 {
		return v.raw
	}
	if len(slots) == 0 {
		return opener + closer
	}
	lead, tail, comma, colon := string(s.inside(v, own)), string(own), s.comma, s.colon
	if lead != "" {
		comma = "," + lead
	}
	if n := len(v.members); n > 0 {
		last := v.members[n-1]
		lead, tail, colon = v.gapBefore(0), v.slice(last.end(), v.end()-1), v.slice(last.keyEnd, last.start)
		if n > 1 {
			comma = v.gapBefore(n - 1)
		}
	}
	var b strings.Builder
	b.Grow(len(v.raw))
	b.WriteString(opener)
	for i, slot := range slots {
		switch {
		case i == 0:
			b.WriteString(lead)
		case slot.old > 0:
			b.WriteString(v.gapBefore(slot.old))
		default:
			b.WriteString(comma)
		}
		if slot.old != added {
			b.WriteString(v.slice(v.members[slot.old].from, v.members[slot.old].start))
		} else if v.kind == kindObject {
			b.WriteString(Quote(slot.key) + colon)
		}
		b.WriteString(slot.text)
	}
	b.WriteString(tail + closer)
	return b.String()
}
