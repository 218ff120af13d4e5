package terms

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// Sieve picks out the few tokens that one search needs.
type Sieve struct {
	fragments, words, companions []string
	// openers has the first two bytes of each companion, which rules out most short words.
	openers [1 << 16]bool
}

// NewSieve returns a sieve that passes every token that holds a fragment. From a note that has one
// of the words as a token, it also passes the companions, which are of two or three ASCII letters.
func NewSieve(fragments, words, companions []string) *Sieve {
	s := &Sieve{fragments: fragments, words: words, companions: companions}
	for _, token := range companions {
		s.openers[uint16(token[0])|uint16(token[1])<<8] = true
	}
	return s
}

// Covers reports whether a folded text holds a fragment, so that every token that holds the text passes.
func (s *Sieve) Covers(folded string) bool { return s.firstIn(folded) >= 0 }

func (s *Sieve) firstIn(folded string) int {
	return slices.IndexFunc(s.fragments, func(fragment string) bool { return Index(folded, fragment) >= 0 })
}

// IsCompanion reports whether a token is one of the companions.
func (s *Sieve) IsCompanion(token string) bool { return slices.Contains(s.companions, token) }

// Sift is Count, with entries only for the tokens that pass a sieve. A companion's has no usage.
func (t *Tally) Sift(f Fields, s *Sieve) Lengths {
	lengths := t.countBy(f, func(text string, u Usage) int { return t.sift(s, text, u) })
	if slices.ContainsFunc(t.Entries, func(e Entry) bool { return slices.Contains(s.words, t.Token(&e)) }) {
		t.addCompanions(s)
	}
	return lengths
}

// addCompanions looks for short words at 56 places at once: of 64 bytes, all but the first and the last seven.
func (t *Tally) addCompanions(s *Sieve) {
	const stride, places = 56, (1<<56 - 1) << 1
	t.buf = append(t.buf, make([]byte, 64)...)
	all := asString(t.buf)
	for i := 0; i+64 <= len(all); i += stride {
		letters := letterBits(all[i : i+64])
		for starts := letters &^ (letters << 1) &^ (letters >> 2 & (letters >> 3)) & places; starts != 0; starts &= starts - 1 {
			if start := i + bits.TrailingZeros64(starts); s.openers[uint16(all[start])|uint16(all[start+1])<<8] {
				if end := WordEnd(all, start); s.IsCompanion(all[start:end]) && ClassBefore(all, start) != Letter {
					t.record(start, end, 0)
				}
			}
		}
	}
}

// letterBits has a bit for each of 64 bytes that is an ASCII letter.
func letterBits(s string) (letters uint64) {
	const gather = 0x0002040810204081 // a product with it has the eight high bits in its top byte
	for at := 0; at < 64; at += 8 {
		eight := eightAt(s, at)
		letters |= (asciiLetters(eight&^highs) &^ eight * gather >> 56) << at
	}
	return letters
}

// sift is add. It cuts into tokens only the surroundings of a fragment.
func (t *Tally) sift(s *Sieve, text string, u Usage) (count int) {
	t.tokens = 0
	base := t.fold(text)
	folded := asString(t.buf[base:])
	for which, fragment := range s.fragments {
		for to := 0; ; {
			at := indexOfFrequent(folded[to:], fragment)
			if at < 0 {
				break
			}
			from := to + at
			for to = from + len(fragment); to < len(folded) && !endsEveryToken(folded[to]); {
				to++
			}
			for from > 0 && !endsEveryToken(folded[from-1]) {
				from--
			}
			Tokens(folded[from:to], func(start, end int, _ Class) {
				if s.firstIn(folded[from+start:from+end]) == which {
					t.record(base+from+start, base+from+end, u)
				}
			})
		}
	}
	if !t.Reshaped {
		return t.tokens
	}
	Tokens(folded, func(int, int, Class) { count++ })
	return count
}

func endsEveryToken(c byte) bool { return c < utf8.RuneSelf && !asciiLetter(c) }

// indexOfFrequent is Index for a needle whose first byte is everywhere, as that of a common word is.
func indexOfFrequent(s, needle string) int {
	if len(needle) < 3 || needle[0] >= utf8.RuneSelf {
		return Index(s, needle)
	}
	first, second, third, at := ones*uint64(needle[0]), ones*uint64(needle[1]), ones*uint64(needle[2]), 0
	for rest := s; len(rest) >= 10; rest, at = rest[8:], at+8 {
		differs := (eightAt(rest, 0) ^ first) | (eightAt(rest, 1) ^ second) | (eightAt(rest, 2) ^ third)
		for zeros := (differs - ones) &^ differs & highs; zeros != 0; zeros &= zeros - 1 {
			if i := bits.TrailingZeros64(zeros) / 8; strings.HasPrefix(rest[i:], needle) {
				return at + i
			}
		}
	}
	if i := strings.Index(s[at:], needle); i >= 0 {
		return at + i
	}
	return -1
}
