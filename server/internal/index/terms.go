package index

import (
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// What search reads of a view. A token may be visited once for each segment, with
// the postings of different notes. Postings include notes that are hidden or gone,
// so what they give must be cut down to a set of the view. Neither tokens nor
// postings may leave Read.

// Searched is the set of notes whose names and text are searched. The caller must not change it.
func (v *View) Searched() postings.Set { return v.searched }

// Lengths gives the numbers of tokens in a note.
func (v *View) Lengths(id postings.ID) terms.Lengths {
	n := v.Note(id)
	return n.segment.lengths[n.place]
}

// MeanWords is the mean length of the searched notes, and never 0.
func (v *View) MeanWords() float64 { return v.meanWords }

// Postings visits the postings of a token.
func (v *View) Postings(token string, visit func(postings.List)) { v.lookup(wordTable, token, visit) }

// TermsContaining visits the tokens that hold a fragment.
func (v *View) TermsContaining(fragment string, visit func(token string, list postings.List)) {
	if g := v.glance; g != nil {
		g.need(g.sieve.Covers(fragment))
	}
	for i, p := range v.parts {
		p.tables[wordTable].Containing(fragment, func(token string, list postings.List) { visit(token, list.From(v.firsts[i])) })
	}
}

// TermsWithPrefix visits the tokens that begin with a prefix.
func (v *View) TermsWithPrefix(prefix string, visit func(token string, list postings.List)) {
	v.withPrefix(wordTable, prefix, visit)
}

func (v *View) lookup(table int, key string, visit func(postings.List)) {
	if g := v.glance; g != nil {
		g.need(table == wordTable && (g.sieve.Covers(key) || g.sieve.IsCompanion(key)))
	}
	for i, p := range v.parts {
		if list, found := p.tables[table].Lookup(key); found {
			visit(list.From(v.firsts[i]))
		}
	}
}

func (v *View) withPrefix(table int, prefix string, visit func(key string, list postings.List)) {
	if g := v.glance; g != nil {
		g.need(table == wordTable && g.sieve.Covers(prefix))
	}
	for i, p := range v.parts {
		p.tables[table].WithPrefix(prefix, func(key string, list postings.List) { visit(key, list.From(v.firsts[i])) })
	}
}
