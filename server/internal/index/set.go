package index

import (
	"math/bits"
	"slices"
)

// noteID numbers one version of a file. Numbers only rise, until a compaction.
type noteID uint32

const noNote = ^noteID(0)

// noteSet is a set of notes. Sets that are combined have the same length.
type noteSet []uint64

func newSet(notes int) noteSet { return make(noteSet, (notes+63)/64) }

// grown returns s with room for this many notes.
func (s noteSet) grown(notes int) noteSet {
	for len(s)*64 < notes {
		s = append(s, 0)
	}
	return s
}

func (s noteSet) has(id noteID) bool { return s[id/64]&(1<<(id%64)) != 0 }
func (s noteSet) add(id noteID)      { s[id/64] |= 1 << (id % 64) }
func (s noteSet) remove(id noteID)   { s[id/64] &^= 1 << (id % 64) }
func (s noteSet) clone() noteSet     { return slices.Clone(s) }

func (s noteSet) keep(other noteSet) noteSet {
	for i := range s {
		s[i] &= other[i]
	}
	return s
}

func (s noteSet) drop(other noteSet) noteSet {
	for i := range s {
		s[i] &^= other[i]
	}
	return s
}

func (s noteSet) join(other noteSet) noteSet {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

func (s noteSet) count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// all visits the members in rising order. The one visited may be removed.
func (s noteSet) all(yield func(noteID) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(noteID(i*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}
