// Package search answers queries in Obsidian's search language, and plain questions.
//
// ParseQuery makes a tree of nodes. The matcher defines what a tree means, by
// reading one note's text. Everything else spares it work: evidence is what the
// postings say of a word in every note at once, and filter uses it to decide most
// notes unread. The same evidence ranks the notes. Only the notes on the page are
// then read, for their best lines (snippets) or their best sections (passages).
//
// Prose has no tree. Its words are ranked by BM25 over the notes that hold any of
// them, with their other forms, with corrections for those that no note holds,
// and fused with a ranking by meaning where the caller has one.
//
// It sees the index through one index.View, so that counts, ranking and
// corrections are those of a vault without the files that the caller may not see.
package search

import (
	"context"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
)

// Mode says whether notes that lack a word are found.
type Mode string

// The modes.
const (
	// Auto gives the full matches if there are any, and beside them the best of the others.
	Auto Mode = "auto"
	// Best ranks all notes together by a query's words, and knows no syntax.
	Best Mode = "best"
	// Exact gives only full matches.
	Exact Mode = "exact"
)

// Search is a query and where to run it.
type Search struct {
	Query    *Query
	Mode     Mode // "" is Auto
	Meaning  Meaning
	Folder   string
	Excluded []string    // the vault's userIgnoreFilters
	Order    index.Order // "" is ByRelevance
	Page     index.Page
}

// WantsRelated reports whether the search is one whose Results may have Related.
func (s Search) WantsRelated() bool {
	return s.Mode != Best && s.Mode != Exact && s.Page.Offset == 0 && s.Query.IsPlain()
}

// Results is one page of a search.
type Results struct {
	Hits  []Hit
	Total int
	// Related are notes outside Total that Best would put among the hits.
	Related []Hit
	Remarks
}

// Remarks say how far an answer is from the whole truth.
type Remarks struct {
	Partial    bool   // no file answers in full, and these match some of the words
	Corrected  string // the query with its misspelt words replaced, if it has any
	Unembedded int    // how many of the notes Meaning did not know
	PDFGaps
}

// Hit is a file that was found. It has no matches if only its name or path was.
type Hit struct {
	Path    string
	Matches []Match
}

// Run fails only if ctx ends or a regular expression backtracks too much.
func Run(ctx context.Context, v *index.View, s Search) (Results, error) {
	r := newRun(ctx, v)
	defer r.release()
	within := r.prepare(s)
	covered := within.Clone()
	found := r.search(s, within)
	results := Results{Total: found.notes.Count(), Remarks: r.remarks(found, covered)}
	results.Hits = r.hits(index.PageOf(r.ordered(found, s.Order, s.Page.End(results.Total)), s.Page), found)
	if s.WantsRelated() {
		r.addRelated(&results, s, found, within)
	}
	if r.stopped() {
		return Results{}, r.err
	}
	return results, nil
}

// findings are the notes that match, and what ranks them and marks their lines.
type findings struct {
	notes postings.Set
	query *node
	rank  ranking
	// topHits, if set, is the start of their order by relevance.
	topHits []ranked
	Remarks
}

// prepare returns the files that a search may find.
func (r *run) prepare(s Search) postings.Set {
	r.text = s.Query.text
	within := r.In(index.Area{Folder: s.Folder})
	r.err = r.DropExcluded(within, s.Excluded)
	return within
}

// search matches a plain question in part if nothing answers it in full.
func (r *run) search(s Search, within postings.Set) findings {
	q := s.Query
	if s.Mode == Best || !q.root.namesFiles() {
		within.Keep(r.Searched())
	}
	if s.Mode == Best {
		return r.bestFor(s, within, r.None())
	}
	full := r.filter(q.root, within.Clone())
	if s.Mode != Exact && q.IsPlain() && isQuestion(q.words) && (full.Count() == 0 || isSentence(q.words)) {
		found := r.inPart(r.questionWords(), within)
		// A long note holds "how", "do" and "I" whatever it is about, so a sentence
		// is answered in full only if the best note is one that has it all.
		best := r.best(found.notes.Join(full), found.rank, index.ByRelevance, 1)
		if found.Partial = len(best) > 0 && !full.Has(best[0].note.ID()); found.Partial {
			return found
		}
	}
	return r.inFull(q, full)
}

func (r *run) inFull(q *Query, full postings.Set) findings {
	weights := &keywordWeights
	if len(q.words) > 3 || len(q.words) == 3 && slices.ContainsFunc(q.words, isFiller) {
		weights = &questionWeights
	}
	return findings{notes: full, query: q.root, rank: r.weigh(q.root.sought(nil), weights)}
}

// ordered sorts at least the first count of the notes found.
func (r *run) ordered(found findings, order index.Order, count int) []ranked {
	switch {
	case order == index.ByModified || order == index.ByPath:
		return r.best(found.notes, ranking{}, order, count)
	case found.topHits != nil && count <= len(found.topHits):
		return found.topHits
	case found.topHits != nil:
		rest := found.notes.Clone()
		for _, hit := range found.topHits {
			rest.Remove(hit.note.ID())
		}
		return slices.Concat(found.topHits, r.best(rest, found.rank, index.ByRelevance, count-len(found.topHits)))
	case len(found.rank.terms) < 2:
		return r.best(found.notes, found.rank, index.ByRelevance, count)
	}
	top := r.best(found.notes, found.rank, index.ByRelevance, max(count, reread))
	r.rewardCloseness(top, found.query, found.rank)
	return top
}

func (r *run) hits(top []ranked, found findings) (hits []Hit) {
	for _, hit := range top {
		hits = append(hits, Hit{hit.note.Path(), snippets(hit.note, r.linesOf(hit, found))})
	}
	return hits
}
