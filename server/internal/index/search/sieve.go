package search

import (
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/language"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// Sieve returns the tokens that an index.Glance should keep for this search. It is
// nil unless the query is a few keywords: for anything else a glance would save little.
func (s Search) Sieve() *terms.Sieve {
	const mostFragments = 6
	if !s.Query.IsPlain() || s.Meaning != nil {
		return nil
	}
	needles := slices.Clone(s.Query.words)
	var fragments, words, markers []string
	for _, w := range wordsOf(s.Query.text) {
		if needles = append(needles, w.needle); language.OfScript(w.lower) == nil {
			words = append(words, w.lower) // see latinLanguage
		}
	}
	for _, n := range needles {
		for _, p := range piecesOf(n) {
			for _, root := range rootsOf(p.text) {
				fragments = withFragment(fragments, root)
			}
		}
		if isFiller(n) || len(fragments) > mostFragments {
			return nil
		}
	}
	if len(fragments) == 0 || slices.ContainsFunc(fragments, func(f string) bool { return len(f) < shortestFragment }) {
		return nil
	}
	for _, latin := range language.Latin {
		markers = append(markers, latin.Markers[:]...)
	}
	return terms.NewSieve(fragments, words, markers)
}

// rootsOf gives every root that formsOf may choose for a word.
func rootsOf(word string) (roots []string) {
	if known := language.OfScript(word); known != nil {
		return []string{known.Forms(word).Root}
	}
	for _, latin := range language.Latin {
		roots = append(roots, latin.Forms(word).Root)
	}
	return append(roots, language.Unknown.Forms(word).Root)
}

// withFragment adds a fragment, so that none of the list holds another.
func withFragment(fragments []string, added string) []string {
	if slices.ContainsFunc(fragments, func(known string) bool { return strings.Contains(added, known) }) {
		return fragments
	}
	return append(slices.DeleteFunc(fragments, func(known string) bool { return strings.Contains(known, added) }), added)
}
