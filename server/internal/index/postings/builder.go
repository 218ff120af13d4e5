package postings

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// MaxTerms is the most distinct terms that one Builder can hold.
const MaxTerms = 1 << 24

// Builder collects the terms of notes, which it numbers from 0 as they are added.
// It only logs them; Table sorts the log into postings. The zero Builder is ready.
type Builder struct {
	// slots is a hash table by open addressing: a term's hash, and one more than its place in arena.
	slots []uint64
	arena []byte // for each term its number, its length and its text
	terms int
	notes [][]use

	// Table's working memory, kept for the next table.
	spare   []sortKey
	cursors []cursor

	prefetched uint64 // keeps the compiler from dropping the reads of prefetch
}

// use is a term's number, and in the low byte its usage.
type use uint32

// cursor first counts the bytes of a term's list, and then says where its next posting goes.
type cursor struct {
	last ID
	at   uint32
}

const termHeader = 8

// Terms is the number of distinct terms so far.
func (b *Builder) Terms() int { return b.terms }

// Add adds a note with the tokens of a tally.
func (b *Builder) Add(t *terms.Tally) {
	const batchSize = 128
	uses := make([]use, 0, len(t.Entries))
	for batch := range slices.Chunk(t.Entries, batchSize) {
		b.makeRoom(len(batch))
		b.prefetch(batch)
		for i := range batch {
			e := &batch[i]
			uses = append(uses, b.intern(t.Token(e), e.Hash)<<8|use(e.Usage))
		}
	}
	b.notes = append(b.notes, uses)
}

// AddKeys adds a note with these terms, which may repeat.
func (b *Builder) AddKeys(keys ...string) {
	uses := make([]use, len(keys))
	for i, key := range keys {
		b.makeRoom(1)
		uses[i] = b.intern(key, terms.Hash(key)) << 8
	}
	slices.Sort(uses)
	b.notes = append(b.notes, slices.Compact(uses))
}

// prefetch reads what interning some tokens will touch. One token waits for memory
// twice in a row; taken a step at a time for many tokens, the waits overlap.
func (b *Builder) prefetch(batch []terms.Entry) {
	mask, sum := uint32(len(b.slots)-1), uint64(0)
	for i := range batch {
		sum += b.slots[batch[i].Hash&mask]
	}
	for i := range batch {
		if slot := b.slots[batch[i].Hash&mask]; slot != 0 {
			sum += uint64(b.arena[uint32(slot)-1+termHeader/2])
		}
	}
	b.prefetched = sum
}

func (b *Builder) termAt(place uint32) (number uint32, text string) {
	header := binary.LittleEndian.Uint64(b.arena[place:])
	return uint32(header), asString(b.arena[place+termHeader:][:header>>32])
}

func (b *Builder) intern(term string, hash uint32) use {
	mask := uint32(len(b.slots) - 1)
	at := hash & mask
	for ; b.slots[at] != 0; at = (at + 1) & mask {
		if slot := b.slots[at]; uint32(slot>>32) == hash {
			if number, text := b.termAt(uint32(slot) - 1); text == term {
				return use(number)
			}
		}
	}
	b.slots[at] = uint64(hash)<<32 | uint64(len(b.arena)+1)
	b.arena = append(binary.LittleEndian.AppendUint64(b.arena, uint64(len(term))<<32|uint64(b.terms)), term...)
	b.terms++
	return use(b.terms - 1)
}

func (b *Builder) makeRoom(more int) {
	if b.terms+more <= len(b.slots)/4*3 {
		return
	}
	old := b.slots
	b.slots = make([]uint64, max(16, 1<<bits.Len(uint(b.terms+more)*4/3)))
	b.arena = slices.Grow(b.arena, len(b.arena)) // append alone would copy it three times as often
	mask := uint32(len(b.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			at := uint32(slot>>32) & mask
			for b.slots[at] != 0 {
				at = (at + 1) & mask
			}
			b.slots[at] = slot
		}
	}
}

// Table gives the postings of the notes added, and empties the builder, which keeps its memory.
func (b *Builder) Table() Table {
	b.cursors = zeroed(b.cursors, b.terms)
	cursors := b.cursors
	for id, uses := range b.notes {
		for _, u := range uses {
			c := &cursors[u>>8]
			c.last, c.at = ID(id), c.at+uint32(bits.Len32(uint32(ID(id)-c.last)|1)+6)/7+1
		}
	}
	t := Table{Text: make([]byte, 0, len(b.arena)-b.terms*(termHeader-1)), Ends: make([]End, 0, b.terms)}
	var listBytes uint32
	for _, key := range b.sorted() {
		number, text := b.termAt(uint32(key))
		size := cursors[number].at
		cursors[number] = cursor{at: listBytes}
		listBytes += size
		t.Text = append(append(t.Text, text...), 0)
		t.Ends = append(t.Ends, End{uint32(len(t.Text)), listBytes})
	}
	t.Lists = make([]byte, listBytes)
	for id, uses := range b.notes {
		for _, u := range uses {
			c := &cursors[u>>8]
			c.last, c.at = ID(id), uint32(len(appendPosting(t.Lists[:c.at], ID(id)-c.last, terms.Usage(u))))
		}
	}
	clear(b.slots)
	b.arena, b.terms, b.notes = b.arena[:0], 0, nil
	return t
}

// zeroed gives n zero values, in the memory of old if that is enough.
func zeroed[T any](old []T, n int) []T { return append(old[:0], make([]T, n)...) }
