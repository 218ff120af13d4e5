package index

import (
	"context"
	"slices"
)

// run is one search of a view.
type run struct {
	*View
	matcher
	evidence  map[needle]*evidence
	borrowed  []*[]cell
	everyLine bool // more lines are wanted than a snippet shows
}

func (v *View) newRun(ctx context.Context) *run {
	return &run{View: v, matcher: matcher{ctx: ctx}, evidence: map[needle]*evidence{}}
}

func (r *run) release() {
	for _, cells := range r.borrowed {
		cellPool.Put(cells)
	}
}

// filter narrows set, in place, to the notes that match.
func (r *run) filter(q *node, set noteSet) noteSet {
	if r.stopped() || set.count() == 0 {
		return set
	}
	switch {
	case q.op == opAll:
		children := slices.Clone(q.children)
		slices.SortStableFunc(children, func(a, b *node) int { return a.effort() - b.effort() })
		for _, child := range children {
			r.filter(child, set)
		}
		return set
	case q.op == opAny:
		rest := set.clone()
		for _, child := range q.children {
			rest.drop(r.filter(child, rest.clone()))
		}
		return set.drop(rest)
	case q.op == opNot:
		return set.drop(r.filter(q.children[0], set.clone()))
	case q.op == opTag && q.pattern == nil && q.text != "":
		return set.keep(r.tagged(q.text))
	case q.op == opText && !q.needle.keepCase:
		e := r.evidenceOf(q.needle)
		if e.sure {
			return set.keep(e.holds)
		}
		const worthReading = 400 // fewer notes than this cost less than the whole vocabulary
		if e.short && set.count() > worthReading {
			return set.keep(r.holdingFragment(q.needle.lower))
		}
	}
	for id := range r.narrow(q, set).all {
		if r.stopped() || !r.matches(q, wholeNote(r.ix.notes[id])) {
			set.remove(id)
		}
	}
	return set
}

func (r *run) holdingFragment(fragment string) noteSet {
	set := r.none()
	r.ix.words.containing(fragment, func(_ string, list postings) {
		for id := range list.all {
			set.add(id)
		}
	})
	return set
}

// narrow removes from set, without reading them, notes that cannot match.
func (r *run) narrow(q *node, set noteSet) noteSet {
	switch {
	case r.stopped():
	case q.op == opAll, q.op == opContent, q.isUnit():
		for _, child := range q.children {
			r.narrow(child, set)
		}
	case q.op == opAny:
		possible := r.none()
		for _, child := range q.children {
			possible.join(r.narrow(child, set.clone()))
		}
		set.keep(possible)
	case q.op == opText:
		if e := r.evidenceOf(q.needle); !e.short {
			set.keep(e.holds)
		}
	case q.op == opRegex && q.pattern.required != nil:
		r.narrow(q.pattern.required, set)
	case q.op == opTag && q.pattern == nil && q.text != "":
		set.keep(r.tagged(q.text))
	}
	return set
}

// effort orders the terms of a conjunction, so that costly ones see few notes.
func (n *node) effort() int {
	effort := 0
	switch {
	case n.op == opText && (len(n.needle.lower) < shortestFragment || n.needle.keepCase || len(piecesOf(n.needle)) != 1):
		effort = 2
	case n.op == opFile, n.op == opNoteFile, n.op == opPath, n.op == opProperty:
		return 1
	case n.op == opRegex, n.op == opContent, n.isUnit():
		effort = 3
	}
	for _, child := range n.children {
		effort = max(effort, child.effort())
	}
	return effort
}
