package diff

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// contextLines are shown on each side of a change.
const contextLines = 3

// Whole is the limit of a diff that is not to be cut.
const Whole = math.MaxInt

// Unified returns the unified diff of two texts, or "" if they are equal. It
// stops after the line that takes it past limit bytes.
func Unified(oldName, newName string, old, new []byte, limit int) string {
	p := printer{oldName: oldName, newName: newName, limit: limit}
	p.print(old, new, 0, 0)
	return p.out.String()
}

// In an abridged diff, lines that come or go together are shown only this far: enough to know them by.
const (
	glimpseLines = 30
	glimpseBytes = 2000
)

// Abridged is Unified for reading only: it gives the start of each long run of
// added or removed lines, and says how much of it is left out. Lines that are
// only reworded stay whole, since the difference may lie anywhere in them.
func Abridged(oldName, newName string, old, new []byte, limit int) string {
	p := printer{oldName: oldName, newName: newName, limit: limit, abridge: true}
	p.print(old, new, 0, 0)
	return p.out.String()
}

type printer struct {
	oldName, newName string
	limit            int
	abridge          bool
	out              strings.Builder
}

// print adds the hunks of two texts, which have oldLine and newLine lines above them in their files.
func (p *printer) print(old, new []byte, oldLine, newLine int) {
	var counted edit // how far the line numbers have got
	for edits := compare(old, new); len(edits) > 0 && p.out.Len() <= p.limit; {
		n := 1
		for n < len(edits) && skipLines(old[edits[n-1].old.end:], 2*contextLines) >= edits[n].old.start-edits[n-1].old.end {
			n++
		}
		first, last := edits[0], edits[n-1]
		above, below := first.old.start-backLines(old, first.old.start, contextLines), skipLines(old[last.old.end:], contextLines)
		hunk := edit{span{first.old.start - above, last.old.end + below}, span{first.new.start - above, last.new.end + below}}
		oldLine += bytes.Count(old[counted.old.start:hunk.old.start], newline)
		newLine += bytes.Count(new[counted.new.start:hunk.new.start], newline)
		counted = hunk

		if p.out.Len() == 0 {
			fmt.Fprintf(&p.out, "--- %s\n+++ %s\n", p.oldName, p.newName)
		}
		fmt.Fprintf(&p.out, "@@ -%s +%s @@\n", lineRange(oldLine, hunk.old.of(old)), lineRange(newLine, hunk.new.of(new)))
		at := hunk.old.start
		for _, e := range edits[:n] {
			removed, added := e.old.of(old), e.new.of(new)
			p.lines(' ', old[at:e.old.start])
			p.changed('-', removed, added)
			p.changed('+', added, removed)
			at = e.old.end
		}
		p.lines(' ', old[at:hunk.old.end])
		edits = edits[n:]
	}
}

func lineRange(above int, lines []byte) string {
	switch n := CountLines(lines); n {
	case 0:
		return strconv.Itoa(above) + ",0"
	case 1:
		return strconv.Itoa(above + 1)
	default:
		return fmt.Sprintf("%d,%d", above+1, n)
	}
}

// changed prints one side of an edit.
func (p *printer) changed(mark byte, text, otherSide []byte) {
	shown := text
	if p.abridge && len(text) > 2*len(otherSide) {
		shown = text[:skipLines(text, glimpseLines)]
		if len(shown) > glimpseBytes {
			shown = shown[:bytes.LastIndexByte(shown[:glimpseBytes], '\n')+1]
		}
	}
	p.lines(mark, shown)
	if rest := text[len(shown):]; len(rest) > 0 {
		fmt.Fprintf(&p.out, "\\ %d more lines (%d bytes) left out\n", CountLines(rest), len(rest))
	}
}

func (p *printer) lines(mark byte, text []byte) {
	for line := range bytes.Lines(text) {
		if p.out.Len() > p.limit {
			return
		}
		p.out.WriteByte(mark)
		p.out.Write(line)
		if line[len(line)-1] != '\n' {
			p.out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}
