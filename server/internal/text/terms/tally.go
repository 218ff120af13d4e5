package terms

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// Usage is how one note uses one token: where it stands out, and how often the text has it.
type Usage uint8

// The parts of a Usage.
const (
	InName    Usage = 0x80
	InAlias   Usage = 0x40
	InHeading Usage = 0x20
	MaxCount  Usage = 0x1f
)

// Count is how often the text has the token, up to MaxCount.
func (u Usage) Count() Usage { return u & MaxCount }

// Plus is the usage of either token.
func (u Usage) Plus(v Usage) Usage { return (u|v)&^MaxCount | min(u.Count()+v.Count(), MaxCount) }

// Meet is the most that a phrase of both tokens can be used.
func (u Usage) Meet(v Usage) Usage { return u&v&^MaxCount | min(u.Count(), v.Count()) }

// Tally counts the distinct tokens of one note, so that a vocabulary is
// visited once for each of them.
type Tally struct {
	Normalizer
	slots   []uint32 // open addressing: an index into entries, plus one
	Entries []Entry
}

// Entry is one distinct token.
type Entry struct {
	head       uint64 // its first bytes, which for most tokens are all
	Hash       uint32
	start, end uint32 // in buf
	Usage      Usage
}

// Fields are the parts of a note in which a token counts differently.
type Fields struct {
	Text, Name        string
	Aliases, Headings []string
}

// Lengths are the numbers of tokens in a note's fields. They are stored as they
// lie in memory, so they may hold only numbers.
type Lengths struct{ Words, NameWords uint32 }

// Count replaces the entries by those of a note.
func (t *Tally) Count(f Fields) Lengths { return t.countBy(f, t.add) }

func (t *Tally) countBy(f Fields, add func(text string, u Usage) (count int)) Lengths {
	t.reset()
	for _, heading := range f.Headings {
		add(heading, InHeading)
	}
	lengths := Lengths{Words: uint32(add(f.Text, 1)), NameWords: uint32(add(f.Name, InName))}
	for _, alias := range f.Aliases {
		add(alias, InAlias)
	}
	return lengths
}

func (t *Tally) reset() {
	const usualSlots, keptBytes = 4096, 1 << 20
	if cap(t.buf) > keptBytes {
		t.buf, t.Entries = nil, nil
	}
	if len(t.slots) != usualSlots {
		t.slots = make([]uint32, usualSlots)
	}
	clear(t.slots)
	t.buf, t.Entries, t.Reshaped = t.buf[:0], t.Entries[:0], false
}

// Token gives the text of an entry, valid until the next Count.
func (t *Tally) Token(e *Entry) string { return asString(t.buf[e.start:e.end]) }

// add records the tokens of text, and returns how many there were.
func (t *Tally) add(text string, u Usage) (count int) {
	base := t.fold(text)
	Tokens(asString(t.buf[base:]), func(start, end int, _ Class) {
		count++
		t.record(base+start, base+end, u)
	})
	return count
}

// fold appends text to buf, and says where it begins.
func (t *Tally) fold(text string) (base int) {
	t.buf = append(t.buf, '\n') // nothing may compose with the text before
	base = len(t.buf)
	t.buf = slices.Grow(t.append(t.buf, text, false), headBytes)
	return base
}

// record adds a use of the token that lies in buf between two offsets.
func (t *Tally) record(start, end int, u Usage) {
	token := asString(t.buf[start:end])
	head, hash := binary.LittleEndian.Uint64(t.buf[start:start+headBytes]), uint32(0)
	if len(token) < headBytes {
		head &= 1<<(8*uint(len(token))) - 1
		hash = hashHead(head)
	} else {
		hash = Hash(token)
	}
	mask := uint32(len(t.slots) - 1)
	at := hash & mask
	for ; t.slots[at] != 0; at = (at + 1) & mask {
		if e := &t.Entries[t.slots[at]-1]; e.head == head && (len(token) < headBytes || t.Token(e) == token) {
			e.Usage = e.Usage.Plus(u)
			return
		}
	}
	t.Entries = append(t.Entries, Entry{head, hash, uint32(start), uint32(end), u})
	t.slots[at] = uint32(len(t.Entries))
	if 2*len(t.Entries) > len(t.slots) {
		t.grow()
	}
}

func (t *Tally) grow() {
	t.slots = make([]uint32, 4*len(t.slots))
	mask := uint32(len(t.slots) - 1)
	for i, e := range t.Entries {
		at := e.Hash & mask
		for t.slots[at] != 0 {
			at = (at + 1) & mask
		}
		t.slots[at] = uint32(i + 1)
	}
}

// A token holds no zero byte, so one shorter than headBytes is told apart by its head alone.
const headBytes = 8

var seed, headSeed = maphash.MakeSeed(), rand.Uint64()

// Hash is good for the life of the process.
func Hash(token string) uint32 {
	if len(token) >= headBytes {
		return uint32(maphash.String(seed, token))
	}
	var head [headBytes]byte
	copy(head[:], token)
	return hashHead(binary.LittleEndian.Uint64(head[:]))
}

func hashHead(head uint64) uint32 {
	high, low := bits.Mul64(head^headSeed, 0x9e3779b97f4a7c15)
	return uint32((high ^ low) >> 32)
}
