package index

import (
	"iter"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// What search reads of a view. Notes have numbers below IDs. A token may be visited
// more than once, with the postings of different notes. Postings include notes that
// are hidden or gone, so what they give must be cut down to a set of the view. Neither
// tokens nor postings may leave Read.

// IDs is the number of note numbers in use.
func (v *View) IDs() int { return len(v.ix.notes) }

// Note gives the note with a number from one of the view's sets.
func (v *View) Note(id postings.ID) Note { return Note{v.ix.notes[id], id} }

// Lookup gives the note at exactly this path.
func (v *View) Lookup(path string) (Note, bool) {
	if v.note(path) == nil {
		return Note{}, false
	}
	return v.Note(v.ix.files[path].id), true
}

// InOrder visits the numbers of an area's files, in order of path.
func (v *View) InOrder(area Area) iter.Seq[postings.ID] {
	return func(yield func(postings.ID) bool) {
		for _, e := range v.entriesIn(area) {
			if !yield(e.id) {
				return
			}
		}
	}
}

// Searched is the set of notes whose names and text are searched. The caller must not change it.
func (v *View) Searched() postings.Set { return v.prose }

// Lengths gives the numbers of tokens in a note.
func (v *View) Lengths(id postings.ID) terms.Lengths { return v.ix.sizes[id].Lengths }

// MeanWords is the mean length of the searched notes, and never 0.
func (v *View) MeanWords() float64 { return v.meanWords }

// Postings visits the postings of a token.
func (v *View) Postings(token string, visit func(postings.List)) {
	if list := v.ix.words.Lookup(token); list != nil {
		visit(list)
	}
}

// TermsContaining visits the tokens that hold a fragment.
func (v *View) TermsContaining(fragment string, visit func(token string, list postings.List)) {
	v.ix.words.Containing(fragment, visit)
}

// TermsWithPrefix visits the tokens that begin with a prefix.
func (v *View) TermsWithPrefix(prefix string, visit func(token string, list postings.List)) {
	v.ix.words.Containing(prefix, func(token string, list postings.List) {
		if strings.HasPrefix(token, prefix) {
			visit(token, list)
		}
	})
}

// Serial differs between two views of one index unless they hold the same.
func (v *View) Serial() uint64 { return v.ix.version }
