package postings

import (
	"encoding/binary"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

const prefetchBatch = 128

// prefetch reads what adding some tokens will touch. Adding one token waits for
// memory five times in a row; taken a step at a time for many tokens, the waits
// overlap, and a fill takes half as long.
func (v *Vocabulary) prefetch(batch []terms.Entry) {
	var (
		slots  [prefetchBatch]uint32
		starts [prefetchBatch]uint32
		terms  [prefetchBatch]term
		lists  [prefetchBatch][]byte
		sum    byte
	)
	mask := v.mask()
	for i := range batch {
		slots[i] = v.slots[batch[i].Hash&mask]
	}
	known := slots[:0]
	for i := range batch {
		slot := slots[i]
		for at := batch[i].Hash; slot != 0 && (slot^batch[i].Hash)&^mask != 0; slot = v.slots[at&mask] {
			at++
		}
		if slot != 0 {
			known = append(known, slot&mask-1)
		}
	}
	for i, n := range known {
		page := v.pages[n/pageTerms]
		starts[i], terms[i] = page.start(n%pageTerms), page.terms[n%pageTerms]
	}
	for i, n := range known {
		page := v.pages[n/pageTerms]
		sum += page.text[starts[i]]
		if terms[i].size == spilled {
			lists[i] = page.lists[binary.LittleEndian.Uint16(terms[i].inline[:])]
		}
	}
	for _, list := range lists[:len(known)] {
		if len(list) > 0 {
			sum += list[len(list)-1]
		}
	}
	v.prefetched = sum
}
