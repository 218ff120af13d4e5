package markdown

import "strings"

// margin is what the lists and quotes around a line put before its own text.
type margin struct {
	prefix string
	in     *frame // the innermost of them
	item   *frame // the list item that the line opens, if any
}

func marginOf(text string, line layoutLine) margin {
	end := line.End - len(strings.TrimLeft(line.In(text), " \t>"))
	m := margin{in: line.in}
	for f := line.in; f != nil && f.marker.Start >= line.Start; f = f.parent {
		if f.kind == listItem && f.marker.Start == end {
			return margin{text[line.Start:end], f.parent, f}
		}
		m.in = f.parent
		if f.marker.Start < end {
			m.prefix = text[line.Start:f.marker.Start]
		}
	}
	switch {
	case m.in == nil:
		m.prefix = ""
	case m.in == line.in && line.leaf.kind != indentedCode:
		m.prefix = text[line.Start:end]
	}
	return m
}

// atMargin returns the text from the first of lines to end without the first
// line's margin. A line that has left those containers sets a new margin.
func atMargin(text string, lines []layoutLine, end int) string {
	var out strings.Builder
	m, at := marginOf(text, lines[0]), lines[0].Start
	for written := range strings.Lines(text[at:end]) {
		if len(lines) > 0 && lines[0].Start == at {
			if m.in != nil && lines[0].in.count(func(f *frame) bool { return f == m.in }) == 0 {
				m = marginOf(text, lines[0])
			}
			lines = lines[1:]
		}
		out.WriteString(outdent(written, m.prefix))
		at += len(written)
	}
	return out.String()
}

// firstMisread returns the start of the first of lines that is verbatim only in text or only in moved, or -1.
func firstMisread(text string, lines []layoutLine, moved string) int {
	now := layout(moved, Span{0, len(moved)})
	hasText := func(text string, line layoutLine) bool { return strings.Trim(line.In(text), " \t>") != "" }
	for _, line := range lines {
		for len(now) > 0 && !hasText(moved, now[0]) {
			now = now[1:]
		}
		if len(now) == 0 || !hasText(text, line) {
			continue
		}
		if line.leaf.verbatim() != now[0].leaf.verbatim() {
			return line.Start
		}
		now = now[1:]
	}
	return -1
}

// outdent takes off a line as much as it has of prefix. Where one has tabs and the other spaces, columns count.
func outdent(line, prefix string) string {
	if rest, ok := strings.CutPrefix(line, prefix); ok {
		return rest
	}
	line, prefix = spacedMargin(line), spacedMargin(prefix)
	n := 0
	for n < len(prefix) && n < len(line) && line[n] == prefix[n] {
		n++
	}
	return line[n:]
}

// spacedMargin writes the tabs before a line's text as spaces.
func spacedMargin(line string) string {
	const tabStop = 4
	rest := strings.TrimLeft(line, " \t>")
	var spaced []byte
	for _, c := range []byte(line[:len(line)-len(rest)]) {
		if c == '\t' {
			spaced = append(spaced, "    "[len(spaced)%tabStop:]...)
		} else {
			spaced = append(spaced, c)
		}
	}
	return string(spaced) + rest
}
