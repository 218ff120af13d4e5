// Package diff compares texts by lines, at a cost that follows the size of the
// difference rather than of the texts. Unified prints a difference, and a Patch
// keeps one with enough of its surroundings to take it back after later edits.
//
// go-udiff does the exact comparing. It holds every line, and gives
// up on exactness after a hundred differences, so large texts are first cut
// into pieces at passages that both have.
package diff

import (
	"bytes"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const (
	// exactLines is the most lines that are compared one by one.
	exactLines = 10_000
	// exactChanges is the most changed lines for which the library's answer is the shortest.
	exactChanges = 100
	// passageBytes is the least length of a passage at which two texts are cut.
	passageBytes = 32
)

var newline = []byte{'\n'}

// span is a range of bytes.
type span struct{ start, end int }

func (s span) of(text []byte) []byte { return text[s.start:s.end] }
func (s span) size() int             { return s.end - s.start }

// edit says which whole lines of the old text became which of the new.
type edit struct{ old, new span }

// comparison collects the edits between two texts, in order.
type comparison struct {
	old, new []byte
	edits    []edit
}

func compare(old, new []byte) []edit {
	c := comparison{old: old, new: new}
	c.between(edit{span{0, len(old)}, span{0, len(new)}})
	return c.edits
}

func (c *comparison) between(e edit) {
	e = c.trim(e)
	if e.old.size() == 0 || e.new.size() == 0 {
		c.add(e)
		return
	}
	edits, changed := []edit{e}, exactChanges
	if bytes.Count(e.old.of(c.old), newline)+bytes.Count(e.new.of(c.new), newline) <= exactLines {
		edits, changed = c.byLines(e)
	}
	if changed >= exactChanges {
		if shared, found := c.passage(e); found {
			c.between(edit{span{e.old.start, shared.old.start}, span{e.new.start, shared.new.start}})
			c.between(edit{span{shared.old.end, e.old.end}, span{shared.new.end, e.new.end}})
			return
		}
	}
	for _, e := range edits {
		c.add(e)
	}
}

func (c *comparison) add(e edit) {
	if e.old.size()+e.new.size() > 0 {
		c.edits = append(c.edits, e)
	}
}

// trim drops the lines that both sides of e begin and end with.
func (c *comparison) trim(e edit) edit {
	old, new := e.old.of(c.old), e.new.of(c.new)
	head := commonPrefix(old, new)
	if head < max(len(old), len(new)) {
		head = lineStart(old, head)
	}
	old, new = old[head:], new[head:]
	tail := commonSuffix(old, new)
	if !startsLine(old, len(old)-tail) || !startsLine(new, len(new)-tail) {
		tail = len(old) - lineEnd(old, len(old)-tail)
	}
	return edit{span{e.old.start + head, e.old.end - tail}, span{e.new.start + head, e.new.end - tail}}
}

func (c *comparison) byLines(e edit) (edits []edit, changed int) {
	oldLines, oldAt := split(c.old, e.old)
	newLines, newAt := split(c.new, e.new)
	for _, d := range lcs.DiffLines(oldLines, newLines) {
		edits = append(edits, edit{span{oldAt[d.Start], oldAt[d.End]}, span{newAt[d.ReplStart], newAt[d.ReplEnd]}})
		changed += d.End - d.Start + d.ReplEnd - d.ReplStart
	}
	return edits, changed
}

// split returns the lines of a span, and the offsets at which each starts and the last ends.
func split(text []byte, s span) (lines []string, offsets []int) {
	offsets = []int{s.start}
	for line := range bytes.Lines(s.of(text)) {
		lines, offsets = append(lines, string(line)), append(offsets, offsets[len(offsets)-1]+len(line))
	}
	return lines, offsets
}

// passage looks, from the middle outwards, for some lines of the old side that the new has too.
func (c *comparison) passage(e edit) (shared edit, found bool) {
	old, new := e.old.of(c.old), e.new.of(c.new)
	for _, eighths := range []int{4, 3, 5, 2, 6, 1, 7} {
		start := lineStart(old, len(old)/8*eighths)
		end := lineEnd(old, min(start+passageBytes, len(old)))
		if start == 0 || old[end-1] != '\n' {
			continue
		}
		// In a text that repeats itself, the same line number is the best guess.
		expected := skipLines(new, bytes.Count(old[:start], newline))
		if at := nearest(new, old[start-1:end], max(expected-1, 0)); at >= 0 {
			at += e.new.start + 1
			return edit{span{e.old.start + start, e.old.start + end}, span{at, at + end - start}}, true
		}
	}
	return edit{}, false
}

// nearest returns the offset of the occurrence of part that is closest to at, or -1.
func nearest(text, part []byte, at int) int {
	after, from := bytes.Index(text[at:], part), 0
	if after >= 0 {
		from = max(at-after, 0)
	}
	if before := text[from:min(at+len(part), len(text))]; bytes.Contains(before, part) {
		return from + bytes.LastIndex(before, part)
	}
	if after < 0 {
		return -1
	}
	return at + after
}

// block is how many bytes are compared or counted at a time.
const block = 1024

func commonPrefix(a, b []byte) (n int) {
	most := min(len(a), len(b))
	for n+block <= most && bytes.Equal(a[n:n+block], b[n:n+block]) {
		n += block
	}
	for n < most && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b []byte) (n int) {
	most := min(len(a), len(b))
	for n+block <= most && bytes.Equal(a[len(a)-n-block:len(a)-n], b[len(b)-n-block:len(b)-n]) {
		n += block
	}
	for n < most && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

func startsLine(text []byte, at int) bool { return at == 0 || text[at-1] == '\n' }

// lineStart returns the start of the line that holds at.
func lineStart(text []byte, at int) int { return bytes.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns the offset after the line that holds at.
func lineEnd(text []byte, at int) int {
	if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

// skipLines returns the offset after the first n lines.
func skipLines(text []byte, n int) (at int) {
	for ; n > block && at+block <= len(text); at += block {
		n -= bytes.Count(text[at:at+block], newline)
	}
	for ; n > 0 && at < len(text); n-- {
		at = lineEnd(text, at)
	}
	return at
}

// backLines returns the start of the nth line before the one that starts at at.
func backLines(text []byte, at, n int) int {
	for ; n > 0 && at > 0; n-- {
		at = lineStart(text, at-1)
	}
	return at
}

// CountLines returns the number of lines in text, an unfinished last one included.
func CountLines(text []byte) int {
	if startsLine(text, len(text)) {
		return bytes.Count(text, newline)
	}
	return bytes.Count(text, newline) + 1
}
