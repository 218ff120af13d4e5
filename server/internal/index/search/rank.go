package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/top"
)

// weights say what each use of a term is worth, before its rarity.
type weights struct {
	body, frequency float32 // for being in the text at all, and at most for being there often
	heading, alias  float32
	name, ownName   float32 // the second is shared among the name's words
	kin, inner      float32 // factors for another form of the word, and for a fragment
	together        float32 // for sharing a line with other terms
}

var (
	// For keywords the tiers do not overlap: name, alias, heading, body, fragment.
	keywordWeights = weights{body: 0.4, frequency: 0.6, heading: 0.7, alias: 1.6, name: 2.7, ownName: 1, kin: 0.35, inner: 0.1, together: 0.25}
	// For a question, covering many of its words counts for more than where one stands. Merely
	// holding a word earns nothing, since a long note holds most words.
	questionWeights = weights{frequency: 0.9, heading: 0.25, alias: 0.45, name: 0.5, ownName: 0.6, kin: 0.85, inner: 0.2, together: 0.3}
)

// ranking scores notes by a query's terms.
type ranking struct {
	*weights
	terms []*evidence
}

// weigh looks up the terms of a query in Obsidian's language, each of which counts once.
func (r *run) weigh(needles []*needle, w *weights) ranking {
	rank := ranking{weights: w}
	for _, n := range needles {
		rank.terms = r.appendWeighed(rank.terms, w, word{n, 1, false})
	}
	return rank
}

// appendWeighed gives a word the weight of its rarity, as BM25 does.
func (r *run) appendWeighed(weighed []*evidence, w *weights, asked word) []*evidence {
	const fillerFactor = 0.1
	if r.stopped() {
		return weighed
	}
	e := r.evidenceOf(asked.needle)
	e.weight = asked.stress * r.rarity(e.near.Count())
	e.fragmentWeight = asked.stress * r.rarity(e.holds.Clone().Join(e.near).Count())
	if w == &questionWeights && isFiller(asked.needle) {
		e.weight, e.fragmentWeight = e.weight*fillerFactor, 0
	}
	return append(weighed, e)
}

func (r *run) rarity(holders int) float32 {
	return float32(math.Log(1 + (float64(r.notes-holders)+0.5)/(float64(holders)+0.5)))
}

func (rank ranking) score(id postings.ID, size terms.Lengths, meanWords float32) (score float32) {
	damping := 1.2 * (0.25 + 0.75*float32(size.Words)/meanWords)
	for _, e := range rank.terms {
		c := e.cells[id]
		if c == (cell{}) {
			continue
		}
		best := e.weight * rank.worth(c.whole, size, damping)
		if c.kin != 0 {
			best = max(best, e.weight*rank.kin*rank.worth(c.whole.Plus(c.kin), size, damping))
		}
		if c.inner != 0 {
			best = max(best, e.fragmentWeight*rank.inner*rank.worth(c.inner, size, damping))
		}
		score += best
	}
	return score
}

func (w *weights) worth(u terms.Usage, size terms.Lengths, damping float32) (worth float32) {
	if count := float32(u.Count()); count > 0 {
		worth = w.body + w.frequency*count/(count+damping)
	}
	if u&terms.InHeading != 0 {
		worth += w.heading
	}
	if u&terms.InName != 0 {
		worth += w.name + w.ownName/float32(size.NameWords)
	} else if u&terms.InAlias != 0 {
		worth += w.alias
	}
	return worth
}

type ranked struct {
	note  index.Note
	score float32
	lines []markedLine // nil until asked for
	near  *int         // the offset of the passage whose meaning put the note here
}

// inOrder compares hits. Those not ranked by relevance have no score.
func inOrder(order index.Order) func(a, b ranked) int {
	return func(a, b ranked) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return order.Compare(a.note, b.note)
	}
}

// best sorts the first count notes of a set, without sorting the rest.
func (r *run) best(set postings.Set, rank ranking, order index.Order, count int) []ranked {
	best, meanWords := top.New(count, inOrder(order)), float32(r.MeanWords())
	for id := range set.All {
		best.Offer(ranked{note: r.Note(id), score: rank.score(id, r.Lengths(id), meanWords)})
	}
	return best.Sorted()
}

// reread is how many of the best notes are read to see if their terms stand
// together. It is fixed, so that the order does not depend on the page.
const reread = 16

func (r *run) rewardCloseness(best []ranked, q *node, rank ranking) {
	best = best[:min(reread, len(best))]
	for i := range best {
		hit := &best[i]
		hit.lines = r.markedLines(hit.note, q, rank)
		var closest float32
		for _, line := range hit.lines {
			if line.terms > 1 {
				closest = max(closest, line.weight)
			}
		}
		hit.score += rank.together * closest
	}
	slices.SortFunc(best, inOrder(index.ByRelevance))
}
