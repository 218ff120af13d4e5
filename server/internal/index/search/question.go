package search

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// questionWords splits the terms of a plain question into what is matched
// partially: words without their punctuation, and for scripts without spaces
// each pair of neighbouring characters.
func questionWords(needles []*needle) []*needle {
	var words []*needle
	seen := map[string]bool{}
	add := func(word string, unspaced bool) {
		if !seen[word] && len(words) < maxQueryTerms {
			seen[word] = true
			words = append(words, &needle{text: word, lower: word, unspaced: unspaced})
		}
	}
	for _, term := range needles {
		text := term.lower
		terms.Tokens(text, func(start, end int, c terms.Class) {
			if c == terms.Letter {
				add(text[start:end], false)
				return
			}
			_, width := terms.ClassAt(text, start)
			if next, nextWidth := terms.ClassAt(text, start+width); next >= terms.Single {
				add(text[start:start+width+nextWidth], true)
			} else if terms.ClassBefore(text, start) < terms.Single {
				add(text[start:start+width], true)
			}
		})
	}
	return words
}

// isQuestion reports whether terms say enough to be worth matching in part. A
// single word or code that is not there should find nothing.
func isQuestion(needles []*needle) bool {
	const leastPairs = 4
	if len(needles) != 1 {
		return len(needles) > 1
	}
	pairs := 0
	for _, word := range questionWords(needles) {
		if word.unspaced {
			pairs++
		}
	}
	return pairs >= leastPairs
}

// isSentence tells "how do I prune roses" from a list of keywords.
func isSentence(needles []*needle) bool {
	small := countFillers(needles)
	return len(needles) >= 4 && small < len(needles) && (small >= 2 || isFiller(needles[0]))
}

func countFillers(needles []*needle) (count int) {
	for _, term := range needles {
		if isFiller(term) {
			count++
		}
	}
	return count
}

// In a vault of several languages, the small words of one are rare enough to look important.
var fillers = sync.OnceValue(func() map[string]bool {
	const words = `about after all also am an and any anything are as at be been before being between but by can could did do does doing
		done for from get had has have he her here him his how if in into is it its just me much my need no not of off on one only or our out
		she should so some something than that the their them then there these they this those to up us want was way we were what when where
		whether which while who whom whose why will with without would you your
		aber auf aus bei das dem den der des die ein eine einem einen einer fur ich ist kann mein meine meinen mit nicht oder sich sind und
		von wann warum welche wer wie wird wo zu
		avec ce ces comment dans de du en est et je la le les mes mon ou par pas peux pour pourquoi puis quand que quel quelle qui sur un une
		como con cual cuando del donde el es las los mi mis para por puedo se una
		che come da di dos em meu minha non os per posso um uma
		где для если есть как какои когда ли мне можно мои на не от по почему что это`
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
})

func isFiller(n *needle) bool {
	return !n.whole && !n.unspaced && (utf8.RuneCountInString(n.lower) == 1 && n.lower[0]-'0' > 9 || fillers()[n.lower])
}

// rootOf cuts off what is probably an inflection. It knows English endings, and
// guesses by length for other languages.
func rootOf(word string) string {
	length := utf8.RuneCountInString(word)
	if length == len(word) {
		for _, ending := range [...]string{"ations", "ation", "ings", "ing", "ions", "ion", "ies", "ied", "ed", "es", "ly", "s", "e", "y"} {
			root, found := strings.CutSuffix(word, ending)
			if !found || len(root) < 3 || len(root) == 3 && strings.Contains(ending, "ion") || ending == "s" && strings.HasSuffix(root, "s") {
				continue
			}
			if last := len(root) - 1; last >= 3 && root[last] == root[last-1] && len(ending) > 1 {
				return root[:last] // tagged, tags
			}
			return root
		}
		length -= 2
	}
	for cut := min(2, length-4); cut > 0; cut-- {
		_, width := utf8.DecodeLastRuneInString(word)
		word = word[:len(word)-width]
	}
	return word
}

// isForm reports whether a token looks like an inflection of a root.
func isForm(token, root string) bool {
	ending, found := strings.CutPrefix(token, root)
	if !found {
		return false
	}
	if len(root) >= 5 {
		return utf8.RuneCountInString(ending) <= 5 && !strings.ContainsAny(ending, "0123456789")
	}
	if len(ending) > 2 && ending[0] == root[len(root)-1] {
		ending = ending[1:]
	}
	switch ending {
	case "", "s", "e", "y", "es", "ed", "er", "ers", "ly", "ies", "ied", "ing", "ings", "ion", "ions", "ate", "ates", "ated", "ating", "ation", "ations":
		return true
	}
	return false
}
