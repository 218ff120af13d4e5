package postings

import (
	"math/bits"
	"slices"
)

// ID numbers a note within a table, or within a view of several.
type ID uint32

// None is no note.
const None = ^ID(0)

// Set is a set of notes. Sets that are combined have the same length.
type Set []uint64

// NewSet returns an empty set with room for this many notes.
func NewSet(notes int) Set { return make(Set, (notes+63)/64) }

// Has reports whether a note is in the set.
func (s Set) Has(id ID) bool { return s[id/64]&(1<<(id%64)) != 0 }

// Add puts a note in the set.
func (s Set) Add(id ID) { s[id/64] |= 1 << (id % 64) }

// Remove takes a note out of the set.
func (s Set) Remove(id ID) { s[id/64] &^= 1 << (id % 64) }

// Clone returns a copy.
func (s Set) Clone() Set { return slices.Clone(s) }

// Keep narrows s to the notes that other has too, and returns it.
func (s Set) Keep(other Set) Set {
	for i := range s {
		s[i] &= other[i]
	}
	return s
}

// Drop removes the notes of other from s, and returns it.
func (s Set) Drop(other Set) Set {
	for i := range s {
		s[i] &^= other[i]
	}
	return s
}

// Join adds the notes of other to s, and returns it.
func (s Set) Join(other Set) Set {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

// Count is the number of notes in the set.
func (s Set) Count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// All visits the members in rising order. The one visited may be removed.
func (s Set) All(yield func(ID) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(ID(i*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}
