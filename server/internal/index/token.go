package index

import (
	"hash/maphash"
	"unicode"
	"unicode/utf8"
)

// class says how a folded character becomes a token.
type class uint8

const (
	separator class = iota
	letter          // a run of them is one token
	single          // a token by itself: Han characters and symbols
	paired          // a token with its successor: the alphabets written without spaces, and Hangul
)

func classify(r rune) class {
	switch {
	case 0x3400 <= r && r <= 0x9fff:
		return single
	case 0xac00 <= r && r <= 0xd7a3, r == 'ー':
		return paired
	case unicode.In(r, unicode.Han, unicode.So):
		return single
	case !unicode.In(r, unicode.L, unicode.N, unicode.M):
		return separator
	case unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan):
		return paired
	}
	return letter
}

func asciiLetter(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' < 10 }

// classAt gives the class and width of the character at s[i], or a separator at the end.
func classAt(s string, i int) (class, int) {
	switch {
	case i >= len(s):
		return separator, 0
	case asciiLetter(s[i]):
		return letter, 1
	case s[i] < utf8.RuneSelf:
		return separator, 1
	}
	r, width := decodeRune(s, i)
	return infoOf(r, false).class, width
}

func classBefore(s string, i int) class {
	_, width := utf8.DecodeLastRuneInString(s[:i])
	c, _ := classAt(s[:i], i-width)
	return c
}

// tokens calls yield with the bounds of each token of a folded text.
func tokens(s string, yield func(start, end int, c class)) {
	for i := 0; i < len(s); {
		if s[i] < utf8.RuneSelf && !asciiLetter(s[i]) {
			i++
			continue
		}
		start := i
		c, width := classAt(s, i)
		i += width
		switch c {
		case letter:
			i = wordEnd(s, i)
			yield(start, i, c)
		case single:
			yield(start, i, c)
		case paired:
			if next, width := classAt(s, i); next == paired {
				yield(start, i+width, c)
			} else {
				yield(start, i, c)
			}
		}
	}
}

func wordEnd(s string, i int) int {
	for {
		for i < len(s) && (s[i]-'a' < 26 || s[i]-'0' < 10) {
			i++
		}
		if i == len(s) || s[i] < 'A' {
			return i
		}
		c, width := classAt(s, i)
		if c != letter {
			return i
		}
		i += width
	}
}

// usage is how one note uses one token: where it stands out, and how often the text has it.
type usage uint8

const (
	inName    usage = 0x80
	inAlias   usage = 0x40
	inHeading usage = 0x20
	countMask usage = 0x1f
)

func (u usage) count() usage { return u & countMask }

// plus is the usage of either token.
func (u usage) plus(v usage) usage { return (u|v)&^countMask | min(u.count()+v.count(), countMask) }

// meet is the most that a phrase of both tokens can be used.
func (u usage) meet(v usage) usage { return u&v&^countMask | min(u.count(), v.count()) }

// tally counts the distinct tokens of one note, so that the shared vocabulary
// is locked once for the note and visited once for each of them.
type tally struct {
	folder
	seed    maphash.Seed
	slots   []uint32 // open addressing: an index into entries, plus one
	entries []tallied
}

type tallied struct {
	hash       uint32
	start, end uint32 // in buf
	usage      usage
}

func (t *tally) reset(seed maphash.Seed) {
	const usualSlots = 4096
	if len(t.slots) != usualSlots {
		t.slots = make([]uint32, usualSlots)
	}
	clear(t.slots)
	t.seed, t.buf, t.entries, t.reshaped = seed, t.buf[:0], t.entries[:0], false
}

func (t *tally) token(e *tallied) string { return asString(t.buf[e.start:e.end]) }

// add records the tokens of text, and returns how many there were.
func (t *tally) add(text string, u usage) (count int) {
	t.buf = append(t.buf, '\n') // nothing may compose with the text before
	base := len(t.buf)
	t.buf = t.append(t.buf, text, false)
	folded := asString(t.buf[base:])
	tokens(folded, func(start, end int, _ class) {
		count++
		token := folded[start:end]
		hash := hashToken(t.seed, token)
		mask := uint32(len(t.slots) - 1)
		at := hash & mask
		for ; t.slots[at] != 0; at = (at + 1) & mask {
			if e := &t.entries[t.slots[at]-1]; e.hash == hash && t.token(e) == token {
				e.usage = e.usage.plus(u)
				return
			}
		}
		t.entries = append(t.entries, tallied{hash, uint32(base + start), uint32(base + end), u})
		t.slots[at] = uint32(len(t.entries))
		if 2*len(t.entries) > len(t.slots) {
			t.grow()
		}
	})
	return count
}

func (t *tally) grow() {
	t.slots = make([]uint32, 4*len(t.slots))
	mask := uint32(len(t.slots) - 1)
	for i, e := range t.entries {
		at := e.hash & mask
		for t.slots[at] != 0 {
			at = (at + 1) & mask
		}
		t.slots[at] = uint32(i + 1)
	}
}

func hashToken(seed maphash.Seed, token string) uint32 { return uint32(maphash.String(seed, token)) }
