package diff

import (
	"bytes"
	"context"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
)

// landmarkBytes is the length of the pieces of context by which a window is found again.
const landmarkBytes = 96

// TakeBack returns the present text without the patch's change, and with every
// edit made since. It fails where an edit touched the change's own lines, where
// the change cannot be found beyond doubt, and when ctx ends.
func (p *Patch) TakeBack(ctx context.Context, present []byte) (merged []byte, ok bool) {
	for _, w := range p.windows {
		last := w.at+len(w.text) == p.size
		base, now, found := w.find(present, w.at == 0, last)
		if !found || ctx.Err() != nil {
			return nil, false
		}
		old := spliced(w.text, w.undo)
		old = old[base.start : len(old)-(len(w.text)-base.end)]
		region, ok := merge(string(base.of(w.text)), string(old), string(now.of(present)))
		if !ok {
			return nil, false
		}
		merged, present = append(append(merged, present[:now.start]...), region...), present[now.end:]
	}
	return append(merged, present...), true
}

// find returns a part of the window that holds all its changes, and the part of
// present that it has become. first and last say that it reaches the text's ends.
func (w window) find(present []byte, first, last bool) (base, now span, found bool) {
	base, now = span{0, len(w.text)}, span{0, len(present)}
	whole := only(present, w.text)
	switch {
	case first && bytes.HasPrefix(present, w.text):
		whole = 0
	case last && bytes.HasSuffix(present, w.text):
		whole = len(present) - len(w.text)
	}
	// landmark returns where the piece of the window at this offset is now, if that is certain.
	landmark := func(at int) int {
		piece := w.text[at : at+landmarkBytes]
		if only(w.text, piece) < 0 {
			return -1
		}
		return only(present, piece)
	}
	if !first {
		now.start = whole
		for at := 0; now.start < 0 && at+landmarkBytes <= w.undo[0].start; at += landmarkBytes {
			base.start, now.start = at, landmark(at)
		}
	}
	if !last {
		now.end = whole + len(w.text)
		for end := len(w.text); whole < 0 && end-landmarkBytes >= w.undo[len(w.undo)-1].end; end -= landmarkBytes {
			whole = landmark(end - landmarkBytes)
			base.end, now.end = end, whole+landmarkBytes
		}
	}
	return base, now, now.start >= 0 && (last || whole >= 0) && now.start <= now.end
}

// only returns the offset of part in text, or -1 unless it is there just once.
func only(text, part []byte) int {
	at := bytes.Index(text, part)
	if at < 0 || at < len(text) && bytes.Contains(text[at+1:], part) {
		return -1
	}
	return at
}

// merge makes in base both the edits that lead to ours and those that lead to theirs.
func merge(base, ours, theirs string) (merged string, ok bool) {
	const bom = "\ufeff" // which would make a line put first look like an edit of the first line
	if strings.HasPrefix(base, bom) && strings.HasPrefix(ours, bom) && strings.HasPrefix(theirs, bom) {
		merged, ok = merge(base[len(bom):], ours[len(bom):], theirs[len(bom):])
		return bom + merged, ok
	}
	// In the same way, a line put last would look like an edit of an unfinished last line.
	ending, decisive := "\n", theirs
	if strings.Contains(base, "\r\n") || strings.Contains(theirs, "\r\n") {
		ending = "\r\n"
	}
	if lastLine(base) == lastLine(theirs) {
		decisive = ours
	}
	finished := func(text string) string {
		if text == "" || strings.HasSuffix(text, "\n") {
			return text
		}
		return text + ending
	}
	merged, ok = mergeLines(finished(base), finished(ours), finished(theirs))
	if finished(decisive) != decisive {
		merged = strings.TrimSuffix(strings.TrimSuffix(merged, "\n"), ending[:len(ending)-1])
	}
	return merged, ok
}

func lastLine(text string) string {
	return text[strings.LastIndexByte(strings.TrimSuffix(text, "\n"), '\n')+1:]
}

func mergeLines(base, ours, theirs string) (merged string, ok bool) {
	mine, others := editsOf(base, ours), editsOf(base, theirs)
	for i := range others {
		at, _ := slices.BinarySearchFunc(mine, others[i].Start, func(e udiff.Edit, start int) int { return e.End - start })
		if at == len(mine) || others[i].Start != others[i].End {
			continue
		}
		own := mine[at]
		if own.Start == own.End && own.Start == others[i].Start && own.New != others[i].New {
			return "", false // these may be the lines that were removed, written anew
		}
		if own.Start < others[i].Start && others[i].Start < own.End {
			others[i] = slideOut(base, others, i, own)
		}
	}
	// Apply refuses edits that overlap. udiff.Merge would let a removal pass over the other side's edit.
	edits := slices.Concat(mine, others)
	udiff.SortEdits(edits)
	merged, err := udiff.Apply(base, slices.Compact(edits))
	return merged, err == nil
}

// slideOut moves an insertion to either end of own, if it gives the same text
// there. Among blank lines, a diff cannot tell where lines were put.
func slideOut(base string, edits []udiff.Edit, i int, own udiff.Edit) udiff.Edit {
	e := edits[i]
	if text, same := strings.CutSuffix(base[own.Start:e.Start]+e.New, base[own.Start:e.Start]); same && (i == 0 || edits[i-1].End <= own.Start) {
		return udiff.Edit{Start: own.Start, End: own.Start, New: text}
	}
	if text, same := strings.CutPrefix(e.New+base[e.End:own.End], base[e.End:own.End]); same && (i+1 == len(edits) || edits[i+1].Start >= own.End) {
		return udiff.Edit{Start: own.End, End: own.End, New: text}
	}
	return e
}

func editsOf(old, new string) (edits []udiff.Edit) {
	for _, e := range compare([]byte(old), []byte(new)) {
		edits = append(edits, udiff.Edit{Start: e.old.start, End: e.old.end, New: new[e.new.start:e.new.end]})
	}
	return edits
}
