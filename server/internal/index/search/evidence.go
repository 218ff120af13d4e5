package search

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/language"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// A word shorter than this many bytes is inside too many others to rank by them.
const shortestFragment = 3

// evidence is what the vocabulary says of one needle, in every visible note.
type evidence struct {
	needle *needle
	cells  []cell       // by note
	holds  postings.Set // the notes that may hold the needle
	near   postings.Set // those that may hold it as a whole word, or in another form
	// sure: holds is just the notes that hold the needle, ignoring case.
	// short: holds leaves out the notes that have it only inside a longer word.
	sure, short bool
	// forms are the other forms that the needle has in the index, if it is one word. All hold root.
	forms []string
	root  string

	weight, fragmentWeight float32 // see weigh
}

// cell is how a note uses a needle: as a whole word, in another form, and inside other words.
type cell struct{ whole, kin, inner terms.Usage }

var cellPool = sync.Pool{New: func() any { return new([]cell) }}

// piece is one token of a needle. At an open end the note's token may go on.
type piece struct {
	text                string
	openLeft, openRight bool
}

func piecesOf(n *needle) (pieces []piece) {
	covered := 0
	terms.Tokens(n.lower, func(start, end int, c terms.Class) {
		if end <= covered {
			return // the last character of a run, which its pair already holds
		}
		covered = end
		p := piece{text: n.lower[start:end]}
		if c == terms.Letter && !n.whole {
			p.openLeft, p.openRight = start == 0, end == len(n.lower)
		}
		if _, width := utf8.DecodeRuneInString(p.text); c == terms.Paired && width == len(p.text) {
			p.openRight = true
		}
		pieces = append(pieces, p)
	})
	return pieces
}

func (p piece) short() bool { return (p.openLeft || p.openRight) && len(p.text) < shortestFragment }

func (r *run) newEvidence(n *needle) *evidence {
	cells := cellPool.Get().(*[]cell)
	*cells = slices.Grow((*cells)[:0], r.IDs())[:r.IDs()]
	clear(*cells)
	r.borrowed = append(r.borrowed, cells)
	return &evidence{needle: n, cells: *cells, holds: r.None(), near: r.None()}
}

func (r *run) evidenceOf(n *needle) *evidence {
	if e := r.evidence[*n]; e != nil {
		return e
	}
	e := r.newEvidence(n)
	r.evidence[*n] = e
	if pieces := piecesOf(n); len(pieces) == 1 && pieces[0].text == n.lower {
		r.probe(e, pieces[0])
		e.short = pieces[0].short()
		e.sure = !e.short
	} else {
		r.intersect(e, pieces)
	}
	return e
}

// probe fills e from the postings of every token that fits a piece.
func (r *run) probe(e *evidence, p piece) {
	cells := e.cells
	whole := func(list postings.List) {
		for id, u := range list.All {
			cells[id].whole = cells[id].whole.Plus(u)
			e.near.Add(id)
		}
	}
	if p.short() || !p.openLeft && !p.openRight {
		r.Postings(p.text, whole)
		copy(e.holds, e.near.Keep(r.Searched()))
		return
	}
	forms := language.Forms{Root: p.text}
	if p.openLeft && p.openRight {
		forms = r.formsOf(p.text)
		e.root = forms.Root
	}
	r.TermsContaining(forms.Root, func(token string, list postings.List) {
		fits := p.fits(token)
		switch {
		case token == p.text || fits && e.needle.unspaced:
			whole(list)
		case forms.Has(token):
			e.forms = append(e.forms, strings.Clone(token))
			for id, u := range list.All {
				cells[id].kin = cells[id].kin.Plus(u)
				e.near.Add(id)
			}
		case fits:
			for id, u := range list.All {
				cells[id].inner = cells[id].inner.Plus(u)
				e.holds.Add(id)
			}
			return
		}
		if fits {
			for id := range list.All {
				e.holds.Add(id)
			}
		}
	})
	e.holds.Keep(r.Searched())
	e.near.Keep(r.Searched())
}

func (p piece) fits(token string) bool {
	switch {
	case !p.openLeft:
		return strings.HasPrefix(token, p.text)
	case !p.openRight:
		return strings.HasSuffix(token, p.text)
	}
	return strings.Contains(token, p.text)
}

// intersect fills e for a needle of several tokens, from the longest of them.
// Only the text can tell whether they stand together.
func (r *run) intersect(e *evidence, pieces []piece) {
	const mostPieces = 6
	pieces = slices.DeleteFunc(pieces, piece.short)
	slices.SortStableFunc(pieces, func(a, b piece) int { return len(b.text) - len(a.text) })
	copy(e.holds, r.Searched())
	if len(pieces) == 0 {
		return
	}
	copy(e.near, r.Searched())
	part := r.newEvidence(e.needle)
	for i, p := range pieces[:min(len(pieces), mostPieces)] {
		clear(part.cells)
		clear(part.holds)
		clear(part.near)
		r.probe(part, p)
		e.near.Keep(part.near).Keep(part.holds)
		for id := range e.holds.All {
			if !part.holds.Has(id) {
				e.holds.Remove(id)
				e.cells[id] = cell{} // what the earlier pieces gave it must not rank it
				continue
			}
			c := part.cells[id]
			c = cell{whole: c.whole, inner: c.whole.Plus(c.kin).Plus(c.inner)}
			if i > 0 {
				c = cell{whole: c.whole.Meet(e.cells[id].whole), inner: c.inner.Meet(e.cells[id].inner)}
			}
			e.cells[id] = c
		}
	}
	if e.needle.unspaced {
		r.count(e)
	}
}

// count makes e sure for a script without spaces. There a needle is an ordinary
// word, and its characters are too common to stand in for it.
func (r *run) count(e *evidence) {
	n := e.needle
	// Pairs of characters are rare enough to estimate a count, once the text has one match.
	estimated := !strings.ContainsFunc(n.lower, func(r rune) bool { return terms.ClassOf(r) == terms.Single })
	for id := range e.holds.All {
		if r.stopped() {
			return
		}
		note, guess := r.Note(id), e.cells[id].whole
		text, u := note.PeekText(), terms.Usage(0)
		if note.Reshaped() {
			text = r.Fold(text, false)
		}
		for at := terms.Index(text, n.lower); at >= 0 && u < terms.MaxCount; at = terms.Index(text, n.lower) {
			text, u = text[at+len(n.lower):], u+1
			if estimated {
				u = guess.Count()
				break
			}
		}
		if u > 0 {
			u |= guess & terms.InHeading
		}
		holds := func(name string) bool { return strings.Contains(r.Fold(name, false), n.lower) }
		if guess&terms.InName != 0 && holds(note.Title()) {
			u |= terms.InName
		}
		if guess&terms.InAlias != 0 && slices.ContainsFunc(note.Aliases(), holds) {
			u |= terms.InAlias
		}
		if e.cells[id] = (cell{whole: u}); u == 0 {
			e.holds.Remove(id)
		}
	}
	copy(e.near, e.holds)
	e.sure = true
}
