package language

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Slips returns how many slips a word may be forgiven. A short word is one slip
// from too many others, and a code or a number means just what it says.
func Slips(word string) int {
	switch length := utf8.RuneCountInString(word); {
	case length < 3 || len(word) > longestWord || strings.ContainsFunc(word, unicode.IsNumber):
		return 0
	case length < 8:
		return 1
	}
	return 2
}

// OneSlipFrom visits, some of them twice, the spellings that differ from a word by
// a letter left out, added or changed, or by two neighbours swapped.
func OneSlipFrom(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		alphabet := alphabetOf(word)
		for at := 0; at <= len(word); {
			_, width := utf8.DecodeRuneInString(word[at:])
			before, this, after := word[:at], word[at:at+width], word[at+width:]
			_, next := utf8.DecodeRuneInString(after)
			if width > 0 && !yield(before+after) || next > 0 && !yield(before+after[:next]+this+after[next:]) {
				return
			}
			for _, letter := range alphabet {
				if !yield(before+letter+this+after) || width > 0 && !yield(before+letter+after) {
					return
				}
			}
			at += max(1, width)
		}
	}
}

// alphabetOf returns the small letters of a word's script, which Unicode keeps together.
func alphabetOf(word string) (letters []string) {
	const block = 0x80
	first, _ := utf8.DecodeRuneInString(word)
	start, end := first&^(block-1), first|(block-1)
	switch {
	case unicode.Is(unicode.Latin, first):
		start, end = 'a', 'z'
		letters = append(letters, "ı")
	case unicode.Is(unicode.Arabic, first):
		start, end = 0x621, 0x64a
		letters = strings.Fields("پ چ ژ ک گ ی")
	}
	for r := start; r <= end; r++ {
		if unicode.In(r, unicode.Ll, unicode.Lo, unicode.M) {
			letters = append(letters, string(r))
		}
	}
	return letters
}

// Within reports whether two words are at most this many slips apart.
func Within(a, b []rune, slips int) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	switch {
	case len(a) == 0 || len(b) == 0:
		return len(a)+len(b) <= slips
	case slips == 0 || max(len(a)-len(b), len(b)-len(a)) > slips:
		return false
	}
	swapped := len(a) > 1 && len(b) > 1 && slices.Equal(a[:2], []rune{b[1], b[0]})
	return Within(a[1:], b[1:], slips-1) || Within(a[1:], b, slips-1) || Within(a, b[1:], slips-1) ||
		swapped && Within(a[2:], b[2:], slips-1)
}
