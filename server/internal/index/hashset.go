package index

import (
	"hash/maphash"
	"math/bits"
)

// hashSet knows strings by their 64-bit hashes alone. Unlike a map it answers from one
// place in memory, and a large vault's names still fit in the processor's cache.
type hashSet struct {
	seed  maphash.Seed
	slots []uint64 // 0 is free
}

func newHashSet(most int) hashSet {
	return hashSet{maphash.MakeSeed(), make([]uint64, most+most/2+1)}
}

// find gives a string's hash, and the slot that has it or would.
func (h hashSet) find(s string) (hash uint64, slot *uint64) {
	hash = maphash.String(h.seed, s) | 1
	at, _ := bits.Mul64(hash, uint64(len(h.slots)))
	for h.slots[at] != hash && h.slots[at] != 0 {
		if at++; at == uint64(len(h.slots)) {
			at = 0
		}
	}
	return hash, &h.slots[at]
}

func (h hashSet) add(s string) {
	hash, slot := h.find(s)
	*slot = hash
}

func (h hashSet) has(s string) bool {
	_, slot := h.find(s)
	return *slot != 0
}
