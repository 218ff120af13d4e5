package index

import (
	"context"
	"slices"
)

// Search is a query and where to run it.
type Search struct {
	Query    *Query
	Folder   string
	Excluded []string // the vault's userIgnoreFilters
	Order    Order    // "" is ByRelevance
	Page     Page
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

// Search fails only if ctx ends or a regular expression backtracks too much.
func (v *View) Search(ctx context.Context, s Search) (Results, error) {
	r := v.newRun(ctx)
	defer r.release()
	found := r.search(s, false)
	results := Results{Total: found.notes.count(), Partial: found.partial}
	top := r.ordered(found, s.Order, s.Page.end(results.Total))
	for _, hit := range pageOf(top, s.Page) {
		if hit.lines == nil {
			hit.lines = r.markedLines(hit.note, found.query, found.rank)
		}
		results.Hits = append(results.Hits, Hit{hit.note.Path, snippets(hit.note, hit.lines)})
	}
	if r.stopped() {
		return Results{}, r.err
	}
	return results, nil
}

// findings are the notes that match, and what ranks them and marks their lines.
type findings struct {
	notes   noteSet
	query   *node
	rank    ranking
	partial bool
}

// search matches a plain question in part if nothing answers it in full, or if broad is set.
func (r *run) search(s Search, broad bool) findings {
	q := s.Query
	within := r.notesIn(Area{Folder: s.Folder})
	if !q.root.namesFiles() {
		within.keep(r.prose)
	}
	r.err = r.dropExcluded(within, s.Excluded)
	full := r.filter(q.root, within.clone())
	matched := full.count() > 0
	if isQuestion(q.words) && !q.words[0].keepCase && (!matched || broad || isSentence(q.words)) {
		found := r.inPart(questionWords(q.words), within)
		// A long note holds "how", "do" and "I" whatever it is about, so a sentence
		// is answered in full only if the best note is one that has it all.
		best := r.best(found.notes.join(full), found.rank, ByRelevance, 1)
		found.partial = len(best) > 0 && !full.has(r.ix.files[best[0].note.Path].id)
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
func (r *run) inPart(words []*needle, within noteSet) findings {
	const tellingFragment = 5 // bytes; as in a compound word
	found := findings{notes: r.none(), query: &node{op: opAny}, rank: r.weigh(words, &questionWeights)}
	onlyFillers := countFillers(words) == len(words)
	for _, e := range found.rank.terms {
		found.query.children = append(found.query.children, &node{op: opText, needle: e.needle})
		if onlyFillers || !isFiller(e.needle) {
			found.notes.join(e.near)
			if len(e.needle.lower) >= tellingFragment {
				found.notes.join(e.holds)
			}
		}
	}
	found.notes.keep(within)
	return found
}

func (r *run) ordered(found findings, order Order, count int) []ranked {
	switch {
	case order == ByModified || order == ByPath:
		return r.best(found.notes, ranking{}, order, count)
	case len(found.rank.terms) < 2:
		return r.best(found.notes, found.rank, ByRelevance, count)
	}
	top := r.best(found.notes, found.rank, ByRelevance, max(count, reread))
	r.rewardCloseness(top, found.query, found.rank)
	return top
}
