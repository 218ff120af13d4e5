// Package terms turns text into the tokens that are indexed and searched for.
//
// Text is first folded, so that case, accents and invisible characters make no
// difference. Tokens then cuts it up: a word is one token, and a script without
// spaces gives single characters or pairs. A Tally counts one note's tokens, and
// says of each in which fields it is used. The index and search share this
// package, so what is looked for is always cut as what was stored.
package terms

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// Folding gives one spelling to texts that a search takes for the same: it drops
// accents and invisible characters, and unless told otherwise letter case. Line
// feeds are kept, so a folded text has the lines of its original.

// runeInfo is what folding and tokenising need to know of one character.
type runeInfo struct {
	folded uint32 // the first four bytes of its folded form, little-endian
	size   uint8  // the length of that form
	Class  Class
	joins  bool // composes with the character before it: a kana voicing mark or a Hangul jamo
	shapes bool // folding it can make or join characters of a script without spaces
}

type runePage [256]runeInfo

// runePages is filled a page at a time, as scripts are met. The first table
// folds case and the second keeps it.
var runePages [2][(unicode.MaxRune + 1) >> 8]atomic.Pointer[runePage]

func pageSlot(r rune, keepCase bool) *atomic.Pointer[runePage] {
	if keepCase {
		return &runePages[1][r>>8]
	}
	return &runePages[0][r>>8]
}

func infoOf(r rune, keepCase bool) *runeInfo {
	page := pageSlot(r, keepCase).Load()
	if page == nil {
		page = newRunePage(r&^0xff, keepCase)
		pageSlot(r, keepCase).Store(page)
	}
	return &page[r&0xff]
}

// infoAt describes the character at s[i] and gives its width. Indexing asks this twice of every
// character outside ASCII, so the common widths are decoded and looked up without a further call.
func infoAt(s string, i int, keepCase bool) (*runeInfo, int) {
	var (
		r     rune
		width int
	)
	switch c := s[i]; {
	case c-0xc2 < 0x1e && i+1 < len(s) && s[i+1]&0xc0 == 0x80:
		r, width = rune(c&0x1f)<<6|rune(s[i+1]&0x3f), 2
	case c-0xe1 < 0x0c && i+2 < len(s) && s[i+1]&0xc0 == 0x80 && s[i+2]&0xc0 == 0x80:
		r, width = rune(c&0x0f)<<12|rune(s[i+1]&0x3f)<<6|rune(s[i+2]&0x3f), 3
	default:
		r, width = utf8.DecodeRuneInString(s[i:])
	}
	if page := pageSlot(r, keepCase).Load(); page != nil {
		return &page[r&0xff], width
	}
	return infoOf(r, keepCase), width
}

// Eight bytes are worked on at once, as a little-endian number.
const ones, highs = 0x0101010101010101, 0x8080808080808080

func eightAt(s string, i int) uint64 {
	return binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(s), len(s))[i:])
}

// within sets the high bit of each byte from first to last. It holds up to the first byte outside ASCII.
func within(eight uint64, first, last byte) uint64 {
	return (eight + ones*uint64(0x80-first)) &^ (eight + ones*uint64(0x7f-last)) & highs
}

func newRunePage(first rune, keepCase bool) *runePage {
	page := new(runePage)
	for i := range page {
		r := first + rune(i)
		folded := foldRune(r, keepCase)
		var head [4]byte
		copy(head[:], folded)
		start, _ := utf8.DecodeRuneInString(folded)
		page[i] = runeInfo{
			folded: binary.LittleEndian.Uint32(head[:]),
			size:   uint8(len(folded)),
			Class:  classify(r),
			joins:  folded != "" && joinsPrevious(start),
			shapes: folded != string(r) && (folded == "" || classify(start) >= Single || classify(r) >= Single),
		}
	}
	return page
}

func joinsPrevious(r rune) bool {
	return r == 0x3099 || r == 0x309a || 0x1161 <= r && r <= 0x1175 || 0x11a8 <= r && r <= 0x11c2
}

func foldRune(r rune, keepCase bool) string {
	if 0x3041 <= r && r <= 0x30ff || 0x3400 <= r && r <= 0x9fff || 0xac00 <= r && r <= 0xd7a3 {
		return string(r) // kana and Hangul stay composed: their marks are not accents
	}
	form := norm.NFD
	if unicode.IsLetter(r) || unicode.IsSpace(r) || 0xff00 <= r && r <= 0xffef {
		form = norm.NFKD // ligatures, full and half widths, odd spaces
	}
	var out strings.Builder
	for _, c := range form.String(string(r)) {
		if ignorable(c) {
			continue
		}
		lower := unicode.ToLower(unicode.ToUpper(c))
		plain := plainSpelling(lower)
		switch {
		case keepCase && plain == "":
			out.WriteRune(c)
		case keepCase && unicode.IsUpper(c):
			out.WriteString(strings.ToUpper(plain))
		case plain == "":
			out.WriteRune(lower)
		default:
			out.WriteString(plain)
		}
	}
	return out.String()
}

// ignorable reports accents, optional vowel points and invisible characters.
// The marks of Indic scripts and Thai are letters to their readers, and stay.
func ignorable(r rune) bool {
	switch {
	case 0x300 <= r && r <= 0x36f, 0x1ab0 <= r && r <= 0x1aff, 0x1dc0 <= r && r <= 0x1dff, 0xfe00 <= r && r <= 0xfe0f:
		return true
	case 0x591 <= r && r <= 0x6ed:
		return r == 0x640 || unicode.Is(unicode.Mn, r)
	}
	return r == 0xad || 0x200c <= r && r <= 0x200f || r == 0x2060 || r == 0xfeff
}

// plainSpelling covers what people type plainly but Unicode does not decompose.
func plainSpelling(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ':
		return "d"
	case 'ħ':
		return "h"
	case '‘', '’':
		return "'"
	case '“', '”':
		return `"`
	}
	return ""
}

// Normalizer folds texts into a buffer that it reuses.
type Normalizer struct {
	buf []byte
	// Reshaped is set once a text without spaces may read differently folded than raw.
	Reshaped bool
}

// Fold returns text folded. The result is valid until the next call.
func (f *Normalizer) Fold(text string, keepCase bool) string {
	f.buf = f.append(f.buf[:0], text, keepCase)
	return asString(f.buf)
}

func (f *Normalizer) append(dst []byte, text string, keepCase bool) []byte {
	caseBits := uint64(highs)
	if keepCase {
		caseBits = 0
	}
	n := len(dst)
	dst = withRoom(dst, len(text))
	for i := 0; i < len(text); {
		if c := text[i]; c < utf8.RuneSelf {
			if i+8 > len(text) {
				dst[n] = c | byte(within(uint64(c), 'A', 'Z')&caseBits>>2)
				i, n = i+1, n+1
				continue
			}
			eight := eightAt(text, i)
			binary.LittleEndian.PutUint64(dst[n:], eight|within(eight, 'A', 'Z')&caseBits>>2)
			ascii := 8
			if eight&highs != 0 {
				ascii = bits.TrailingZeros64(eight&highs) / 8
			}
			i, n = i+ascii, n+ascii
			continue
		}
		info, width := infoAt(text, i, keepCase)
		i += width
		if info.shapes || info.joins {
			f.Reshaped = true
		}
		if size := int(info.size); size <= width && !info.joins {
			binary.LittleEndian.PutUint32(dst[n:], info.folded)
			n += size
			continue
		}
		r, _ := utf8.DecodeRuneInString(text[i-width:])
		dst = appendComposed(dst[:n], foldRune(r, keepCase), info.joins)
		n = len(dst)
		dst = withRoom(dst, len(text)-i)
	}
	return dst[:n]
}

// withRoom extends buf by at least n bytes, and enough for a whole word to be stored past them.
func withRoom(buf []byte, n int) []byte {
	buf = slices.Grow(buf, n+8)
	return buf[:cap(buf)]
}

func appendComposed(dst []byte, folded string, joins bool) []byte {
	if !joins {
		return append(dst, folded...)
	}
	_, width := utf8.DecodeLastRune(dst)
	at := len(dst) - width
	return append(dst[:at], norm.NFC.String(string(dst[at:])+folded)...)
}

// Fold returns text folded, in memory of its own.
func Fold(text string, keepCase bool) string { return new(Normalizer).Fold(text, keepCase) }

// asString views b as a string, which is valid only while b is unchanged.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Index is strings.Index, but quick for other scripts too, where nearly every
// character begins with the same byte: it looks first for one that tells them apart.
func Index(s, needle string) int {
	shared := 0
	if needle != "" && needle[0] >= 0xc0 {
		shared = min(bits.LeadingZeros8(^needle[0]), len(needle)) - 1
	}
	for from := shared; from <= len(s); from++ {
		at := strings.Index(s[from:], needle[shared:])
		if at < 0 {
			break
		}
		from += at
		if s[from-shared:from] == needle[:shared] {
			return from - shared
		}
	}
	return -1
}

// Unfold converts an offset in a folded line to about the same place in the raw one.
func Unfold(raw string, folded int, sameLength bool) int {
	if sameLength {
		return text.RuneStart(raw, folded)
	}
	for at, r := range raw {
		if folded <= 0 {
			return at
		}
		if r < utf8.RuneSelf {
			folded--
		} else if info := infoOf(r, false); !info.joins {
			folded -= int(info.size)
		}
	}
	return text.RuneStart(raw, len(raw)-1)
}
