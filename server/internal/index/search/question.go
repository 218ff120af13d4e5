package search

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/language"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// ParseProse reads a query for Best, in which nothing is syntax.
func ParseProse(text string) (*Query, error) {
	text = strings.ToValidUTF8(strings.TrimPrefix(text, "\ufeff"), "\ufffd")
	if strings.TrimSpace(text) == "" {
		return nil, errEmpty
	}
	return &Query{text: text}, nil
}

// ParseQuestion reads a query for BestPassages. A sentence that is not valid
// syntax, and that names no operator, is prose.
func ParseQuestion(text string) (*Query, error) {
	const leastWords = 4
	q, err := ParseQuery(text, false)
	if err == nil {
		return q, nil
	}
	operator := regexp.MustCompile(`(?i)(^|[\s(-])(file|path|content|tag|line|block|section|task(-todo|-done)?|(match|ignore)-case):\S`)
	if len(wordsOf(text)) < leastWords || operator.MatchString(text) {
		return nil, err
	}
	return ParseProse(text)
}

// IsPlain reports whether a query is only words, in any case, so that notes may match it in part.
func (q *Query) IsPlain() bool { return q.root == nil || len(q.words) > 0 && !q.words[0].keepCase }

// Text returns the query as it was given.
func (q *Query) Text() string { return q.text }

// quotesInPassing reports whether a query is a sentence, in which some words happen to be quoted.
func (q *Query) quotesInPassing() bool {
	bare := 0
	for _, child := range q.root.children {
		if child.op != opText || child.needle.keepCase {
			return false
		} else if !child.needle.whole {
			bare++
		}
	}
	return q.root.op == opAll && bare >= 3
}

// word is what a question is matched by in part.
type word struct {
	*needle
	stress float32 // more if the question repeats it
	minor  bool    // it helps to rank a note, but does not find one
}

// wordsOf splits a question into words without their punctuation. Of a script
// without spaces it takes each pair of neighbours, and as minor words the Han
// characters alone, since each has a meaning.
func wordsOf(question string) (words []word) {
	const (
		mostWords   = 1 << 14 // more than any question has; it bounds the work on a pasted book
		minorStress = 0.4
		saturation  = 8 // BM25's k3: repeating a word helps less each time
	)
	text, places := terms.Fold(question, false), map[string]int{}
	add := func(part string, unspaced, minor bool) {
		at, known := places[part]
		if !known && len(words) == mostWords {
			return
		} else if !known {
			at, places[part] = len(words), len(words)
			words = append(words, word{needle: &needle{text: part, lower: part, unspaced: unspaced}, minor: true})
		}
		words[at].stress++
		words[at].minor = words[at].minor && minor
	}
	terms.Tokens(text, func(start, end int, c terms.Class) {
		if c == terms.Letter {
			add(text[start:end], false, false)
			return
		}
		_, width := terms.ClassAt(text, start)
		next, nextWidth := terms.ClassAt(text, start+width)
		if next >= terms.Single {
			add(text[start:start+width+nextWidth], true, false)
		}
		if alone := next < terms.Single && terms.ClassBefore(text, start) < terms.Single; alone || c == terms.Single {
			add(text[start:start+width], true, !alone)
		}
	})
	for i := range words {
		w := &words[i]
		if w.stress *= (saturation + 1) / (saturation + w.stress); w.minor {
			w.stress *= minorStress
		}
	}
	return words
}

// questionWords returns the query's words. Of a long text it keeps those that tell most.
func (r *run) questionWords() []word {
	if r.words != nil {
		return r.words
	}
	if r.words = wordsOf(r.text); len(r.words) <= maxQueryTerms {
		return r.words
	}
	counts, worth := map[string]int{}, map[*needle]float32{}
	for _, w := range r.words {
		fewest := r.notes
		for _, p := range piecesOf(w.needle) {
			if _, counted := counts[p.text]; !counted && !r.stopped() {
				counts[p.text] = r.holding(p.text).Count()
			}
			fewest = min(fewest, counts[p.text])
		}
		if fewest > 0 && !isFiller(w.needle) {
			worth[w.needle] = w.stress * r.rarity(fewest)
		}
	}
	slices.SortStableFunc(r.words, func(a, b word) int { return cmp.Compare(worth[b.needle], worth[a.needle]) })
	r.words = r.words[:maxQueryTerms]
	return r.words
}

// holding returns the searched notes that hold exactly this token, or nil if no note of the index does.
func (r *run) holding(token string) (set postings.Set) {
	r.Postings(token, func(list postings.List) { set = r.withNotes(set, list) })
	return set
}

// withNotes adds the searched notes of a list to a set, which may be nil.
func (r *run) withNotes(set postings.Set, list postings.List) postings.Set {
	if set == nil {
		set = r.None()
	}
	for id := range list.All {
		set.Add(id)
	}
	return set.Keep(r.Searched())
}

// isQuestion reports whether terms say enough to be worth matching in part. A
// single word or code that is not there should find nothing.
func isQuestion(needles []*needle) bool {
	const leastPairs = 4
	if len(needles) != 1 {
		return len(needles) > 1
	}
	pairs := 0
	for _, w := range wordsOf(needles[0].lower) {
		if w.unspaced && !w.minor {
			pairs++
		}
	}
	return pairs >= leastPairs
}

// isSentence tells "how do I prune roses" from a list of keywords.
func isSentence(needles []*needle) bool {
	small := 0
	for _, term := range needles {
		if isFiller(term) {
			small++
		}
	}
	return len(needles) >= 4 && small < len(needles) && (small >= 2 || isFiller(needles[0]))
}

func isFiller(n *needle) bool {
	letter := !n.unspaced && utf8.RuneCountInString(n.lower) == 1 && n.lower[0]-'0' > 9
	return !n.whole && (letter || language.IsFiller(n.lower))
}
