package markdown

import "strings"

// keptBy reports whether the lines around an edit, and its content, mean in the
// edited note what they did before. end is where the new text ends.
//
// Some merging is wanted. A plain line continues a paragraph or a list item, a
// row its table, a quoted line its quote, and an indented line the item above.
func (s *surroundings) keptBy(placed Placed, end int) bool {
	if _, body, found := findFrontmatter(placed.Text); found && s.doc.Body == textStart(s.doc.Text) {
		if placed.Content.Start > s.doc.Body || body > placed.Content.End {
			return false // two rules have become frontmatter
		}
	}
	c := comparison{surroundings: s, edited: placed.Text, growth: end - s.at.End}
	lines := layout(placed.Text, Span{s.window.Start, s.window.End + c.growth})
	for i, old := range s.before {
		if !sameKind(old.leaf, lines[i].leaf) || old.leaf.Start != lines[i].leaf.Start {
			return false
		}
	}
	content := lines[linesBefore(lines, placed.Content.Start):linesBefore(lines, placed.Content.End)]
	for i, line := range content {
		if !c.contentKept(line, s.apart[i]) {
			return false
		}
	}
	after := lines[len(lines)-len(s.after):]
	for i, old := range s.after {
		if !c.followerKept(old, after[i], content) {
			return false
		}
	}
	first, follower := len(s.before), len(lines)-len(s.after)
	return c.idStillNames(content) && !c.underTable(lines, first) && !c.underTable(lines, follower)
}

// underTable reports whether line i touches a table above it and is no row of it.
// Parsers disagree on what ends a table, but for a blank line and a heading.
func (c comparison) underTable(lines []layoutLine, i int) bool {
	if i == 0 || i == len(lines) || lines[i-1].leaf.kind != table || lines[i].leaf == lines[i-1].leaf {
		return false
	}
	written := strings.TrimLeft(lines[i].In(c.edited), "> \t")
	touches := wholeLines(c.edited, lines[i-1].Span).End == lines[i].Start
	return touches && written != "" && lines[i].leaf.kind != heading
}

// comparison holds one attempt at an edit against its surroundings.
type comparison struct {
	*surroundings
	edited string
	growth int
}

// moved returns where an offset of the old text is in the edited one.
func (c comparison) moved(offset int) int {
	if offset < c.at.End {
		return offset
	}
	return offset + c.growth
}

func sameKind(a, b leaf) bool { return a.kind == b.kind && a.underText == b.underText }

// opened counts the containers that start on a line and pass a test.
func (l layoutLine) opened(test func(*frame) bool) int {
	return l.in.count(func(f *frame) bool { return f.marker.Start >= l.Start && test(f) })
}

// contentKept compares a new line with how it reads apart from the text above.
func (c comparison) contentKept(line, meant layoutLine) bool {
	// Only a plain quote marker may continue a container where it could open one.
	distinct := func(f *frame) bool { return f.kind != quote || f.callout }
	joined := line.leaf.kind != noLeaf && line.leaf.Start < c.at.Start && len(c.before) > 0
	if joined && line.leaf.verbatim() {
		return c.mayEnter(line.leaf)
	}
	if line.opened(distinct) != meant.opened(distinct) {
		return false
	}
	if !joined {
		return sameKind(line.leaf, meant.leaf)
	}
	above := c.before[len(c.before)-1]
	written := line.In(c.edited)
	cancelsID := above.leaf.End <= c.at.Start && endsInID(c.doc.Text, above.Span)
	switch line.leaf.kind {
	case paragraph:
		takesID := endsInID(c.edited, line.Span) && !isBareID(c.edited, line.Span)
		return meant.leaf.kind == paragraph && !cancelsID && !takesID && !lazy(line, written)
	case table:
		isRow := strings.Contains(written, "|") && startsWithPipe(written) == startsWithPipe(above.In(c.doc.Text))
		return meant.leaf.kind == paragraph && !cancelsID && isRow
	}
	return line.leaf.kind == indentedCode && meant.leaf.kind == indentedCode
}

func startsWithPipe(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, "> \t"), "|") }

// lazy reports whether a line is in a quote or a footnote only because it follows one.
func lazy(line layoutLine, written string) bool {
	marks := written[:skip(written, 0, func(c byte) bool { return c == '>' || isBlank(c) })]
	quotes := line.in.count(func(f *frame) bool { return f.kind == quote })
	return strings.Count(marks, ">") < quotes || line.in.top().is(footnote) && marks == ""
}

// mayEnter reports whether content belongs in code, HTML or a comment that was
// open above it: the caller pointed into it, or content is the rest of it.
func (c comparison) mayEnter(now leaf) bool {
	was := c.before[len(c.before)-1].leaf
	if c.anchored && was.End > c.at.End {
		return true
	}
	if !was.unclosed() || now.unclosed() {
		return false
	}
	// A whole code block closes an open fence too, but by accident.
	alone := layout(c.content, Span{0, len(c.content)})
	return was.kind != fencedCode || alone[len(alone)-1].leaf.unclosed()
}

// followerKept compares a line below the edit with what it was.
func (c comparison) followerKept(old, now layoutLine, content []layoutLine) bool {
	a, b := old.in, now.in
	for ; a != nil && b != nil; a, b = a.parent, b.parent {
		if a.kind != b.kind || c.moved(a.marker.Start) != b.marker.Start {
			return false
		}
	}
	if a != nil || b != nil || !sameKind(old.leaf, now.leaf) {
		return false
	}
	if old.leaf.kind == noLeaf || c.moved(old.leaf.Start) == now.leaf.Start {
		return true
	}
	// Lines of a plain paragraph are lines to Obsidian, so content may open one or stand between two.
	if old.leaf.kind != paragraph || old.in != nil || endsInID(c.doc.Text, old.leaf.Span) || len(content) == 0 {
		return false
	}
	last := content[len(content)-1]
	return now.leaf.Start >= c.at.Start && (last.leaf != now.leaf || !endsInID(c.edited, last.Span))
}

// idStillNames reports whether an id that stands alone below an insertion still follows its block.
func (c comparison) idStillNames(content []layoutLine) bool {
	if len(c.before) == 0 || len(c.after) == 0 || c.at.Start < c.at.End {
		return true
	}
	id, named := c.after[0], c.before[len(c.before)-1]
	if id.leaf.kind != paragraph || id.in != nil || !isBareID(c.doc.Text, id.leaf.Span) {
		return true
	}
	for _, line := range content {
		top := line.in.top()
		continues := line.leaf.kind != noLeaf && line.leaf.Start < c.at.Start || top != nil && top.marker.Start < c.at.Start
		if !continues && (!top.is(listItem) || !named.in.top().is(listItem)) {
			return false
		}
	}
	return true
}
