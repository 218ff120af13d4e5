// Package language knows what search needs of human languages: which words are
// forms of one another, which say nothing, and which are a slip of the finger apart.
//
// Every word that it takes is folded as the index folds: in lower case, with no
// accents. The index keeps whole words and no stems, so that a search for a
// fragment stays exact and no note needs a language. Forms turns that around for
// a query: it gives a root to look up, and a test for the words that hold it.
package language

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
)

// Language is a way to stem words.
type Language struct {
	Name string
	// Markers are two words that most texts in the language hold, and few others do.
	Markers [2]string

	snowball func(*snowballstem.Env) bool
	// accented lists endings that Snowball knows only with their accents: folded, then as written.
	accented []string
	prefixes bool // its stemmer strips them too
	guesses  bool // endings are also guessed by length
}

// Latin lists the languages that share the Latin script, and so must be told apart by their markers.
var Latin = []*Language{
	{Name: "English", Markers: [2]string{"the", "and"}, snowball: english.Stem},
	{Name: "German", Markers: [2]string{"und", "die"}, snowball: german.Stem},
	{Name: "French", Markers: [2]string{"et", "le"}, snowball: french.Stem,
		accented: []string{"ees", "ées", "ee", "ée", "ites", "ités", "ite", "ité", "ieres", "ières", "iere", "ière"}},
	{Name: "Spanish", Markers: [2]string{"el", "que"}, snowball: spanish.Stem,
		accented: []string{"acion", "ación", "ucion", "ución", "logias", "logías", "logia", "logía", "ian", "ían", "io", "ió"}},
	{Name: "Portuguese", Markers: [2]string{"em", "do"}, snowball: portuguese.Stem,
		accented: []string{"acoes", "ações", "acao", "ação", "encias", "ências", "encia", "ência", "avel", "ável", "ivel", "ível"}},
	{Name: "Italian", Markers: [2]string{"il", "di"}, snowball: italian.Stem},
	{Name: "Dutch", Markers: [2]string{"het", "van"}, snowball: dutch.Stem},
	{Name: "Swedish", Markers: [2]string{"och", "att"}, snowball: swedish.Stem},
	{Name: "Danish", Markers: [2]string{"og", "af"}, snowball: danish.Stem},
	{Name: "Norwegian", Markers: [2]string{"og", "av"}, snowball: norwegian.Stem},
	{Name: "Romanian", Markers: [2]string{"cu", "si"}, snowball: romanian.Stem},
	// The endings of these three turn on accents that folding has dropped.
	{Name: "Finnish", Markers: [2]string{"ja", "on"}, snowball: finnish.Stem, guesses: true},
	{Name: "Hungarian", Markers: [2]string{"az", "es"}, snowball: hungarian.Stem, guesses: true},
	{Name: "Turkish", Markers: [2]string{"bir", "ve"}, snowball: turkish.Stem, guesses: true},
}

// Unknown is for words whose language is not known, or has no stemmer.
var Unknown = &Language{Name: "unknown", snowball: english.Stem, guesses: true}

var byScript = []struct {
	script   *unicode.RangeTable
	language *Language
}{
	{unicode.Cyrillic, &Language{Name: "Russian", snowball: russian.Stem,
		accented: []string{"аи", "ай", "еи", "ей", "ии", "ий", "ои", "ой", "уи", "уй", "ыи", "ый", "иися", "ийся", "еися", "ейся"}}},
	{unicode.Arabic, &Language{Name: "Arabic", snowball: arabic.Stem, prefixes: true}},
	{unicode.Tamil, &Language{Name: "Tamil", snowball: tamil.Stem, guesses: true}},
}

// OfScript returns the language that a word's script implies, or nil for the Latin script.
func OfScript(word string) *Language {
	first, _ := utf8.DecodeRuneInString(word)
	if first < utf8.RuneSelf || unicode.Is(unicode.Latin, first) {
		return nil
	}
	for _, known := range byScript {
		if unicode.Is(known.script, first) {
			return known.language
		}
	}
	return Unknown
}

func (l *Language) stem(word string) string {
	for i := 0; i < len(l.accented); i += 2 {
		if start, found := strings.CutSuffix(word, l.accented[i]); found {
			word = start + l.accented[i+1]
			break
		}
	}
	env := snowballstem.NewEnv(word)
	l.snowball(env)
	return env.Current()
}
