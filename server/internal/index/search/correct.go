package search

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/language"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// correct ranks also by what the words that no note holds were probably meant to be.
func (r *run) correct(found *findings, words []word, within postings.Set) {
	const (
		mostTried = 12
		doubt     = 0.8 // the word may be right, and just not in the vault
	)
	corrections, known, tried := map[string]string{}, found.rank, 0
	for _, w := range words {
		if r.stopped() || tried == mostTried {
			break
		}
		if w.unspaced || !w.telling() || language.Slips(w.lower) == 0 || r.isKnown(w) {
			continue
		}
		tried++
		meant := r.likeliest(w.lower, known, within)
		if guessed := r.evidenceOf(w.needle); guessed.near.Count() > 0 {
			// A slip in the ending passes for another form, and has been ranked as one.
			if slices.Contains(guessed.forms, meant) {
				corrections[w.lower] = meant
			}
			continue
		} else if meant == "" {
			continue
		}
		corrections[w.lower] = meant
		w.needle, w.stress = &needle{text: meant, lower: meant}, w.stress*doubt
		if !slices.Contains(found.rank.terms, r.evidenceOf(w.needle)) {
			r.addWord(found, w, w.telling())
		}
	}
	if len(corrections) > 0 {
		found.Corrected = replaceWords(r.text, corrections)
	}
}

// isKnown reports whether a note holds a word, or a form of it that is more than a guess.
func (r *run) isKnown(w word) bool {
	e := r.evidenceOf(w.needle)
	if e.near.Count() == 0 {
		return false
	}
	held := func(token string) bool { return r.holding(token).Count() > 0 }
	forms := r.formsOf(w.lower)
	return held(w.lower) || slices.ContainsFunc(e.forms, func(form string) bool { return forms.SharesStem(form) && held(form) })
}

// likeliest returns the nearest spelling of a word that a note within holds, or "". Of
// several it takes the one in the note that best fits the other words, and then the commonest.
func (r *run) likeliest(typed string, others ranking, within postings.Set) (meant string) {
	spellings, meanWords := r.spellingsNear(typed, within), float32(r.MeanWords())
	var bestFit float32
	var mostNotes int
	for _, spelling := range slices.Sorted(maps.Keys(spellings)) {
		var fit float32
		notes := spellings[spelling]
		for id := range notes.All {
			fit = max(fit, others.score(id, r.Lengths(id), meanWords))
		}
		if cmp.Or(cmp.Compare(fit, bestFit), notes.Count()-mostNotes) > 0 {
			meant, bestFit, mostNotes = spelling, fit, notes.Count()
		}
	}
	if utf8.RuneCountInString(typed) < 4 && bestFit == 0 {
		return "" // any three letters are near some word
	}
	return meant
}

// spellingsNear returns the tokens that are fewest slips from a word, with the notes within that hold them.
func (r *run) spellingsNear(typed string, within postings.Set) map[string]postings.Set {
	spellings := map[string]postings.Set{}
	add := func(token string, list postings.List) {
		if notes := r.withNotes(spellings[token], list).Keep(within); notes.Count() > 0 {
			spellings[strings.Clone(token)] = notes
		}
	}
	for spelling := range language.OneSlipFrom(typed) {
		r.Postings(spelling, func(list postings.List) { add(spelling, list) })
	}
	if len(spellings) > 0 || language.Slips(typed) < 2 {
		return spellings
	}
	// There are too many spellings two slips away to try. Mostly one end of the word is right.
	letters := []rune(typed)
	addIfNear := func(token string, list postings.List) {
		if more := utf8.RuneCountInString(token) - len(letters); max(more, -more) <= 2 && language.Within(letters, []rune(token), 2) {
			add(token, list)
		}
	}
	r.TermsWithPrefix(string(letters[:2]), addIfNear)
	r.TermsContaining(string(letters[len(letters)-4:]), addIfNear)
	return spellings
}

// replaceWords rewrites the words of a text whose folded form has a correction.
func replaceWords(text string, corrections map[string]string) string {
	var out strings.Builder
	var normalizer terms.Normalizer
	copied := 0
	terms.Tokens(text, func(start, end int, _ terms.Class) {
		if meant := corrections[normalizer.Fold(text[start:end], false)]; meant != "" && start >= copied {
			out.WriteString(text[copied:start] + meant)
			copied = end
		}
	})
	return out.String() + text[copied:]
}
