package language

import (
	"strings"
	"unicode/utf8"
)

const (
	shortestRoot = 3  // bytes; a shorter one is inside too many words to look up
	longestWord  = 64 // bytes; a longer one is a code, and has no forms
)

// Forms stands for a word and its inflections.
type Forms struct {
	// Root is a part of the word that its other forms hold too.
	Root string

	language *Language // nil if the word has no other forms
	stem     string
	guessed  string // the word less a likely ending, or ""
	longest  int    // the most letters that a form may add to the root
}

// Forms returns the forms of a word.
func (l *Language) Forms(word string) Forms {
	if len(word) < shortestRoot || len(word) > longestWord || strings.ContainsAny(word, "0123456789") {
		return Forms{Root: word}
	}
	f := Forms{language: l, stem: l.stem(word), longest: 10}
	f.Root = sharedPart(word, f.stem)
	if last := len(f.Root) - 1; last >= shortestRoot && strings.IndexByte("eiy", f.Root[last]) >= 0 {
		f.Root = f.Root[:last] // hope, hoping; happy, happiness
	}
	if l.guesses {
		if f.guessed = guessRoot(word); f.guessed != "" && len(f.guessed) < len(f.Root) {
			f.Root = f.guessed
		}
	}
	if len(f.Root) < shortestRoot {
		f.Root = word
	}
	if utf8.RuneCountInString(f.Root) <= 3 {
		f.longest = 6
	}
	return f
}

// Has reports whether a word is one of the forms.
func (f Forms) Has(word string) bool {
	const longestGuess = 4
	switch {
	case f.language == nil, !f.language.prefixes && !strings.HasPrefix(word, f.Root):
		return false
	case utf8.RuneCountInString(word)-utf8.RuneCountInString(f.Root) > f.longest, strings.ContainsAny(word, "0123456789"):
		return false
	}
	if ending, found := strings.CutPrefix(word, f.guessed); found && f.guessed != "" && utf8.RuneCountInString(ending) <= longestGuess {
		return true
	}
	return f.SharesStem(word)
}

// SharesStem reports whether the stemmer takes a word for one of the forms, with no guessing.
func (f Forms) SharesStem(word string) bool {
	return f.language != nil && f.language.stem(word) == f.stem
}

// sharedPart returns the longest start of a stem that its word holds. A stemmer may respell the end.
func sharedPart(word, stem string) string {
	for !strings.Contains(word, stem) {
		_, width := utf8.DecodeLastRuneInString(stem)
		stem = stem[:len(stem)-width]
	}
	return stem
}

// guessRoot cuts up to two letters off a word that is long enough for that to mean something.
func guessRoot(word string) string {
	least, length := 4, utf8.RuneCountInString(word)
	if length == len(word) {
		least = 5 // short English words share too many starts
	}
	if length < least {
		return ""
	}
	for cut := min(2, length-least); cut > 0; cut-- {
		_, width := utf8.DecodeLastRuneInString(word)
		word = word[:len(word)-width]
	}
	return word
}
