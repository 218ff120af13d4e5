// Package search answers queries in Obsidian's search language, and plain questions.
//
// ParseQuery makes a tree of nodes. The matcher defines what a tree means, by
// reading one note's text. Everything else spares it work: evidence is what the
// postings say of a word in every note at once, and filter uses it to decide most
// notes unread. The same evidence ranks the notes. Only the notes on the page are
// then read, for their best lines (snippets) or their best sections (passages).
//
// It sees the index through one index.View, so that counts and ranking are those
// of a vault without the files that the caller may not see.
package search

import (
	"context"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
)

// Search is a query and where to run it.
type Search struct {
	Query    *Query
	Folder   string
	Excluded []string    // the vault's userIgnoreFilters
	Order    index.Order // "" is ByRelevance
	Page     index.Page
}

// Results is one page of a search.
type Results struct {
	Hits    []Hit
	Total   int
	Partial bool // no file answers in full, and these match some of the words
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
	found := r.search(s, false)
	results := Results{Total: found.notes.Count(), Partial: found.partial}
	top := r.ordered(found, s.Order, s.Page.End(results.Total))
	for _, hit := range index.PageOf(top, s.Page) {
		if hit.lines == nil {
			hit.lines = r.markedLines(hit.note, found.query, found.rank)
		}
		results.Hits = append(results.Hits, Hit{hit.note.Path(), snippets(hit.note, hit.lines)})
	}
	if r.stopped() {
		return Results{}, r.err
	}
	return results, nil
}

// findings are the notes that match, and what ranks them and marks their lines.
type findings struct {
	notes   postings.Set
	query   *node
	rank    ranking
	partial bool
}

// search matches a plain question in part if nothing answers it in full, or if broad is set.
func (r *run) search(s Search, broad bool) findings {
	q := s.Query
	within := r.In(index.Area{Folder: s.Folder})
	if !q.root.namesFiles() {
		within.Keep(r.Searched())
	}
	r.err = r.DropExcluded(within, s.Excluded)
	full := r.filter(q.root, within.Clone())
	matched := full.Count() > 0
	if isQuestion(q.words) && !q.words[0].keepCase && (!matched || broad || isSentence(q.words)) {
		found := r.inPart(questionWords(q.words), within)
		// A long note holds "how", "do" and "I" whatever it is about, so a sentence
		// is answered in full only if the best note is one that has it all.
		best := r.best(found.notes.Join(full), found.rank, index.ByRelevance, 1)
		found.partial = len(best) > 0 && !full.Has(best[0].note.ID())
		if found.partial || broad {
			return found
		}
	}
	weights := &keywordWeights
	if len(q.words) > 3 || len(q.words) == 3 && slices.ContainsFunc(q.words, isFiller) {
		weights = &questionWeights
	}
	return findings{notes: full, query: q.root, rank: r.weigh(q.root.sought(nil), weights)}
}

// inPart finds the notes that have any telling word of a question.
func (r *run) inPart(words []*needle, within postings.Set) findings {
	const tellingFragment = 5 // bytes; as in a compound word
	found := findings{notes: r.None(), query: &node{op: opAny}, rank: r.weigh(words, &questionWeights)}
	onlyFillers := countFillers(words) == len(words)
	for _, e := range found.rank.terms {
		found.query.children = append(found.query.children, &node{op: opText, needle: e.needle})
		if onlyFillers || !isFiller(e.needle) {
			found.notes.Join(e.near)
			if len(e.needle.lower) >= tellingFragment {
				found.notes.Join(e.holds)
			}
		}
	}
	found.notes.Keep(within)
	return found
}

func (r *run) ordered(found findings, order index.Order, count int) []ranked {
	switch {
	case order == index.ByModified || order == index.ByPath:
		return r.best(found.notes, ranking{}, order, count)
	case len(found.rank.terms) < 2:
		return r.best(found.notes, found.rank, index.ByRelevance, count)
	}
	top := r.best(found.notes, found.rank, index.ByRelevance, max(count, reread))
	r.rewardCloseness(top, found.query, found.rank)
	return top
}
