package markdown

import "strings"

// yamlSplicer collects the smallest splices that turn a YAML tree into other values.
type yamlSplicer struct {
	text    string
	eol     string
	step    string // how far the note indents a list under its key
	splices []Splice
}

// spliceYAML turns the frontmatter at span into want, which keeps the order of
// the keys that stay and has new ones last.
func spliceYAML(text string, span Span, root *node, want Properties) []Splice {
	s := yamlSplicer{text: text, eol: lineEnding(text), step: "  "}
	if !root.block {
		s.flowMap(root, want)
		return s.splices
	}
	indent := ""
	for i, child := range root.children {
		indent = s.indentAt(root.keys[i].span.Start)
		if child.block && child.value.Kind == List {
			s.step = strings.TrimPrefix(s.indentAt(child.source.Start), indent)
			break
		}
	}
	for i, old := range root.value.Fields {
		key, value := root.keys[i], root.children[i]
		if len(want) == 0 || want[0].Name != old.Name {
			s.add(wholeLines(text, Span{key.span.Start, max(key.span.End, value.span.End)}), "")
			continue
		}
		if !want[0].Value.equal(old.Value) {
			s.setValue(key, value, want[0].Value, indent)
		}
		want = want[1:]
	}
	if len(want) > 0 {
		s.add(Span{span.End, span.End}, blockLines(Value{Fields: want}, indent, s.step)[1:]+"\n")
	}
	return s.splices
}

func (s *yamlSplicer) add(span Span, text string) {
	s.splices = append(s.splices, Splice{span, strings.ReplaceAll(text, "\n", s.eol)})
}

func (s *yamlSplicer) indentAt(offset int) string {
	start := lineStart(s.text, offset)
	return s.text[start:skip(s.text, start, isBlank)]
}

// quoteMark returns the quotes that a text value has by choice, or 0. A
// replacement for it, or a new neighbour, gets the same.
func (s *yamlSplicer) quoteMark(n *node) byte {
	mark := byteAt(s.text, n.source.Start)
	if n.value.Kind == Text && (mark == '\'' || mark == '"') {
		return mark
	}
	return 0
}

// itemStyle is the style for a new item of a list: quoted if all the others are.
func (s *yamlSplicer) itemStyle(list *node) yamlStyle {
	style := yamlStyle{inFlow: !list.block}
	for i, item := range list.children {
		mark := s.quoteMark(item)
		if i > 0 && mark != style.mark {
			return yamlStyle{inFlow: style.inFlow}
		}
		style.mark = mark
	}
	return style
}

func (s *yamlSplicer) setValue(key, old *node, value Value, indent string) {
	isAlias := old.span.End != old.source.End
	if old.value.Kind == List && value.Kind == List && !isAlias {
		if !old.block {
			s.flowList(old, value.Items)
			return
		}
		if len(value.Items) > 0 {
			s.blockList(old, value.Items)
			return
		}
	}
	afterColon := min(skip(s.text, key.span.End, isBlank)+1, len(s.text))
	keyLineEnd, _ := lineEnd(s.text, afterColon)
	lastLineEnd, _ := lineEnd(s.text, max(old.span.End, afterColon))
	// Either may be empty: the value's part of the key's line, and its further lines.
	beside, below := Span{afterColon, afterColon}, Span{keyLineEnd, lastLineEnd}
	if old.span.Start < keyLineEnd && old.span.End > afterColon {
		beside.End = min(old.span.End, keyLineEnd)
	}
	style := yamlStyle{mark: s.quoteMark(old)}
	switch text := style.inline(value); {
	case isBlock(value) && (old.value.Kind != Map || old.block):
		s.add(beside, "")
		s.add(below, valueText(value, indent, s.step))
	case beside.End > beside.Start && text != "":
		s.add(Span{old.span.Start, beside.End}, text)
		s.add(below, "")
	default:
		if rest := (Span{beside.End, keyLineEnd}); text != "" && strings.Trim(rest.In(s.text), " ") == "" {
			beside.End = keyLineEnd // the stray space of an empty "key: "
		}
		s.add(beside, spaced(text))
		s.add(below, "")
	}
}

// listStep is one step from an old list to a new one.
type listStep struct {
	old  int // the old item kept or dropped, or that a new one goes before
	drop bool
	add  *Value
}

// alignItems keeps as many old items in place as one pass can.
func alignItems(old, want []Value) []listStep {
	id := func(v Value) string { return string(v.appendJSON(nil)) }
	remaining := map[string]int{}
	for _, item := range old {
		remaining[id(item)]++
	}
	var steps []listStep
	for i := 0; i < len(old) || len(want) > 0; {
		if len(want) > 0 && remaining[id(want[0])] == 0 {
			steps, want = append(steps, listStep{old: i, add: &want[0]}), want[1:]
			continue
		}
		keep := len(want) > 0 && want[0].equal(old[i])
		if keep {
			want = want[1:]
		}
		steps = append(steps, listStep{old: i, drop: !keep})
		remaining[id(old[i])]--
		i++
	}
	return steps
}

func (s *yamlSplicer) blockList(list *node, want []Value) {
	indent, style := s.indentAt(list.source.Start), s.itemStyle(list)
	// An item's lines run from its dash, which may stand alone above its value.
	lines := make([]Span, len(list.children))
	from := lineStart(s.text, list.source.Start)
	for i, item := range list.children {
		for from < item.span.Start && byteAt(s.text, skip(s.text, from, isBlank)) != '-' {
			_, from = lineEnd(s.text, from)
		}
		lines[i] = wholeLines(s.text, Span{from, max(from, item.span.End)})
		from = lines[i].End
	}
	lines = append(lines, Span{from, from})
	for _, step := range alignItems(list.value.Items, want) {
		if at := lines[step.old]; step.add != nil {
			s.add(Span{at.Start, at.Start}, indent+itemText(*step.add, style, indent, s.step)+"\n")
		} else if step.drop {
			s.add(at, "")
		}
	}
}

// flowPart is an entry of a rewritten flow collection, and its index in the old one or -1.
type flowPart struct {
	text string
	old  int
}

func (s *yamlSplicer) flowList(list *node, want []Value) {
	style := s.itemStyle(list)
	entries := make([]Span, len(list.children))
	for i, item := range list.children {
		entries[i] = item.span
	}
	var parts []flowPart
	for _, step := range alignItems(list.value.Items, want) {
		if step.add != nil {
			parts = append(parts, flowPart{style.inline(*step.add), -1})
		} else if !step.drop {
			parts = append(parts, flowPart{entries[step.old].In(s.text), step.old})
		}
	}
	s.flow(list, entries, parts)
}

// flowMap edits frontmatter that is written as a JSON object.
func (s *yamlSplicer) flowMap(root *node, want Properties) {
	style := yamlStyle{mark: '"', inFlow: true}
	var entries []Span
	var parts []flowPart
	for i, old := range root.value.Fields {
		key, value := root.keys[i].span, root.children[i].span
		entries = append(entries, Span{key.Start, max(key.End, value.End)})
		if len(want) == 0 || want[0].Name != old.Name {
			continue
		}
		text := entries[i].In(s.text)
		if !want[0].Value.equal(old.Value) {
			text = key.In(s.text) + ": " + style.inline(want[0].Value)
		}
		parts, want = append(parts, flowPart{text, i}), want[1:]
	}
	for _, added := range want {
		parts = append(parts, flowPart{style.key(added.Name) + " " + style.inline(added.Value), -1})
	}
	s.flow(root, entries, parts)
}

// flow rewrites what is between a collection's brackets. An entry that stays
// keeps the spacing and comments before it.
func (s *yamlSplicer) flow(n *node, entries []Span, parts []flowPart) {
	inner := Span{n.source.Start + 1, max(n.source.Start+1, n.source.End-1)}
	gap := func(i int) string { return s.text[min(entries[i-1].End, entries[i].Start):entries[i].Start] }
	separator := ", "
	if len(entries) > 0 && len(parts) > 0 {
		last := len(entries) - 1
		if strings.Contains(s.text[inner.Start:max(inner.Start, entries[0].Start)], "\n") {
			separator = "," + s.eol + s.indentAt(entries[last].Start)
		} else if last > 0 && gap(last) == "," {
			separator = ","
		}
		inner = Span{entries[0].Start, entries[last].End}
	}
	var out strings.Builder
	for i, part := range parts {
		if i > 0 && part.old > 0 {
			out.WriteString(gap(part.old))
		} else if i > 0 {
			out.WriteString(separator)
		}
		out.WriteString(part.text)
	}
	s.splices = append(s.splices, Splice{inner, out.String()})
}
