package postings

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

const (
	blockTerms  = 16
	pageTerms   = 64 * blockTerms // a bit of a uint64 for each block
	filterPages = 32
	filterTerms = filterPages * pageTerms
	gramBits    = 10
)

// Vocabulary maps each token to the notes that use it. It holds few pointers,
// so that the collector has little to trace however many tokens there are.
type Vocabulary struct {
	slots   []uint32 // open addressing: a term's number plus one, and in the bits left over its hash
	pages   []*termPage
	filters []*gramFilter
	size    uint32

	prefetched byte // keeps the compiler from dropping the reads of prefetch
}

// gramFilter says which blocks of consecutive pages may hold each run of three bytes, so
// a search for a fragment reads only a few blocks. A run's pages lie together in memory.
type gramFilter [1 << gramBits][filterPages]uint64

// termPage holds consecutive terms.
type termPage struct {
	text  []byte   // the tokens, each followed by a space
	lists [][]byte // postings too long to lie in their term
	terms *[pageTerms]term
}

// term's postings are, for each note in rising order, the step from the note
// before as a varint and then a usage.
type term struct {
	end    uint32 // in the page's text, past the space
	last   ID
	size   uint8 // of inline, or spilled
	inline [7]byte
}

const spilled = 0xff // inline holds an index into the page's lists

func NewVocabulary() *Vocabulary {
	return &Vocabulary{slots: make([]uint32, 256)}
}

func (p *termPage) start(i uint32) uint32 {
	if i == 0 {
		return 0
	}
	return p.terms[i-1].end
}

func (p *termPage) token(i uint32) string { return asString(p.text[p.start(i) : p.terms[i].end-1]) }

func (p *termPage) postings(i uint32) List {
	t := &p.terms[i]
	if t.size == spilled {
		return p.lists[binary.LittleEndian.Uint16(t.inline[:])]
	}
	return t.inline[:t.size]
}

func (v *Vocabulary) mask() uint32 { return uint32(len(v.slots) - 1) }

// find gives the slot of a token and its term's number, or the free slot where it belongs.
func (v *Vocabulary) find(token string, hash uint32) (slot *uint32, n uint32) {
	mask := v.mask()
	for at := hash & mask; ; at = (at + 1) & mask {
		slot = &v.slots[at]
		n = *slot&mask - 1
		if *slot == 0 || (*slot^hash)&^mask == 0 && v.pages[n/pageTerms].token(n%pageTerms) == token {
			return slot, n
		}
	}
}

func (v *Vocabulary) Lookup(token string) List {
	slot, n := v.find(token, terms.Hash(token))
	if *slot == 0 {
		return nil
	}
	return v.pages[n/pageTerms].postings(n % pageTerms)
}

// intern returns the number of a token's term, which it adds if need be.
func (v *Vocabulary) intern(token string, hash uint32) uint32 {
	slot, n := v.find(token, hash)
	if *slot != 0 {
		return n
	}
	n = v.size
	if n%pageTerms == 0 {
		next := &termPage{terms: new([pageTerms]term)}
		if n > 0 {
			// The full page keeps just what it needs, and hands on its roomy buffer.
			full := v.pages[len(v.pages)-1]
			full.text, next.text = slices.Clone(full.text), full.text[:0]
		}
		v.pages = append(v.pages, next)
	}
	if n%filterTerms == 0 {
		v.filters = append(v.filters, new(gramFilter))
	}
	page, i := v.pages[n/pageTerms], n%pageTerms
	page.text = append(append(page.text, token...), ' ')
	page.terms[i].end = uint32(len(page.text))
	for at := 0; at+3 <= len(token); at++ {
		v.filters[n/filterTerms][gram(token, at)][n/pageTerms%filterPages] |= 1 << (i / blockTerms)
	}
	v.size++
	*slot = hash&^v.mask() | v.size
	if int(v.size) > len(v.slots)/4*3 {
		v.grow()
	}
	return n
}

func gram(s string, at int) uint32 {
	return (uint32(s[at]) | uint32(s[at+1])<<8 | uint32(s[at+2])<<16) * 0x9e3779b1 >> (32 - gramBits)
}

func (v *Vocabulary) grow() {
	v.slots = make([]uint32, 2*len(v.slots))
	mask := v.mask()
	for n := range v.size {
		hash := terms.Hash(v.pages[n/pageTerms].token(n % pageTerms))
		at := hash & mask
		for v.slots[at] != 0 {
			at = (at + 1) & mask
		}
		v.slots[at] = hash&^mask | (n + 1)
	}
}

// post records a use of term n by a note that is newer than all its others.
func (v *Vocabulary) post(n uint32, id ID, u terms.Usage) {
	page := v.pages[n/pageTerms]
	t := &page.terms[n%pageTerms]
	step := uint64(id - t.last)
	t.last = id
	if t.size != spilled {
		if size := int(t.size) + (bits.Len64(step|1)+6)/7 + 1; size <= len(t.inline) {
			binary.PutUvarint(t.inline[t.size:], step)
			t.inline[size-1], t.size = byte(u), uint8(size)
			return
		}
		page.lists = append(page.lists, append(make([]byte, 0, 16), t.inline[:t.size]...))
		binary.LittleEndian.PutUint16(t.inline[:], uint16(len(page.lists)-1))
		t.size = spilled
	}
	list := &page.lists[binary.LittleEndian.Uint16(t.inline[:])]
	*list = binary.AppendUvarint(*list, step)
	*list = append(*list, byte(u))
}

func (v *Vocabulary) Add(id ID, t *terms.Tally) {
	for batch := range slices.Chunk(t.Entries, prefetchBatch) {
		v.prefetch(batch)
		for i := range batch {
			e := &batch[i]
			v.post(v.intern(t.Token(e), e.Hash), id, e.Usage)
		}
	}
}

// Renumbered moves the postings of surviving notes to a new vocabulary, letting
// go of each page of v as it is done.
func (v *Vocabulary) Renumbered(ids []ID) *Vocabulary {
	fresh := NewVocabulary()
	v.slots, v.filters = nil, nil
	for number, page := range v.pages {
		for i := range min(pageTerms, v.size-uint32(number)*pageTerms) {
			n, known := uint32(0), false
			for id, u := range page.postings(i).All {
				if ids[id] == None {
					continue
				}
				if !known {
					n, known = fresh.intern(page.token(i), terms.Hash(page.token(i))), true
				}
				fresh.post(n, ids[id], u)
			}
		}
		v.pages[number] = nil
	}
	return fresh
}

type List []byte

func (p List) All(yield func(ID, terms.Usage) bool) {
	var id ID
	for i := 0; i+1 < len(p); i += 2 {
		step := ID(p[i] & 0x7f)
		for shift := 7; p[i] >= 0x80; shift += 7 {
			i++
			step |= ID(p[i]&0x7f) << shift
		}
		id += step
		if !yield(id, terms.Usage(p[i+1])) {
			return
		}
	}
}

// Len is the number of tokens.
func (v *Vocabulary) Len() int { return int(v.size) }

func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
