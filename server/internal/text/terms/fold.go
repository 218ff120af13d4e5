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
	shapes bool // folding it can make or join characters of a script without spaces, or move a token's bounds
}

type (
	runePage  [256]runeInfo
	pageTable [(unicode.MaxRune + 1) >> 8]atomic.Pointer[runePage]
)

// runePages is filled a page at a time, as scripts are met. The first table
// folds case and the second keeps it.
var runePages [2]pageTable

func pagesFor(keepCase bool) *pageTable {
	if keepCase {
		return &runePages[1]
	}
	return &runePages[0]
}

func pageSlot(r rune, keepCase bool) *atomic.Pointer[runePage] { return &pagesFor(keepCase)[r>>8] }

func infoOf(r rune, keepCase bool) *runeInfo {
	page := pageSlot(r, keepCase).Load()
	if page == nil {
		page = newRunePage(r&^0xff, keepCase)
		pageSlot(r, keepCase).Store(page)
	}
	return &page[r&0xff]
}

// infoAt describes the character at s[i] and gives its width. Indexing asks this of every
// character outside ASCII, so the common widths are decoded and looked up without a further call.
func infoAt(s string, i int) (*runeInfo, int) {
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
	if page := pageSlot(r, false).Load(); page != nil {
		return &page[r&0xff], width
	}
	return infoOf(r, false), width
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
		class := classify(r)
		keepsClass := !strings.ContainsFunc(folded, func(c rune) bool { return classify(c) != class })
		page[i] = runeInfo{
			folded: binary.LittleEndian.Uint32(head[:]),
			size:   uint8(len(folded)),
			Class:  class,
			joins:  folded != "" && joinsPrevious(start),
			shapes: folded != string(r) && (folded == "" || class >= Single || !keepsClass),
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
	// tokens counts those of the texts folded, and is right for as long as none is reshaped.
	tokens int
}

// Fold returns text folded. The result is valid until the next call.
func (f *Normalizer) Fold(text string, keepCase bool) string {
	f.buf = f.append(f.buf[:0], text, keepCase)
	return asString(f.buf)
}

func (f *Normalizer) append(dst []byte, text string, keepCase bool) []byte {
	out := folding{buf: withRoom(dst, len(text)), end: len(dst)}
	for text != "" {
		if text = out.addWide(out.addASCII(text, keepCase), keepCase); text == "" || len(text) >= 8 && text[0] < utf8.RuneSelf {
			continue
		}
		// This is one of the last few characters, or an odd one.
		r, width := utf8.DecodeRuneInString(text)
		info := infoOf(r, keepCase)
		text, f.Reshaped = text[width:], f.Reshaped || info.shapes || info.joins
		out.count(info.Class)
		if size := int(info.size); size <= width && !info.joins {
			binary.LittleEndian.PutUint32(out.buf[out.end:], info.folded)
			out.end += size
			continue
		}
		dst = appendComposed(out.buf[:out.end], foldRune(r, keepCase), info.joins)
		out.buf, out.end = withRoom(dst, len(text)), len(dst)
	}
	f.tokens += out.tokens
	return out.buf[:out.end]
}

// folding is a text being folded, into a buffer with room for the rest.
type folding struct {
	buf         []byte
	end, tokens int
	inWord      uint64 // 0x80 if the last character was a letter
}

func (f *folding) count(c Class) {
	if c >= Single || c == Letter && f.inWord == 0 {
		f.tokens++
	}
	if f.inWord = 0; c == Letter {
		f.inWord = 0x80
	}
}

// addASCII folds the ASCII that a text begins with, eight bytes at a time, and returns the rest.
func (f *folding) addASCII(text string, keepCase bool) string {
	caseBits := uint64(highs)
	if keepCase {
		caseBits = 0
	}
	out, i, tokens, inWord := f.buf[f.end:], 0, 0, f.inWord
	for ; i+8 <= len(text); i += 8 {
		eight := eightAt(text, i)
		binary.LittleEndian.PutUint64(out[i:i+8], eight|within(eight, 'A', 'Z')&caseBits>>2)
		letters := asciiLetters(eight)
		starts := letters &^ (letters<<8 | inWord)
		if eight&highs != 0 {
			if ascii := bits.TrailingZeros64(eight&highs) / 8; ascii > 0 {
				tokens, inWord, i = tokens+bits.OnesCount64(starts<<(64-8*ascii)), letters>>(8*ascii-8)&0x80, i+ascii
			}
			break
		}
		tokens, inWord = tokens+bits.OnesCount64(starts), letters>>56
	}
	f.end, f.tokens, f.inWord = f.end+i, f.tokens+tokens, inWord
	return text[i:]
}

// addWide is addASCII for the usual characters of other scripts, and a lone space between them.
func (f *folding) addWide(text string, keepCase bool) string {
	pages := pagesFor(keepCase)
	for len(text) >= 4 {
		four := binary.LittleEndian.Uint32(unsafe.Slice(unsafe.StringData(text), 4))
		var r, width uint32
		switch {
		case four&0xc0e0 == 0x80c0 && four&0x1e != 0:
			r, width = four&0x1f<<6|four>>8&0x3f, 2
		case four&0xc0c0f0 == 0x8080e0 && four&0x0f-1 < 0x0c:
			r, width = four&0x0f<<12|four>>2&0xfc0|four>>16&0x3f, 3
		case four&0x80ff == 0x8020:
			r, width = ' ', 1
		default:
			return text
		}
		page := pages[r>>8].Load()
		if page == nil {
			return text
		}
		info := &page[r&0xff]
		if info.shapes || info.joins || uint32(info.size) > width {
			return text
		}
		binary.LittleEndian.PutUint32(f.buf[f.end:], info.folded)
		f.count(info.Class)
		f.end, text = f.end+int(info.size), text[width:]
	}
	return text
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
