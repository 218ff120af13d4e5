package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/top"
)

// Meaning compares a note with the query. It gives the similarity of the note's
// nearest passage and that passage's offset, and is not ok for a note that it does not know.
type Meaning func(index.Note) (similarity float32, offset int, ok bool)

// fuse merges the ranking by words with one by meaning. Their scores have no
// common scale, so each note gets the reciprocals of its two ranks.
func (r *run) fuse(found *findings, meaning Meaning, within postings.Set) {
	const depth, damping = 100, 60
	topHits := r.ordered(*found, index.ByRelevance, depth)
	for i := range topHits {
		topHits[i].score = 1 / float32(damping+i+1)
	}
	var nearest []ranked
	nearest, found.Unembedded = r.nearest(meaning, within)
	for i, near := range nearest {
		at := slices.IndexFunc(topHits, func(hit ranked) bool { return hit.note == near.note })
		if at < 0 {
			at, topHits = len(topHits), append(topHits, ranked{note: near.note})
			found.notes.Add(near.note.ID())
		}
		topHits[at].score += 1 / float32(damping+i+1)
		topHits[at].near = near.near
	}
	// Of two that tie, the one with the words comes first.
	slices.SortStableFunc(topHits, func(a, b ranked) int { return cmp.Compare(b.score, a.score) })
	found.topHits = topHits
}

// nearest returns the notes that stand out by their meaning. Every note is somewhat
// like a question, and how much depends on the model, so the bar is set by the notes themselves.
func (r *run) nearest(meaning Meaning, within postings.Set) (hits []ranked, unknown int) {
	const (
		most = 20
		unit = 1 << 20 // a sum of integers does not depend on the order of the notes
	)
	best := top.New(most, inOrder(index.ByRelevance))
	var sum, count int64
	for id := range within.All {
		if r.stopped() {
			break
		}
		note := r.Note(id)
		similarity, _, ok := meaning(note)
		if !ok {
			unknown++
		} else if sum, count = sum+int64(similarity*unit), count+1; similarity > 0 {
			best.Offer(ranked{note: note, score: similarity})
		}
	}
	for _, hit := range best.Sorted() {
		if len(hits) > 0 && hit.score < (hits[0].score+float32(sum/count)/unit)/2 {
			break
		}
		_, offset, _ := meaning(hit.note)
		hit.near = &offset
		hits = append(hits, hit)
	}
	return hits, unknown
}

// linesOf lists in order the lines that show why a note was found: those that the
// query points to, and as heavy as any of them, the start of a passage that means the same.
func (r *run) linesOf(hit ranked, found findings) []markedLine {
	lines, text := hit.lines, hit.note.PeekText()
	if lines == nil {
		lines = r.markedLines(hit.note, found.query, found.rank)
	}
	if hit.near == nil || *hit.near >= len(text) {
		return lines
	}
	start := markedLine{mark: mark{line: strings.LastIndexByte(text[:*hit.near], '\n') + 1, at: *hit.near, weight: 0.1}}
	for _, line := range lines {
		start.weight = max(start.weight, line.weight)
	}
	at, marked := slices.BinarySearchFunc(lines, start.line, func(l markedLine, line int) int { return l.line - line })
	if marked {
		return lines
	}
	return slices.Insert(lines, at, start)
}
