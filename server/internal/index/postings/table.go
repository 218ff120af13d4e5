// Package postings maps terms to the notes that use them.
//
// A Table is a sorted dictionary with a list of notes for each term. It never
// changes, and is four flat arrays without pointers, so it works the same on the
// heap and in a mapped file. A Builder makes one from notes, and Merge from tables.
//
// Obsidian finds a word inside other words, so a table must also list the terms
// that hold a fragment. It does so by scanning their text, which lies end to end,
// and a filter of three-byte runs rules out all but a few blocks of it.
package postings

import (
	"encoding/binary"
	"math/bits"
	"sort"
	"strings"
	"unsafe"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

const (
	blockTerms = 16
	pageTerms  = 64 * blockTerms // a bit of a uint64 for each block
	gramBits   = 10
)

// Table is a dictionary with its postings. The zero Table is empty.
type Table struct {
	Text  []byte // the terms in order, each followed by a zero byte
	Lists []byte // their postings, in the same order
	Ends  []End  // one for each term
	// Filter says, for each run of three bytes and then each page of terms, which
	// blocks may hold the run. It is optional.
	Filter []uint64
}

// End is where a term's text and postings end.
type End struct{ Text, List uint32 }

// List is the notes that use a term.
type List struct {
	// data holds, for each note in rising order, the step from the one before as a varint and then a usage.
	data  []byte
	first ID
}

// From numbers the table's notes from first on.
func (l List) From(first ID) List { return List{l.data, first} }

// All visits the notes in rising order.
func (l List) All(yield func(ID, terms.Usage) bool) {
	id, data := l.first, l.data
	for i := 0; i+1 < len(data); i += 2 {
		step := ID(data[i] & 0x7f)
		for shift := 7; data[i] >= 0x80; shift += 7 {
			i++
			step |= ID(data[i]&0x7f) << shift
		}
		id += step
		if !yield(id, terms.Usage(data[i+1])) {
			return
		}
	}
}

func appendPosting(data []byte, step ID, usage terms.Usage) []byte {
	return append(binary.AppendUvarint(data, uint64(step)), byte(usage))
}

func (t *Table) start(i int) End {
	if i == 0 {
		return End{}
	}
	return t.Ends[i-1]
}

func (t *Table) term(i int) string { return asString(t.Text[t.start(i).Text : t.Ends[i].Text-1]) }
func (t *Table) list(i int) List   { return List{data: t.Lists[t.start(i).List:t.Ends[i].List]} }

// seek gives the place of the first term that does not sort before this one.
func (t *Table) seek(term string) int {
	return sort.Search(len(t.Ends), func(i int) bool { return t.term(i) >= term })
}

// Lookup gives the postings of a term.
func (t *Table) Lookup(term string) (List, bool) {
	if i := t.seek(term); i < len(t.Ends) && t.term(i) == term {
		return t.list(i), true
	}
	return List{}, false
}

// WithPrefix visits in order the terms that begin with a prefix.
func (t *Table) WithPrefix(prefix string, visit func(term string, list List)) {
	for i := t.seek(prefix); i < len(t.Ends) && strings.HasPrefix(t.term(i), prefix); i++ {
		visit(t.term(i), t.list(i))
	}
}

// Containing visits in order the terms that hold a fragment.
func (t *Table) Containing(fragment string, visit func(term string, list List)) {
	const mostGrams = 16
	if len(t.Filter) == 0 || len(fragment) < 3 {
		t.scan(0, len(t.Ends), fragment, visit)
		return
	}
	pages := len(t.Filter) >> gramBits
	var rows [][]uint64
	for at := 0; at+3 <= len(fragment) && at < mostGrams; at++ {
		rows = append(rows, t.Filter[gram(fragment, at)*pages:][:pages])
	}
	for page := range pages {
		blocks := ^uint64(0)
		for _, row := range rows {
			blocks &= row[page]
		}
		for blocks != 0 {
			first := bits.TrailingZeros64(blocks)
			end := first + bits.TrailingZeros64(^(blocks >> first))
			t.scan(page*pageTerms+first*blockTerms, min(page*pageTerms+end*blockTerms, len(t.Ends)), fragment, visit)
			blocks &= ^uint64(0) << end
		}
	}
}

func (t *Table) scan(i, end int, fragment string, visit func(string, List)) {
	for ; i < end; i++ {
		start := t.start(i).Text
		at := terms.Index(asString(t.Text[start:t.Ends[end-1].Text]), fragment)
		if at < 0 {
			return
		}
		for t.Ends[i].Text <= start+uint32(at) {
			i++
		}
		visit(t.term(i), t.list(i))
	}
}

// AddFilter speeds up Containing, unless the table is too small to gain by it.
func (t *Table) AddFilter() {
	pages := (len(t.Ends) + pageTerms - 1) / pageTerms
	if pages < 4 {
		return
	}
	t.Filter = make([]uint64, pages<<gramBits)
	for page := range pages {
		var blocks [1 << gramBits]uint64
		for i := page * pageTerms; i < min((page+1)*pageTerms, len(t.Ends)); i++ {
			term := t.term(i)
			for at := 0; at+3 <= len(term); at++ {
				blocks[gram(term, at)] |= 1 << (i % pageTerms / blockTerms)
			}
		}
		for run, holders := range &blocks {
			t.Filter[run*pages+page] = holders
		}
	}
}

func gram(s string, at int) int {
	return int((uint32(s[at]) | uint32(s[at+1])<<8 | uint32(s[at+2])<<16) * 0x9e3779b1 >> (32 - gramBits))
}

func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
