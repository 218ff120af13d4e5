package search

import (
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/language"
)

// formsOf stems a word by its script or, if that is Latin, by the query's language.
func (r *run) formsOf(word string) language.Forms {
	if known := language.OfScript(word); known != nil {
		return known.Forms(word)
	}
	if r.latin == nil {
		r.latin = r.latinLanguage()
	}
	return r.latin.Forms(word)
}

// latinLanguage returns the language of the notes that hold the query's words. A
// query is too short to tell by itself, and a vault may be in several.
func (r *run) latinLanguage() *language.Language {
	const mostWords = 8
	var samples []postings.Set
	for _, w := range r.questionWords() {
		if len(samples) < mostWords && language.OfScript(w.lower) == nil {
			if notes := r.holding(w.lower); notes.Count() > 0 {
				samples = append(samples, notes)
			}
		}
	}
	if samples == nil {
		r.NeedsCompanionsEverywhere()
		samples = append(samples, r.Searched())
	}
	// Each word has one vote, which its notes share. Under a third of the votes proves nothing.
	chosen, most := language.Unknown, float64(len(samples))/3
	for _, candidate := range language.Latin {
		marked, votes := r.writtenIn(candidate), 0.0
		if marked == nil {
			continue
		}
		for _, notes := range samples {
			votes += float64(notes.Clone().Keep(marked).Count()) / float64(notes.Count())
		}
		if votes > most {
			chosen, most = candidate, votes
		}
		if most > float64(len(samples))*0.9 {
			break // no other can do much better
		}
	}
	return chosen
}

// writtenIn gives the notes that hold both of a language's markers, or nil. These are
// the longest lists of the index, so a view reads them once.
func (r *run) writtenIn(candidate *language.Language) postings.Set {
	return r.Remember(candidate, func() postings.Set {
		if first := r.holding(candidate.Markers[0]); first != nil {
			if second := r.holding(candidate.Markers[1]); second != nil {
				return first.Keep(second)
			}
		}
		return nil
	})
}
