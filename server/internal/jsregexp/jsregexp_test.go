package jsregexp

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// A seed on the command line, parsed later, still wins.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestJavaScriptSyntax(t *testing.T) {
	for _, c := range []struct {
		source  string
		flags   Flags
		yes, no string
	}{
		{`\u00e9\u{e8}`, Flags{}, "éè", "ÉÈ"},
		{`^\ud83d\udcc5$`, Flags{}, "📅", "📆"},
		{`a\sb`, Flags{}, "a\u00a0b", "ab"},
		{`a[^]b`, Flags{}, "a\nb", "ab"},
		{`a.b`, Flags{DotAll: true}, "a\nb", "ab"},
		{`^b`, Flags{Multiline: true}, "a\nb", "ab"},
		{`^(?!keep/)`, Flags{IgnoreCase: true}, "x/a", "Keep/a"},
		{`(a|b)\1`, Flags{}, "bb", "ab"},
	} {
		re, err := Compile(c.source, c.flags)
		if err != nil {
			t.Fatalf("/%s/: %v", c.source, err)
		}
		for text, want := range map[string]bool{c.yes: true, c.no: false} {
			matched, _ := re.Match(text)
			at, _ := re.Finder().Find(t.Context(), text)
			if matched != want || at >= 0 != want {
				t.Errorf("/%s/ on %q: matched %v, found at %d", c.source, text, matched, at)
			}
		}
	}
}

func joined(parts []string, most int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 1, most), func(s []string) string { return strings.Join(s, "") })
}

func TestAutomatonAgreesWithRegexp(t *testing.T) {
	atoms := []string{"a", "b", "K", "é", "я", ".", `\w`, `\d`, `[^a]`, `[a-я]`, `\b`, `\B`, "^", "$", `\n`,
		"a*", "b+", "(a|bé)", "(ab)?", ".{2}", "|", " "}
	rapid.Check(t, func(t *rapid.T) {
		source, keepCase := joined(atoms, 6).Draw(t, "pattern"), rapid.Bool().Draw(t, "keepCase")
		re, err := Compile(source, Flags{Multiline: true, IgnoreCase: !keepCase})
		if err != nil {
			t.Fatal(err)
		}
		oracle := regexp.MustCompile(map[bool]string{true: "(?m)", false: "(?mi)"}[keepCase] + source)
		finder := re.Finder()
		for range 20 {
			text := joined([]string{"", "a", "b", "A", "k", "\u212a", "é", "É", "Я", "1", " ", "\n", "東"}, 8).Draw(t, "text")
			if at, _ := finder.Find(t.Context(), text); at >= 0 != oracle.MatchString(text) {
				t.Fatalf("/%s/ on %q: found at %d", source, text, at)
			}
		}
	})
}
