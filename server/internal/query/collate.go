package query

import (
	"cmp"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// Collator orders text as JavaScript's localeCompare does in English: a, A, b, é, Z.
// Bases sorts in its own, simpler way. A Collator is for one goroutine.
type Collator struct {
	// Numeric orders runs of digits by value, so that a2 comes before a10.
	Numeric bool
	unicode *collate.Collator
}

// asciiRank is the Unicode collation order of ASCII without its case. Zero is for the
// control characters that collation passes over, and for every other byte.
var asciiRank = func() (rank [256]byte) {
	const order = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"
	for i := range len(order) {
		rank[order[i]] = byte(i + 1)
		rank[strings.ToUpper(order[i : i+1])[0]] = byte(i + 1)
	}
	return rank
}()

// Compare returns -1, 0 or 1.
func (c *Collator) Compare(a, b string) int {
	if a == b {
		return 0
	}
	if order, settled := c.compareASCII(a, b); settled {
		return order
	}
	if c.unicode == nil {
		var options []collate.Option
		if c.Numeric {
			options = append(options, collate.Numeric)
		}
		c.unicode = collate.New(language.English, options...)
	}
	return c.unicode.CompareString(a, b)
}

// compareASCII settles most comparisons without the tables, which are many times slower.
func (c *Collator) compareASCII(a, b string) (order int, settled bool) {
	byCase := 0
	for a != "" && b != "" {
		if asciiRank[a[0]] == 0 || asciiRank[b[0]] == 0 {
			return 0, false
		}
		if c.Numeric && isDigit(rune(a[0])) && isDigit(rune(b[0])) {
			order, a, b = CompareDigits(a, b)
		} else {
			order = cmp.Compare(asciiRank[a[0]], asciiRank[b[0]])
			byCase = cmp.Or(byCase, cmp.Compare(b[0], a[0])) // lower case first
			a, b = a[1:], b[1:]
		}
		if order != 0 {
			return order, true
		}
	}
	if rest := a + b; rest != "" && asciiRank[rest[0]] == 0 {
		return 0, false
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), byCase), true
}

// CompareDigits orders by value the runs of digits that start a and b, and returns what follows them.
func CompareDigits(a, b string) (order int, restA, restB string) {
	restA, restB = strings.TrimLeftFunc(a, isDigit), strings.TrimLeftFunc(b, isDigit)
	a, b = strings.TrimLeft(a[:len(a)-len(restA)], "0"), strings.TrimLeft(b[:len(b)-len(restB)], "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b)), restA, restB
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
