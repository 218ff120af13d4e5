package markdown

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// placement asks for whole lines to be put in the body without changing what
// the blocks around them are.
//
// Markdown has too many ways for neighbours to merge to list them. So place
// tries the edit with no separation, then with more and more, and takes the
// first result in which the scanner finds the old blocks again.
type placement struct {
	at      Span // whole lines; empty for an insertion
	content string
	// bare adds no line ending after content at the end of the file.
	bare bool
	// upwards says which way an insertion moves if it cannot stand at its place.
	upwards bool
	// anchored lets content go inside code or HTML, since the caller pointed there.
	anchored bool
}

// Placed is a note after lines were put in it.
type Placed struct {
	Text    string
	Content Span // the new lines, without any separation
}

// Line returns the line on which the content starts.
func (p Placed) Line() int { return LineAt(p.Text, p.Content.Start) }

// Place puts content in place of the whole lines at, which may be empty and must
// lie in the body. The blocks around stay what they were, or it fails. An
// insertion that would split a list item or a table goes after it.
func Place(text string, at Span, content string) (Placed, error) {
	return scanBlocks(text).place(placement{at: at, content: content})
}

// separations are the lines tried above and below content, the least first.
// Only a comment keeps indented text from becoming part of a list above it.
var separations = [][2]string{
	{"", ""}, {"\n", ""}, {"", "\n"}, {"\n", "\n"},
	{">\n", ""}, {"", ">\n"}, {">\n", ">\n"},
	{"", "\n<!-- -->\n"}, {"\n", "\n<!-- -->\n"},
}

func (d *Doc) place(p placement) (Placed, error) {
	if err := d.checkTail(p); err != nil {
		return Placed{}, err
	}
	p.content = fit(d.Text, p.at.Start, p.content)
	inserts := p.at.Start == p.at.End
	if inserts && strings.TrimSpace(p.content) == "" { // blank lines are asked for their effect
		placed, _ := d.separated(p, separations[0])
		return placed, nil
	}
	around := d.surroundings(p)
	if placed, ok := around.try(); ok {
		return placed, nil
	}
	if inserts {
		places := around.otherPlaces()
		const nearest, farthest = 6, 2 // each try reads the surroundings again, and lists may be very deep
		if len(places) > nearest+farthest {
			places = slices.Delete(places, nearest, len(places)-farthest)
		}
		for _, offset := range places {
			if p.at = (Span{offset, offset}); d.checkTail(p) != nil {
				break
			}
			if placed, ok := d.surroundings(p).try(); ok {
				return placed, nil
			}
		}
	}
	return Placed{}, around.refusal()
}

// separated makes the edit with lines around content, and says where all the new text ends.
func (d *Doc) separated(p placement, gaps [2]string) (placed Placed, end int) {
	text, content := d.Text, p.content
	eol := lineEnding(text, content)
	above, below := strings.ReplaceAll(gaps[0], "\n", eol), strings.ReplaceAll(gaps[1], "\n", eol)
	if content != "" && !endsLine(text[:p.at.Start]) {
		above = eol + above
	}
	followed := p.at.End < len(text) || !p.bare && strings.HasSuffix(text, "\n")
	if content != "" && !strings.HasSuffix(content, "\n") && followed {
		content += eol
	}
	start := p.at.Start + len(above)
	placed.Text = text[:p.at.Start] + above + content + below + text[p.at.End:]
	placed.Content = Span{start, start + len(content)}
	return placed, placed.Content.End + len(below)
}

// surroundings are the lines whose meaning an edit could change: those of the
// top-level blocks next to it. Past them the scanner is in its old state again.
type surroundings struct {
	doc *Doc
	placement
	window        Span
	before, after []layoutLine
	// apart is content's lines as they read below a blank line, which is what their author meant.
	apart []layoutLine
}

func (d *Doc) surroundings(p placement) *surroundings {
	text := d.Text
	s := &surroundings{doc: d, placement: p, window: Span{d.blockBefore(p.at.Start), len(text)}}
	if strings.Contains(p.content, "$$") || strings.Contains(p.at.In(text), "$$") {
		s.window.Start = d.Body // it may pair with one that is far above
	}
	if next, _ := slices.BinarySearch(d.starts, skip(text, p.at.End, isSpace)+1); next < len(d.starts) {
		s.window.End = d.starts[next]
	}
	lines := layout(text, s.window)
	s.before, s.after = lines[:linesBefore(lines, p.at.Start)], lines[linesBefore(lines, p.at.End):]
	above := text[s.window.Start:p.at.Start] + "\n\n"
	alone := above + p.content
	s.apart = layout(alone, Span{0, len(alone)})
	s.apart = s.apart[linesBefore(s.apart, len(above)):]
	return s
}

// blockBefore returns the start of the last top-level block or list item that starts before offset.
func (d *Doc) blockBefore(offset int) int {
	if i, _ := slices.BinarySearch(d.starts, offset); i > 0 {
		return d.starts[i-1]
	}
	return d.Body
}

func linesBefore(lines []layoutLine, offset int) int {
	n, _ := slices.BinarySearchFunc(lines, offset, func(l layoutLine, offset int) int { return l.Start - offset })
	return n
}

// try returns the edit with the least separation that keeps every meaning.
func (s *surroundings) try() (Placed, bool) {
	for _, gaps := range separations {
		quoted := gaps[0] == ">\n" || gaps[1] == ">\n"
		switch {
		case gaps[1] != "" && len(s.after) == 0:
		case gaps[1] == "" && s.touchesBoardSettings():
		case quoted && !strings.HasPrefix(s.content, ">"):
		default:
			if placed, end := s.doc.separated(s.placement, gaps); s.keptBy(placed, end) {
				return placed, true
			}
		}
	}
	return Placed{}, false
}

// touchesBoardSettings reports whether the settings would follow directly. To
// the Kanban plugin they are a paragraph, which would continue the last card.
func (s *surroundings) touchesBoardSettings() bool {
	d := s.doc
	return d.Kind == Board && s.at.End == d.data && d.data < len(d.Text) &&
		endOfText(s.content, Span{0, len(s.content)}) == len(s.content)
}

// otherPlaces lists, nearest first, the edges of the blocks that an insertion point lies within.
func (s *surroundings) otherPlaces() (places []int) {
	if len(s.before) == 0 || len(s.after) == 0 {
		return nil
	}
	text, next := s.doc.Text, s.after[0]
	if s.upwards {
		places = append(places, lineStart(text, next.leaf.Start))
		for f := next.in; f != nil; f = f.parent {
			places = append(places, lineStart(text, f.marker.Start))
		}
		places = append(places, s.doc.blockBefore(s.at.Start))
		return slices.DeleteFunc(slices.Compact(places), func(at int) bool { return at >= s.at.Start || at < s.doc.Body })
	}
	endOf := func(inside func(layoutLine) bool) {
		if n := slices.IndexFunc(append(slices.Clip(s.after), layoutLine{}), func(l layoutLine) bool { return !inside(l) }); n > 0 {
			places = append(places, wholeLines(text, s.after[n-1].Span).End)
		}
	}
	if next.leaf.kind == table { // past the delimiter row
		places = append(places, wholeLines(text, next.Span).End)
	}
	if next.leaf.kind != noLeaf && (next.leaf.Start < s.at.Start || isBareID(text, next.Span)) {
		endOf(func(l layoutLine) bool { return l.leaf == next.leaf })
	}
	for f := next.in; f != nil; f = f.parent {
		if f.marker.Start < s.at.Start {
			endOf(func(l layoutLine) bool { return l.in.count(func(g *frame) bool { return g == f }) > 0 })
		}
	}
	if rest := wholeLines(text, Span{s.window.End, s.window.End}); s.window.End < len(text) && isBareID(text, rest) {
		places = append(places, rest.End)
	}
	return slices.Compact(places)
}

// refusal says why no separation was enough.
func (s *surroundings) refusal() error {
	names := map[leafKind]string{fencedCode: "code fence", htmlBlock: "HTML block", mathBlock: "math block", commentBlock: "comment"}
	if n := len(s.before); n > 0 && s.before[n-1].leaf.unclosed() {
		open := s.before[n-1].leaf
		return fmt.Errorf("the %s that opens on line %d is never closed, so the new text would fall into it; close that first",
			names[open.kind], LineAt(s.doc.Text, open.Start))
	}
	if n := len(s.apart); n > 0 && s.apart[n-1].leaf.unclosed() {
		return fmt.Errorf("content opens a %s that is never closed, so it would take in the text below; close it in content",
			names[s.apart[n-1].leaf.kind])
	}
	if len(s.after) > 0 && s.after[0].in != nil && s.after[0].in.top().marker.Start < s.at.End {
		return fmt.Errorf("line %d is nested in what this edit changes, and would lose its parent; include it, or work by line",
			LineAt(s.doc.Text, s.after[0].Start))
	}
	return errors.New("this edit would change what the text next to it means; work by line if that is what you want")
}
