package main

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const keywords = 3

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

// keywordsOf returns a question's longest words. Chinese marks no words, so there
// they are the rarest pairs of characters that some document has, and that do not overlap.
func keywordsOf(question string, documents []judged) (chosen []string) {
	if !strings.ContainsFunc(question, isHan) {
		words := strings.FieldsFunc(strings.ToLower(question), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M) })
		slices.SortStableFunc(words, func(a, b string) int { return utf8.RuneCountInString(b) - utf8.RuneCountInString(a) })
		words = slices.DeleteFunc(words, func(word string) bool { return utf8.RuneCountInString(word) < 4 })
		return words[:min(keywords, len(words))]
	}
	var pairs []string
	holders := map[string]int{}
	for letters := []rune(question); len(letters) > 1; letters = letters[1:] {
		pair := string(letters[:2])
		if !isHan(letters[0]) || !isHan(letters[1]) || holders[pair] > 0 {
			continue
		}
		for _, document := range documents {
			if strings.Contains(document.Text, pair) {
				holders[pair]++
			}
		}
		if holders[pair] > 0 {
			pairs = append(pairs, pair)
		}
	}
	slices.SortStableFunc(pairs, func(a, b string) int { return cmp.Compare(holders[a], holders[b]) })
	for _, pair := range pairs {
		if len(chosen) < keywords && !strings.ContainsAny(strings.Join(chosen, ""), pair) {
			chosen = append(chosen, pair)
		}
	}
	return chosen
}

// misspell drops, adds or changes one letter anywhere in a word, or swaps two. A new letter comes from sample.
func misspell(random *rand.Rand, word, sample string) string {
	alphabet := slices.DeleteFunc([]rune(strings.ToLower(sample)), func(r rune) bool { return !unicode.IsLetter(r) })
	for {
		letters := []rune(word)
		at, other := random.IntN(len(letters)), alphabet[random.IntN(len(alphabet))]
		switch random.IntN(4) {
		case 0:
			letters = slices.Delete(letters, at, at+1)
		case 1:
			letters = slices.Insert(letters, at, other)
		case 2:
			letters[at] = other
		default:
			next := min(at+1, len(letters)-1)
			letters[at], letters[next] = letters[next], letters[at]
		}
		if string(letters) != word {
			return string(letters)
		}
	}
}

// misspelt times mode best on three words, of which one has a typo that no file has.
func (b *bench) misspelt(s *session, v *vault, rg rival) {
	if !b.wants("typo") {
		return
	}
	pool, err := v.freshWords(b.samples+keywords, allBands...)
	s.fail(err)
	var requests []request
	for ; len(pool) > keywords; pool = pool[1:] {
		words := slices.Clone(pool[:keywords])
		slices.SortFunc(words, func(a, b word) int { return len(b.text) - len(a.text) })
		wrong := misspell(v.random, words[0].text, words[0].text)
		if !isUnspaced(wrong) && utf8.RuneCountInString(wrong) >= 4 && v.filesWith(wrong) == 0 {
			requests = append(requests, bestSearch(wrong+" "+words[1].text+" "+words[2].text))
		}
	}
	answers, times := s.callAll(requests)
	corrected := 0
	for _, a := range answers {
		var result searchResult
		if s.fail(a.decode(&result)); result.Corrected != "" {
			corrected++
		}
	}
	// Some typos are another form of the word, and need no correction.
	b.report.check(2*corrected >= len(answers), "only %d of %d typos were corrected", corrected, len(answers))
	b.report.race("`best` with three words, one misspelt", times, rg, 5, "5× `rg`")
}
