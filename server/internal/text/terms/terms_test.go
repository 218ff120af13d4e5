package terms

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line, parsed later, overrides it
	m.Run()
}

// The characters on each side of every range that is tested eight bytes at a time, and some of each width.
var someText = rapid.Custom(func(t *rapid.T) string {
	pieces := append(strings.Split("/09:@AZ[`az{ \x00\x10\x19\x7féЯß中ー😀ก", ""), "abcdefg", "ABCDEFGH", "\xff", "\xc3")
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60).Draw(t, "pieces"), "")
})

func TestATextFoldsAsItsCharactersDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, keepCase := someText.Draw(t, "text"), rapid.Bool().Draw(t, "keepCase")
		var want strings.Builder
		for _, r := range text {
			want.WriteString(foldRune(r, keepCase))
		}
		if got := Fold(text, keepCase); got != want.String() {
			t.Fatalf("got %q, want %q", got, &want)
		}
	})
}

func TestAWordEndsAtTheFirstCharacterThatIsNoLetter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := someText.Draw(t, "text")
		for start := range text {
			want := start + strings.IndexFunc(text[start:]+" ", func(r rune) bool { return classify(r) != Letter })
			if got := WordEnd(text, start); got != want {
				t.Fatalf("from %d: got %d, want %d", start, got, want)
			}
		}
	})
}

func TestATallyCountsEachTokenOnce(t *testing.T) {
	var tally Tally
	rapid.Check(t, func(t *rapid.T) {
		text := someText.Draw(t, "text") + " abcdefg abcdefgh abcdefghi abcdefghj"
		folded, want, got := Fold(text, false), map[string]Usage{}, map[string]Usage{}
		Tokens(folded, func(start, end int, _ Class) { want[folded[start:end]] = want[folded[start:end]].Plus(1) })
		tally.Count(Fields{Text: text})
		for e := range slices.Values(tally.Entries) {
			token := tally.Token(&e)
			if got[token] = e.Usage; e.Hash != Hash(token) || !utf8.ValidString(token) {
				t.Fatalf("%q has another hash than Hash gives, or is cut in a character", token)
			}
		}
		if !maps.Equal(got, want) || len(tally.Entries) != len(want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
