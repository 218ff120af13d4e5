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

func TestTokensAreThoseOfReadingCharacterByCharacter(t *testing.T) {
	type token struct {
		start, end int
		Class
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(someText, 1, 8).Draw(t, "text"), "")
		var want, got []token
		for at, r := range text {
			_, width := utf8.DecodeRuneInString(text[at:])
			next, nextWidth := utf8.DecodeRuneInString(text[at+width:])
			switch c, last := classify(r), len(want)-1; {
			case c == Letter && last >= 0 && want[last].Class == Letter && want[last].end == at:
				want[last].end += width
			case c == Paired && classify(next) == Paired:
				want = append(want, token{at, at + width + nextWidth, c})
			case c != Separator:
				want = append(want, token{at, at + width, c})
			}
		}
		Tokens(text, func(start, end int, c Class) { got = append(got, token{start, end, c}) })
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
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

func TestASieveKeepsOfATallyJustWhatItPasses(t *testing.T) {
	words := rapid.SampledFrom([]string{"the", "le", "THE", "tar", "Tårbe", "startar", "ta\u00adr", "éle", "ŀe", "чай", "中", "タワー", "カ\u3099", " ", "\n", "-", "½"})
	field := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.OneOf(words, words, words, someText), 0, 12).Draw(t, "parts"), rapid.SampledFrom([]string{"", " "}).Draw(t, "between"))
	})
	companions := []string{"the", "le"}
	entries := func(tally *Tally) map[string]Usage {
		all := map[string]Usage{}
		for e := range slices.Values(tally.Entries) {
			all[strings.Clone(tally.Token(&e))] = e.Usage
		}
		return all
	}
	var whole, sifted Tally
	rapid.Check(t, func(t *rapid.T) {
		fields := Fields{Text: field.Draw(t, "text"), Name: field.Draw(t, "name"), Headings: []string{field.Draw(t, "heading")}, Aliases: []string{field.Draw(t, "alias")}}
		fragments := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"tar", "rbe", "bcdef", "ай", "中", "ワ", "タワ"}), 1, 3, rapid.ID).Draw(t, "fragments")
		sieve := NewSieve(fragments, []string{"tar"}, companions)
		wantLengths, want := whole.Count(fields), entries(&whole)
		_, accompanied := want["tar"]
		for token := range want {
			if accompanied && sieve.Covers("tar") && sieve.IsCompanion(token) {
				want[token] = 0
			} else if !sieve.Covers(token) {
				delete(want, token)
			}
		}
		if lengths := sifted.Sift(fields, sieve); lengths != wantLengths || !maps.Equal(entries(&sifted), want) {
			t.Fatalf("got %v, %v; want %v, %v", lengths, entries(&sifted), wantLengths, want)
		}
	})
}

// Sift relies on this to count the tokens of a text without cutting it up.
func TestFoldingCountsTokensUnlessItReshapes(t *testing.T) {
	for r := range rune(0x20000) {
		var n Normalizer
		want := 0
		Tokens(n.Fold("a"+string(r)+"b "+string(r)+" "+string(r)+string(r)+" and so on", false), func(int, int, Class) { want++ })
		if !n.Reshaped && n.tokens != want {
			t.Fatalf("%U: counted %d tokens, want %d", r, n.tokens, want)
		}
	}
}
