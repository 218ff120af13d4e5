package search

import (
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
)

// inPart finds the notes that have any telling word of a question.
func (r *run) inPart(words []word, within postings.Set) findings {
	found := findings{notes: r.None(), query: &node{op: opAny}, rank: ranking{weights: &questionWeights}}
	onlyFillers := !slices.ContainsFunc(words, word.telling)
	for _, w := range words {
		r.addWord(&found, w, w.telling() || onlyFillers && !w.minor)
	}
	found.notes.Keep(within)
	return found
}

func (w word) telling() bool { return !w.minor && !isFiller(w.needle) }

// addWord ranks by a word, and if it finds notes also adds those.
func (r *run) addWord(found *findings, w word, finds bool) {
	const tellingFragment = 5 // bytes; as in a compound word
	if found.rank.terms = r.appendWeighed(found.rank.terms, found.rank.weights, w); r.stopped() {
		return
	}
	if !w.minor {
		found.query.children = append(found.query.children, &node{op: opText, needle: w.needle})
	}
	if e := r.evidenceOf(w.needle); finds {
		found.notes.Join(e.near)
		if len(w.lower) >= tellingFragment {
			found.notes.Join(e.holds)
		}
	}
}

// bestFor is the one ranking of all that a question's words, their corrections and
// its meaning find, and of full, the notes that are known to match it.
func (r *run) bestFor(s Search, within, full postings.Set) findings {
	words := r.questionWords()
	found := r.inPart(words, within)
	if full.Count() == 0 {
		r.correct(&found, words, within)
	}
	found.notes.Join(full).Keep(within)
	if s.Meaning != nil {
		r.fuse(&found, s.Meaning, within)
	}
	if found.notes.Count() == 0 && s.Mode == Best {
		r.anyTrace(&found, words, within)
	}
	if found.topHits == nil {
		found.topHits = r.ordered(found, index.ByRelevance, reread)
	}
	found.Partial = len(found.topHits) > 0 && !full.Has(found.topHits[0].note.ID()) && r.lacksWord(found.topHits[0].note, words)
	return found
}

// anyTrace is the last resort: a small word, a character or a fragment, or for
// a query with no word at all, such as "->", its text.
func (r *run) anyTrace(found *findings, words []word, within postings.Set) {
	if len(words) == 0 {
		found.query = &node{op: opText, needle: newNeedle(strings.TrimSpace(r.text), false, false)}
		found.notes = r.filter(found.query, within.Clone())
		return
	}
	found.query.children = nil
	for _, e := range found.rank.terms {
		found.notes.Join(e.near).Join(e.holds).Keep(within)
		found.query.children = append(found.query.children, &node{op: opText, needle: e.needle})
	}
}

func (r *run) lacksWord(n index.Note, words []word) bool {
	return slices.ContainsFunc(words, func(w word) bool {
		return !w.minor && !r.stopped() && !r.evidenceOf(w.needle).holds.Has(n.ID())
	})
}

// addRelated adds to a first page the notes that it lacks, and that Best ranks
// above one of its own. If none of those has every word, all such notes count.
func (r *run) addRelated(results *Results, s Search, shown findings, within postings.Set) {
	const most, depth = 5, 20
	inFull := results.Total > 0 && !results.Partial
	if inFull && s.Meaning == nil && len(s.Query.words) == 1 {
		return // no note lacks a word of it and has another
	}
	full := r.None()
	if inFull {
		full = shown.notes
	}
	found := r.bestFor(s, within, full)
	if results.Total == 0 && !isQuestion(s.Query.words) && len(r.questionWords()) != 1 && found.Corrected == "" && s.Meaning == nil {
		return // a part of a code is no hint of it
	}
	results.Corrected, results.Unembedded = found.Corrected, found.Unembedded
	others := found.notes.Clone().Drop(shown.notes)
	if others.Count() == 0 {
		return
	}
	// Only the first of the shown notes are worth outranking.
	left := min(results.Total, len(results.Hits), depth)
	var related []ranked
	for _, hit := range r.ordered(found, index.ByRelevance, depth+most) {
		if others.Has(hit.note.ID()) {
			related = append(related, hit)
		} else {
			left--
		}
		if len(related) == most || left == 0 && inFull {
			break
		}
	}
	results.Related = r.hits(related, found)
}
