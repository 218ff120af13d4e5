package postings

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// sortKey stands for a term by its first four bytes from some depth on.
type sortKey struct{ head, place uint32 }

// sorted lists the builder's terms in order. The first answer of a cold start
// waits for this, and a radix sort takes a fraction of the time of comparisons.
func (b *Builder) sorted() []sortKey {
	keys := make([]sortKey, 0, b.terms)
	for place := uint32(0); int(place) < len(b.arena); {
		_, text := b.termAt(place)
		keys = append(keys, sortKey{place: place})
		place += termHeader + uint32(len(text))
	}
	b.sort(keys, make([]sortKey, len(keys)), 0)
	return keys
}

// sort orders terms that agree in their first depth bytes.
func (b *Builder) sort(keys, spare []sortKey, depth int) {
	const few, deepest = 32, 32
	if depth%4 == 0 {
		for i := range keys {
			var head [4]byte
			_, text := b.termAt(keys[i].place)
			copy(head[:], text[min(depth, len(text)):])
			keys[i].head = binary.BigEndian.Uint32(head[:])
		}
	}
	if len(keys) <= few || depth == deepest {
		slices.SortFunc(keys, b.compare)
		return
	}
	shift := 24 - depth%4*8
	var next [256]int
	for _, key := range keys {
		next[byte(key.head>>shift)]++
	}
	start := 0
	for digit, count := range &next {
		next[digit], start = start, start+count
	}
	for _, key := range keys {
		digit := byte(key.head >> shift)
		spare[next[digit]] = key
		next[digit]++
	}
	copy(keys, spare)
	start = 0
	for _, end := range &next {
		if end-start > 1 {
			b.sort(keys[start:end], spare, depth+1)
		}
		start = end
	}
}

func (b *Builder) compare(x, y sortKey) int {
	if x.head != y.head {
		return cmp.Compare(x.head, y.head)
	}
	_, first := b.termAt(x.place)
	_, second := b.termAt(y.place)
	return strings.Compare(first, second)
}
