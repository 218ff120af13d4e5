package index

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
)

const (
	blockTerms = 16
	pageTerms  = 64 * blockTerms // a bit of a uint64 for each block
	gramBits   = 10
)

// vocabulary maps each token to the notes that use it. It holds few pointers,
// so that the collector has little to trace however many tokens there are.
type vocabulary struct {
	seed  maphash.Seed
	slots []uint64 // open addressing: the hash above, the term's number plus one below
	pages []*termPage
	size  uint32

	prefetched byte // keeps the compiler from dropping the reads of prefetch
}

// termPage holds consecutive terms. grams says which of its blocks may hold each
// run of three bytes, so a search for a fragment reads only a few blocks.
type termPage struct {
	text  []byte   // the tokens, each followed by a space
	lists [][]byte // postings too long to lie in their term
	terms *[pageTerms]term
	grams *[1 << gramBits]uint64
}

// term's postings are, for each note in rising order, the step from the note
// before as a varint and then a usage.
type term struct {
	end    uint32 // in the page's text, past the space
	last   noteID
	size   uint8 // of inline, or spilled
	inline [7]byte
}

const spilled = 0xff // inline holds an index into the page's lists

func newVocabulary(seed maphash.Seed) *vocabulary {
	return &vocabulary{seed: seed, slots: make([]uint64, 256)}
}

func (p *termPage) start(i uint32) uint32 {
	if i == 0 {
		return 0
	}
	return p.terms[i-1].end
}

func (p *termPage) token(i uint32) string { return asString(p.text[p.start(i) : p.terms[i].end-1]) }

func (p *termPage) postings(i uint32) postings {
	t := &p.terms[i]
	if t.size == spilled {
		return p.lists[binary.LittleEndian.Uint16(t.inline[:])]
	}
	return t.inline[:t.size]
}

// slot finds the place of a token, or the free one where it belongs.
func (v *vocabulary) slot(token string, hash uint32) *uint64 {
	mask := uint32(len(v.slots) - 1)
	for at := hash & mask; ; at = (at + 1) & mask {
		slot := &v.slots[at]
		if *slot == 0 {
			return slot
		}
		if n := uint32(*slot) - 1; uint32(*slot>>32) == hash && v.pages[n/pageTerms].token(n%pageTerms) == token {
			return slot
		}
	}
}

func (v *vocabulary) lookup(token string) postings {
	slot := *v.slot(token, hashToken(v.seed, token))
	if slot == 0 {
		return nil
	}
	n := uint32(slot) - 1
	return v.pages[n/pageTerms].postings(n % pageTerms)
}

// intern returns the number of a token's term, which it adds if need be.
func (v *vocabulary) intern(token string, hash uint32) uint32 {
	slot := v.slot(token, hash)
	if *slot != 0 {
		return uint32(*slot) - 1
	}
	n := v.size
	if n%pageTerms == 0 {
		next := &termPage{terms: new([pageTerms]term), grams: new([1 << gramBits]uint64)}
		if n > 0 {
			// The full page keeps just what it needs, and hands on its roomy buffer.
			full := v.pages[len(v.pages)-1]
			full.text, next.text = slices.Clone(full.text), full.text[:0]
		}
		v.pages = append(v.pages, next)
	}
	page, i := v.pages[n/pageTerms], n%pageTerms
	page.text = append(append(page.text, token...), ' ')
	page.terms[i].end = uint32(len(page.text))
	for at := 0; at+3 <= len(token); at++ {
		page.grams[gram(token, at)] |= 1 << (i / blockTerms)
	}
	v.size++
	*slot = uint64(hash)<<32 | uint64(v.size)
	if int(v.size) > len(v.slots)/4*3 {
		v.grow()
	}
	return n
}

func gram(s string, at int) uint32 {
	return (uint32(s[at]) | uint32(s[at+1])<<8 | uint32(s[at+2])<<16) * 0x9e3779b1 >> (32 - gramBits)
}

func (v *vocabulary) grow() {
	old := v.slots
	v.slots = make([]uint64, 2*len(old))
	mask := uint32(len(v.slots) - 1)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := uint32(slot>>32) & mask
		for v.slots[at] != 0 {
			at = (at + 1) & mask
		}
		v.slots[at] = slot
	}
}

// post records a use of term n by a note that is newer than all its others.
func (v *vocabulary) post(n uint32, id noteID, u usage) {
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

func (v *vocabulary) add(id noteID, t *tally) {
	for batch := range slices.Chunk(t.entries, prefetchBatch) {
		v.prefetch(batch)
		for i := range batch {
			e := &batch[i]
			v.post(v.intern(t.token(e), e.hash), id, e.usage)
		}
	}
}

const prefetchBatch = 128

// prefetch reads what adding some tokens will touch. Adding one token waits for
// memory five times in a row; taken a step at a time for many tokens, the waits
// overlap, and a fill takes half as long.
func (v *vocabulary) prefetch(batch []tallied) {
	var (
		slots  [prefetchBatch]uint64
		starts [prefetchBatch]uint32
		terms  [prefetchBatch]term
		lists  [prefetchBatch][]byte
		sum    byte
	)
	mask := uint32(len(v.slots) - 1)
	for i := range batch {
		slots[i] = v.slots[batch[i].hash&mask]
	}
	known := slots[:0]
	for i := range batch {
		slot := slots[i]
		for at := batch[i].hash; slot != 0 && uint32(slot>>32) != batch[i].hash; slot = v.slots[at&mask] {
			at++
		}
		if slot != 0 {
			known = append(known, uint64(uint32(slot)-1))
		}
	}
	for i, n := range known {
		page := v.pages[n/pageTerms]
		starts[i], terms[i] = page.start(uint32(n%pageTerms)), page.terms[n%pageTerms]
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

// containing visits every token that holds a fragment.
func (v *vocabulary) containing(fragment string, visit func(token string, list postings)) {
	var grams []uint32
	for at := 0; at+3 <= len(fragment) && len(grams) < 16; at++ {
		grams = append(grams, gram(fragment, at))
	}
	for number, page := range v.pages {
		blocks := ^uint64(0)
		for _, g := range grams {
			blocks &= page.grams[g]
		}
		count := min(pageTerms, v.size-uint32(number)*pageTerms)
		for blocks != 0 {
			first := bits.TrailingZeros64(blocks)
			end := first + bits.TrailingZeros64(^(blocks >> first))
			page.scan(uint32(first)*blockTerms, min(uint32(end)*blockTerms, count), fragment, visit)
			blocks &= ^uint64(0) << end
		}
	}
}

func (p *termPage) scan(i, end uint32, fragment string, visit func(string, postings)) {
	for ; i < end; i++ {
		start := p.start(i)
		at := indexOf(asString(p.text[start:p.terms[end-1].end]), fragment)
		if at < 0 {
			return
		}
		for p.terms[i].end <= start+uint32(at) {
			i++
		}
		visit(p.token(i), p.postings(i))
	}
}

// indexOf is strings.Index, but quick for other scripts too, where nearly every
// character begins with the same byte: it looks first for one that tells them apart.
func indexOf(s, needle string) int {
	lead := 0
	if needle != "" && needle[0] >= 0xc0 {
		lead = min(bits.LeadingZeros8(^needle[0]), len(needle)) - 1
	}
	for from := lead; from <= len(s); from++ {
		at := strings.Index(s[from:], needle[lead:])
		if at < 0 {
			break
		}
		from += at
		if s[from-lead:from] == needle[:lead] {
			return from - lead
		}
	}
	return -1
}

// renumbered moves the postings of surviving notes to a new vocabulary, letting
// go of each page of v as it is done.
func (v *vocabulary) renumbered(ids []noteID) *vocabulary {
	fresh := newVocabulary(v.seed)
	v.slots = nil
	for number, page := range v.pages {
		for i := range min(pageTerms, v.size-uint32(number)*pageTerms) {
			n, known := uint32(0), false
			for id, u := range page.postings(i).all {
				if ids[id] == noNote {
					continue
				}
				if !known {
					n, known = fresh.intern(page.token(i), hashToken(v.seed, page.token(i))), true
				}
				fresh.post(n, ids[id], u)
			}
		}
		v.pages[number] = nil
	}
	return fresh
}

type postings []byte

func (p postings) all(yield func(noteID, usage) bool) {
	var id noteID
	for i := 0; i+1 < len(p); i += 2 {
		step := noteID(p[i] & 0x7f)
		for shift := 7; p[i] >= 0x80; shift += 7 {
			i++
			step |= noteID(p[i]&0x7f) << shift
		}
		id += step
		if !yield(id, usage(p[i+1])) {
			return
		}
	}
}
