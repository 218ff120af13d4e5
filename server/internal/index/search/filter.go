package search

import (
	"context"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/language"
)

// run is one search of a view.
type run struct {
	*index.View
	matcher
	notes     int // that are searched
	evidence  map[needle]*evidence
	borrowed  []*[]cell
	text      string // of the query
	words     []word // of that text, once asked for
	latin     *language.Language
	everyLine bool // more lines are wanted than a snippet shows
}

func newRun(ctx context.Context, v *index.View) *run {
	return &run{View: v, matcher: matcher{ctx: ctx}, notes: v.Searched().Count(), evidence: map[needle]*evidence{}}
}

func (r *run) release() {
	for _, cells := range r.borrowed {
		cellPool.Put(cells)
	}
}

// filter narrows set, in place, to the notes that match.
func (r *run) filter(q *node, set postings.Set) postings.Set {
	if r.stopped() || set.Count() == 0 {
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
		rest := set.Clone()
		for _, child := range q.children {
			rest.Drop(r.filter(child, rest.Clone()))
		}
		return set.Drop(rest)
	case q.op == opNot:
		return set.Drop(r.filter(q.children[0], set.Clone()))
	case q.op == opTag && q.pattern == nil && q.text != "":
		return set.Keep(r.WithTag(q.text))
	case q.op == opText && !q.needle.keepCase:
		e := r.evidenceOf(q.needle)
		if e.sure {
			return set.Keep(e.holds)
		}
		const worthReading = 400 // fewer notes than this cost less than the whole vocabulary
		if e.short && set.Count() > worthReading {
			return set.Keep(r.holdingFragment(q.needle.lower))
		}
	}
	for id := range r.narrow(q, set).All {
		if r.stopped() || !r.matches(q, wholeNote(r.Note(id))) {
			set.Remove(id)
		}
	}
	return set
}

func (r *run) holdingFragment(fragment string) postings.Set {
	set := r.None()
	r.TermsContaining(fragment, func(_ string, list postings.List) {
		for id := range list.All {
			set.Add(id)
		}
	})
	return set
}

// narrow removes from set, without reading them, notes that cannot match.
func (r *run) narrow(q *node, set postings.Set) postings.Set {
	switch {
	case r.stopped():
	case q.op == opAll, q.op == opContent, q.isUnit():
		for _, child := range q.children {
			r.narrow(child, set)
		}
	case q.op == opAny:
		possible := r.None()
		for _, child := range q.children {
			possible.Join(r.narrow(child, set.Clone()))
		}
		set.Keep(possible)
	case q.op == opText:
		if e := r.evidenceOf(q.needle); !e.short {
			set.Keep(e.holds)
		}
	case q.op == opRegex && q.pattern.required != nil:
		r.narrow(q.pattern.required, set)
	case q.op == opTag && q.pattern == nil && q.text != "":
		set.Keep(r.WithTag(q.text))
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
