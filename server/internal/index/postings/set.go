// Package postings maps terms to the notes that use them.
package postings

import (
	"math/bits"
	"slices"
)

// ID numbers one version of a file. Numbers only rise, until a compaction.
type ID uint32

const None = ^ID(0)

// Set is a set of notes. Sets that are combined have the same length.
type Set []uint64

func NewSet(notes int) Set { return make(Set, (notes+63)/64) }

// Grown returns s with room for this many notes.
func (s Set) Grown(notes int) Set {
	for len(s)*64 < notes {
		s = append(s, 0)
	}
	return s
}

func (s Set) Has(id ID) bool { return s[id/64]&(1<<(id%64)) != 0 }
func (s Set) Add(id ID)      { s[id/64] |= 1 << (id % 64) }
func (s Set) Remove(id ID)   { s[id/64] &^= 1 << (id % 64) }
func (s Set) Clone() Set     { return slices.Clone(s) }

func (s Set) Keep(other Set) Set {
	for i := range s {
		s[i] &= other[i]
	}
	return s
}

func (s Set) Drop(other Set) Set {
	for i := range s {
		s[i] &^= other[i]
	}
	return s
}

func (s Set) Join(other Set) Set {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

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
