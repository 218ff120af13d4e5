package markdown

import "strings"

// layoutLine is a line that is not blank, with its place among the blocks.
type layoutLine struct {
	Span // without the line ending
	leaf leaf
	in   *frame // the innermost container, or nil
}

// frame is a quote, a list item or a footnote, known by where its marker is.
type frame struct {
	kind    containerKind
	marker  Span
	callout bool
	parent  *frame
}

// top returns the outermost container.
func (f *frame) top() *frame {
	for f != nil && f.parent != nil {
		f = f.parent
	}
	return f
}

func (f *frame) is(kind containerKind) bool { return f != nil && f.kind == kind }

// count counts the containers, from f outwards, that pass a test.
func (f *frame) count(test func(*frame) bool) (n int) {
	for ; f != nil; f = f.parent {
		if test(f) {
			n++
		}
	}
	return n
}

// layout reads the lines of part, which must start where a top-level block or list item does.
func layout(text string, part Span) []layoutLine {
	var (
		lines   []layoutLine
		numbers []int
		leaves  []leaf
		open    []*frame
	)
	s := scanner{doc: &Doc{}, text: text, skipInline: true}
	s.afterLeaf = func(l leaf) { leaves = append(leaves, l) }
	s.afterLine = func() {
		var in *frame
		for depth, c := range s.containers {
			if c.marker.Start >= s.start {
				callout := c.kind == quote && strings.HasPrefix(strings.TrimLeft(text[c.marker.End:s.end], " \t"), "[!")
				open = append(open[:depth], &frame{c.kind, c.marker, callout, in})
			}
			in = open[depth]
		}
		lines, numbers = append(lines, layoutLine{Span: Span{s.start, s.end}, in: in}), append(numbers, s.line)
	}
	s.scanLines(part)
	for i := range lines {
		for len(leaves) > 0 && leaves[0].End < lines[i].Start {
			leaves = leaves[1:]
		}
		if len(leaves) > 0 && leaves[0].line <= numbers[i] {
			lines[i].leaf = leaves[0]
		}
	}
	return lines
}

// lineAbove returns the last line before offset that is not blank. The Doc must come from scanBlocks.
func (d *Doc) lineAbove(offset int) (layoutLine, bool) {
	lines := layout(d.Text, Span{d.blockBefore(offset), offset})
	if len(lines) == 0 {
		return layoutLine{}, false
	}
	return lines[len(lines)-1], true
}

// endsInID reports whether a block id ends this part of text.
func endsInID(text string, s Span) bool { return blockIDStart(trimSpan(text, s).In(text)) >= 0 }

// isBareID reports whether a block id is all that this part of text holds.
func isBareID(text string, s Span) bool { return blockIDStart(trimSpan(text, s).In(text)) == 0 }

// ItemLines returns the whole lines of the list item that starts on a line, with all that is nested in it.
func (d *Doc) ItemLines(line int) (Span, bool) {
	first := LineSpan(d.Text, line, line)
	var item *frame
	last := first
	for _, l := range layout(d.Text, Span{d.Body, len(d.Text)}) {
		if l.Start == first.Start {
			for item = l.in; item != nil && item.kind != listItem; {
				item = item.parent
			}
		}
		if l.Start >= first.Start {
			if l.in.count(func(f *frame) bool { return f == item }) == 0 {
				break
			}
			last = l.Span
		}
	}
	if item == nil || item.marker.Start < first.Start {
		return Span{}, false
	}
	return wholeLines(d.Text, Span{first.Start, last.End}), true
}
