package terms

import (
	"math/bits"
	"unicode"
	"unicode/utf8"
)

// Class says how a folded character becomes a token.
type Class uint8

// The classes. From Single on, they are of scripts without spaces.
const (
	Separator Class = iota
	Letter          // a run of them is one token
	Single          // a token by itself: Han characters and symbols
	Paired          // a token with its successor: the alphabets written without spaces, and Hangul
)

func classify(r rune) Class {
	switch {
	case 0x3400 <= r && r <= 0x9fff:
		return Single
	case 0xac00 <= r && r <= 0xd7a3, r == 'ー':
		return Paired
	case unicode.In(r, unicode.Han, unicode.So):
		return Single
	case !unicode.In(r, unicode.L, unicode.N, unicode.M):
		return Separator
	case unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan):
		return Paired
	}
	return Letter
}

func asciiLetter(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' < 10 }

// ClassAt gives the class and width of the character at s[i], or a separator at the end.
func ClassAt(s string, i int) (Class, int) {
	switch {
	case i >= len(s):
		return Separator, 0
	case asciiLetter(s[i]):
		return Letter, 1
	case s[i] < utf8.RuneSelf:
		return Separator, 1
	}
	info, width := infoAt(s, i)
	return info.Class, width
}

// ClassOf gives the class of a folded character.
func ClassOf(r rune) Class { return infoOf(r, false).Class }

// ClassBefore gives the class of the character that ends at s[i].
func ClassBefore(s string, i int) Class {
	_, width := utf8.DecodeLastRuneInString(s[:i])
	c, _ := ClassAt(s[:i], i-width)
	return c
}

// Tokens calls yield with the bounds of each token of a folded text.
func Tokens(s string, yield func(start, end int, c Class)) {
	for i := 0; i < len(s); {
		start, c := i, Letter
		if s[i] >= utf8.RuneSelf {
			info, width := infoAt(s, i)
			c, i = info.Class, i+width
		} else if i++; !asciiLetter(s[start]) {
			continue
		}
		switch c {
		case Letter:
			i = WordEnd(s, i)
			yield(start, i, c)
		case Single:
			yield(start, i, c)
		case Paired:
			if next, width := ClassAt(s, i); next == Paired {
				yield(start, i+width, c)
			} else {
				yield(start, i, c)
			}
		}
	}
}

// asciiLetters sets the high bit of each letter and digit, up to the first byte outside ASCII.
func asciiLetters(eight uint64) uint64 {
	return (within(eight|ones*0x20, 'a', 'z') | within(eight, '0', '9')) &^ eight
}

// WordEnd gives the end of the run of letters at s[i].
func WordEnd(s string, i int) int {
	for i < len(s) {
		switch c := s[i]; {
		case c >= utf8.RuneSelf:
			info, width := infoAt(s, i)
			if info.Class != Letter {
				return i
			}
			i += width
		case !asciiLetter(c):
			return i
		case i+8 > len(s):
			i++
		default:
			i += bits.TrailingZeros64(highs&^asciiLetters(eightAt(s, i))) / 8
		}
	}
	return i
}
