package diff

import (
	"bytes"
	"encoding/json"
	"errors"
	"unicode/utf8"
)

// How much unchanged text a patch keeps on each side of a change. The more
// changes it has, the less each gets.
const (
	leastContext = 512
	usualContext = 4 << 10
	mostContext  = 8 << 10 // where lines are long
)

// Patch is the way from a text back to an earlier one. It holds each changed
// place with its surroundings, which for a text of a few kilobytes is all of it.
type Patch struct {
	size    int // of the new text
	windows []window
}

// window is a stretch of the new text, and what was there before.
type window struct {
	at, line int // the bytes and lines above it
	text     []byte
	undo     []splice
}

// splice puts text in place of a span.
type splice struct {
	span
	text []byte
}

func spliced(text []byte, splices []splice) []byte {
	out, at := make([]byte, 0, len(text)), 0
	for _, s := range splices {
		out, at = append(append(out, text[at:s.start]...), s.text...), s.end
	}
	return append(out, text[at:]...)
}

// Between returns the patch of a change from old to new. It shares their bytes.
func Between(old, new []byte) *Patch {
	edits := compare(old, new)
	context := max(leastContext, 2*usualContext/(len(edits)+1))
	patch := &Patch{size: len(new)}
	open := &window{}
	for _, e := range edits {
		// Of a very long line, only the part that changed is worth keeping.
		head := commonPrefix(e.old.of(old), e.new.of(new))
		e.old.start, e.new.start = e.old.start+head, e.new.start+head
		tail := commonSuffix(e.old.of(old), e.new.of(new))
		e.old.end, e.new.end = e.old.end-tail, e.new.end-tail

		around := surroundings(new, e.new, context)
		if patch.windows == nil || around.start > open.at+len(open.text) {
			line := open.line + bytes.Count(new[open.at:around.start], newline)
			patch.windows = append(patch.windows, window{at: around.start, line: line})
			open = &patch.windows[len(patch.windows)-1]
		}
		open.text = new[open.at:max(around.end, open.at+len(open.text))]
		open.undo = append(open.undo, splice{span{e.new.start - open.at, e.new.end - open.at}, e.old.of(old)})
	}
	return patch
}

// surroundings widens s by context bytes, to whole lines, and to as many as a unified diff shows.
func surroundings(text []byte, s span, context int) span {
	from, to := max(s.start-mostContext, 0), min(s.end+mostContext, len(text))
	for from > 0 && from < s.start && !utf8.RuneStart(text[from]) {
		from++
	}
	for to < len(text) && to > s.end && !utf8.RuneStart(text[to]) {
		to--
	}
	above, below := text[from:s.start], text[s.end:to]
	start := min(lineStart(above, max(len(above)-context, 0)), backLines(above, len(above), contextLines+1))
	end := max(lineEnd(below, min(context, len(below))), skipLines(below, contextLines+1))
	return span{from + start, s.end + end}
}

// IsWhole reports whether the patch holds all of both texts.
func (p *Patch) IsWhole() bool { return len(p.windows) == 1 && len(p.windows[0].text) == p.size }

// Original returns the old text, if the patch is whole.
func (p *Patch) Original() (old []byte, whole bool) {
	if !p.IsWhole() {
		return nil, false
	}
	return spliced(p.windows[0].text, p.windows[0].undo), true
}

// Revert returns the old text, given exactly the new one.
func (p *Patch) Revert(new []byte) (old []byte, fits bool) {
	if len(new) != p.size {
		return nil, false
	}
	var undo []splice
	for _, w := range p.windows {
		for _, s := range w.undo {
			undo = append(undo, splice{span{w.at + s.start, w.at + s.end}, s.text})
		}
	}
	return spliced(new, undo), true
}

// Unified returns the change as Unified would have printed it.
func (p *Patch) Unified(oldName, newName string) string {
	out, gained := printer{oldName: oldName, newName: newName, limit: Whole}, 0
	for _, w := range p.windows {
		old := spliced(w.text, w.undo)
		out.print(old, w.text, w.line-gained, w.line)
		gained += bytes.Count(w.text, newline) - bytes.Count(old, newline)
	}
	return out.out.String()
}

// layout is a stored patch's first line. Each window's new text follows, and after that its old pieces.
type layout struct {
	Size    int            `json:"size"`
	Windows []windowLayout `json:"windows"`
}

type windowLayout struct {
	At    int      `json:"at"`
	Line  int      `json:"line"`
	Bytes int      `json:"bytes"`
	Undo  [][3]int `json:"undo"` // start and end in the window, and the length of what was there
}

// Encode returns the patch's stored form, in pieces that share its bytes.
func (p *Patch) Encode() [][]byte {
	head, pieces := layout{Size: p.size}, [][]byte{nil}
	for _, w := range p.windows {
		stored := windowLayout{At: w.at, Line: w.line, Bytes: len(w.text)}
		pieces = append(pieces, w.text)
		for _, s := range w.undo {
			stored.Undo, pieces = append(stored.Undo, [3]int{s.start, s.end, len(s.text)}), append(pieces, s.text)
		}
		head.Windows = append(head.Windows, stored)
	}
	line, _ := json.Marshal(head) // numbers always encode
	pieces[0] = append(line, '\n')
	return pieces
}

var errNoPatch = errors.New("the bytes are not a patch")

// Decode reads what Encode gave. The patch shares data's bytes.
func Decode(data []byte) (*Patch, error) {
	line, rest, _ := bytes.Cut(data, newline)
	var head layout
	if json.Unmarshal(line, &head) != nil {
		return nil, errNoPatch
	}
	valid := true
	take := func(n int) (piece []byte) {
		if valid = valid && n >= 0 && n <= len(rest); valid {
			piece, rest = rest[:n], rest[n:]
		}
		return piece
	}
	patch, reached := &Patch{size: head.Size}, 0
	for _, stored := range head.Windows {
		w, within := window{at: stored.At, line: stored.Line, text: take(stored.Bytes)}, 0
		valid = valid && reached <= w.at && w.at <= head.Size && len(w.text) <= head.Size-w.at && len(stored.Undo) > 0
		for _, s := range stored.Undo {
			valid = valid && within <= s[0] && s[0] <= s[1] && s[1] <= len(w.text)
			w.undo, within = append(w.undo, splice{span{s[0], s[1]}, take(s[2])}), s[1]
		}
		patch.windows, reached = append(patch.windows, w), w.at+len(w.text)
	}
	if !valid || len(rest) > 0 {
		return nil, errNoPatch
	}
	return patch, nil
}
