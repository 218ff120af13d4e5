package app

import (
	"bytes"

	"github.com/aymanbagabas/go-udiff"
)

// A part is a stretch of the new file: its source, start and end.
type part [3]int

const (
	fromOld = iota
	fromData
)

// worthKeeping is the length from which naming old bytes is shorter than sending them.
const worthKeeping = 32

// splices describes after as ranges of before, and of data that has to be sent.
func splices(before, after []byte) (parts []part, data []byte) {
	parts = []part{}
	keep := func(start, end int) {
		if start < end {
			parts = append(parts, part{fromOld, start, end})
		}
	}
	send := func(text []byte) {
		if len(text) == 0 {
			return
		}
		if last := len(parts) - 1; last < 0 || parts[last][0] != fromData {
			parts = append(parts, part{fromData, len(data), len(data)})
		}
		data = append(data, text...)
		parts[len(parts)-1][2] = len(data)
	}

	head, tail := commonEnds(before, after)
	old, fresh := before[head:len(before)-tail], after[head:len(after)-tail]
	edits := []udiff.Edit{{End: len(old), New: string(fresh)}}
	if min(len(old), len(fresh)) > worthKeeping {
		edits = udiff.Lines(string(old), string(fresh))
	}
	kept := 0
	for n, edit := range edits {
		start, end, text := head+edit.Start, head+edit.End, []byte(edit.New)
		same, sameEnd := commonEnds(before[start:end], text)
		if n > 0 && start+same-kept < worthKeeping {
			send(before[kept : start+same])
		} else {
			keep(kept, start+same)
		}
		send(text[same : len(text)-sameEnd])
		kept = end - sameEnd
	}
	keep(kept, len(before))

	// A note's bytes should not hang on a diff being right.
	if !bytes.Equal(join(parts, before, data), after) {
		return []part{{fromData, 0, len(after)}}, after
	}
	return parts, data
}

// commonEnds returns how many bytes a and b share at their start and, after those, at their end.
func commonEnds(a, b []byte) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// join does what the splice snippet does.
func join(parts []part, old, data []byte) []byte {
	var joined []byte
	for _, p := range parts {
		joined = append(joined, [][]byte{fromOld: old, fromData: data}[p[0]][p[1]:p[2]]...)
	}
	return joined
}
