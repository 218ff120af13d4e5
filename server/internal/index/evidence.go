package index

import (
	"slices"
	"strings"
	"sync"
)

// A word shorter than this many bytes is inside too many others to rank by them.
const shortestFragment = 3

// evidence is what the vocabulary says of one needle, in every visible note.
type evidence struct {
	needle *needle
	cells  []cell  // by note
	holds  noteSet // the notes that may hold the needle
	near   noteSet // those that may hold it as a whole word, or in another form
	// sure: holds is just the notes that hold the needle, ignoring case.
	// short: holds leaves out the notes that have it only inside a longer word.
	sure, short bool

	weight, fragmentWeight float32 // see weigh
}

// cell is how a note uses a needle: as a whole word, in another form, and inside other words.
type cell struct{ whole, kin, inner usage }

var cellPool = sync.Pool{New: func() any { return new([]cell) }}

// piece is one token of a needle. At an open end the note's token may go on.
type piece struct {
	text                string
	openLeft, openRight bool
}

func piecesOf(n *needle) (pieces []piece) {
	covered := 0
	tokens(n.lower, func(start, end int, c class) {
		if end <= covered {
			return // the last character of a run, which its pair already holds
		}
		covered = end
		p := piece{text: n.lower[start:end]}
		if c == letter && !n.whole {
			p.openLeft, p.openRight = start == 0, end == len(n.lower)
		}
		if _, width := decodeRune(p.text, 0); c == paired && width == len(p.text) {
			p.openRight = true
		}
		pieces = append(pieces, p)
	})
	return pieces
}

func (p piece) short() bool { return (p.openLeft || p.openRight) && len(p.text) < shortestFragment }

func (r *run) newEvidence(n *needle) *evidence {
	cells := cellPool.Get().(*[]cell)
	*cells = slices.Grow((*cells)[:0], len(r.ix.notes))[:len(r.ix.notes)]
	clear(*cells)
	r.borrowed = append(r.borrowed, cells)
	return &evidence{needle: n, cells: *cells, holds: r.none(), near: r.none()}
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
	words, cells := r.ix.words, e.cells
	whole := func(list postings) {
		for id, u := range list.all {
			cells[id].whole = cells[id].whole.plus(u)
			e.near.add(id)
		}
	}
	if p.short() || !p.openLeft && !p.openRight {
		whole(words.lookup(p.text))
		copy(e.holds, e.near.keep(r.prose))
		return
	}
	root := p.text
	if p.openLeft && p.openRight {
		root = rootOf(p.text)
	}
	words.containing(root, func(token string, list postings) {
		fits := p.fits(token)
		switch {
		case token == p.text || fits && e.needle.unspaced:
			whole(list)
		case p.openLeft && p.openRight && isForm(token, root):
			for id, u := range list.all {
				cells[id].kin = cells[id].kin.plus(u)
				e.near.add(id)
			}
		case fits:
			for id, u := range list.all {
				cells[id].inner = cells[id].inner.plus(u)
				e.holds.add(id)
			}
			return
		}
		if fits {
			for id := range list.all {
				e.holds.add(id)
			}
		}
	})
	e.holds.keep(r.prose)
	e.near.keep(r.prose)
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
	copy(e.holds, r.prose)
	if len(pieces) == 0 {
		return
	}
	copy(e.near, r.prose)
	part := r.newEvidence(e.needle)
	for i, p := range pieces[:min(len(pieces), mostPieces)] {
		clear(part.cells)
		clear(part.holds)
		clear(part.near)
		r.probe(part, p)
		e.near.keep(part.near).keep(part.holds)
		for id := range e.holds.keep(part.holds).all {
			c := part.cells[id]
			c = cell{whole: c.whole, inner: c.whole.plus(c.kin).plus(c.inner)}
			if i > 0 {
				c = cell{whole: c.whole.meet(e.cells[id].whole), inner: c.inner.meet(e.cells[id].inner)}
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
	estimated := !strings.ContainsFunc(n.lower, func(r rune) bool { return infoOf(r, false).class == single })
	for id := range e.holds.all {
		if r.stopped() {
			return
		}
		note, guess := r.ix.notes[id], e.cells[id].whole
		text, u := note.text, usage(0)
		if note.reshaped {
			text = r.fold(text, false)
		}
		for at := indexOf(text, n.lower); at >= 0 && u < countMask; at = indexOf(text, n.lower) {
			text, u = text[at+len(n.lower):], u+1
			if estimated {
				u = guess.count()
				break
			}
		}
		if u > 0 {
			u |= guess & inHeading
		}
		holds := func(name string) bool { return strings.Contains(r.fold(name, false), n.lower) }
		if guess&inName != 0 && holds(note.title()) {
			u |= inName
		}
		if guess&inAlias != 0 && slices.ContainsFunc(note.aliases, holds) {
			u |= inAlias
		}
		if e.cells[id] = (cell{whole: u}); u == 0 {
			e.holds.remove(id)
		}
	}
	copy(e.near, e.holds)
	e.sure = true
}
