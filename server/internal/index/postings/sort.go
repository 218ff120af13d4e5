package postings

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// sortKey stands for a term: its first four bytes from some depth on, and below them its place.
type sortKey = uint64

// sorted lists the builder's terms in order. The first answer of a cold start
// waits for this, and a radix sort takes a fraction of the time of comparisons.
// The list takes the place of the hash table.
func (b *Builder) sorted() []sortKey {
	keys := b.slots[:0]
	for place := uint32(0); int(place) < len(b.arena); {
		_, text := b.termAt(place)
		keys = append(keys, sortKey(place))
		place += termHeader + uint32(len(text))
	}
	b.spare = zeroed(b.spare, len(keys))
	b.sort(keys, b.spare, 0)
	return keys
}

// sort orders terms that agree in their first depth bytes.
func (b *Builder) sort(keys, spare []sortKey, depth int) {
	const few, deepest = 32, 32
	if depth%4 == 0 {
		for i, key := range keys {
			var head [4]byte
			_, text := b.termAt(uint32(key))
			copy(head[:], text[min(depth, len(text)):])
			keys[i] = sortKey(binary.BigEndian.Uint32(head[:]))<<32 | sortKey(uint32(key))
		}
	}
	if len(keys) <= few || depth == deepest {
		slices.SortFunc(keys, b.compare)
		return
	}
	shift := 56 - depth%4*8
	var next [256]int
	for _, key := range keys {
		next[byte(key>>shift)]++
	}
	start := 0
	for digit, count := range &next {
		next[digit], start = start, start+count
	}
	for _, key := range keys {
		digit := byte(key >> shift)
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
	if x>>32 != y>>32 {
		return cmp.Compare(x, y)
	}
	_, first := b.termAt(uint32(x))
	_, second := b.termAt(uint32(y))
	return strings.Compare(first, second)
}
