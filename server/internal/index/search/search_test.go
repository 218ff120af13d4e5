package search

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/jsregexp"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

func TestRanking(t *testing.T) {
	padding := strings.Repeat("lorem ipsum ", 500)
	for name, c := range map[string]struct {
		query string
		files vault
		want  []string
	}{
		"name, alias, heading, body, fragment": {"ink", vault{
			"a.md": "pink pink pink", "b.md": "inks inks inks", "c.md": padding + "ink", "d.md": strings.Repeat("ink ", 50),
			"e.md": "# Ink\n" + padding, "f.md": "---\naliases: [Ink]\n---\n", "g ink well.md": padding, "Ink.md": padding,
		}, []string{"Ink.md", "g ink well.md", "f.md", "e.md", "d.md", "c.md", "b.md", "a.md"}},
		"rare above common": {"common OR rare", vault{"a.md": "common", "b.md": "common", "c.md": "common", "z.md": "rare"},
			[]string{"z.md", "a.md", "b.md", "c.md"}},
		"together above apart": {"red ink", vault{"a.md": "red pen\nblue ink", "b.md": "blue pen\nred ink"}, []string{"b.md", "a.md"}},
		"without spaces": {"東京", vault{"a.md": "東の京と東の京と東京", "b.md": "東京と東京の間", "東京.md": "町"},
			[]string{"東京.md", "b.md", "a.md"}},
	} {
		if got := search(t, c.files.view(), c.query).paths(); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

var household = vault{
	"Sourdough.md":  "Feed the starter twice a day.\n\n## Baking\nBake the loaf at 240 degrees for forty minutes.\n",
	"Bicycle.md":    "# Brakes\nReplacing the brake pads takes an Allen key.\n\n# Chain\nOil it monthly.\n",
	"Diary.md":      "How I do go on. What should I do with my day? I do not know how long it is.\n",
	"Резервация.md": "Резервные копии хранятся на диске.\n",
	"同步.md":         "可以在设备之间同步笔记。\n",
}

func TestPlainQuestionsMatchInPart(t *testing.T) {
	v := household.view()
	for question, want := range map[string]string{
		"How long should I bake my loaf?":  "Sourdough.md",
		"how do I replace a brake pad":     "Bicycle.md",
		"где хранится резервная копия?":    "Резервация.md",
		"如何同步我的笔记":                         "同步.md",
		"when was the chain (last) oiled?": "Bicycle.md",
	} {
		results := search(t, v, question)
		if !results.Partial || results.Hits[0].Path != want || len(results.Hits[0].Matches) == 0 {
			t.Errorf("%s: got %+v, want %s first, in part, with a line", question, results, want)
		}
	}
	for _, query := range []string{"brake-fluid", `brake "fluid"`, "brake fluid -oil", "brake tag:fluid", "what is a zeppelin"} {
		if results := search(t, v, query); results.Total > 0 || results.Partial {
			t.Errorf("%s: got %+v, want nothing", query, results)
		}
	}
}

func TestASentenceIsNotAnsweredByCoincidence(t *testing.T) {
	files := vault{
		"Roses.md": "Prune roses in March.",
		"Diary.md": "However, I did not prune the pear. " + strings.Repeat("Rain again. ", 200) + "The roses on the window drooped.",
	}
	results := search(t, files.view(), "how do I prune roses")
	equal(t, "by coincidence", results.paths(), []string{"Roses.md", "Diary.md"})
	equal(t, "partial", results.Partial, true)
	equal(t, "keywords stay strict", search(t, files.view(), "pear prune roses rain").paths(), []string{"Diary.md"})
	files["Roses.md"] += " That is how I do it."
	results = search(t, files.view(), "how do I prune roses")
	equal(t, "in full", results.paths(), []string{"Roses.md", "Diary.md"})
	equal(t, "partial", results.Partial, false)
}

func TestSnippets(t *testing.T) {
	long := strings.Repeat("é ", 400) + "needle" + strings.Repeat(" ü", 400)
	for _, c := range []struct {
		query, path, text string
		want              []Match
	}{
		{"ink", "a.md", "\ufeff---\r\nk: v\r\n---\r\n  Red ink \r\n", []Match{{Line: 4, Text: "Red ink"}}},
		{"ink", "a.md", "pink\npink\npink\npink\nink\n", []Match{{Line: 1, Text: "pink"}, {Line: 2, Text: "pink"}, {Line: 5, Text: "ink"}}},
		{"aa bb", "a.md", "aa\naa\naa\nbb aa", []Match{{Line: 1, Text: "aa"}, {Line: 2, Text: "aa"}, {Line: 4, Text: "bb aa"}}},
		{"strasse", "a.md", strings.Repeat("ßéß\n", 999) + "Straße", []Match{{Line: 1000, Text: "Straße"}}},
		{"ink", "Ink.md", "nothing", []Match{}},
		{"line:(aa bb)", "a.md", "aa\nbb\naa bb", []Match{{Line: 3, Text: "aa bb"}}},
		{"task-done:", "a.md", "- [ ] a\n- [x] b", []Match{{Line: 2, Text: "- [x] b"}}},
		{"tag:aa", "a.md", "aa\nx #aa/b", []Match{{Line: 2, Text: "x #aa/b"}}},
		{"[k:v]", "a.md", "---\nkk: v\nk: v\n---\n", []Match{{Line: 3, Text: "k: v"}}},
		{"[k:v]", "a.md", "---\nk:\n  - u\n  - v\n---\n", []Match{{Line: 4, Text: "- v"}}},
		{`/b\s+c/`, "a.md", "a\nb\nc\n", []Match{{Line: 2, Text: "b"}}},
		{`/(?<=é)c/`, "a.md", "é\r\né\r\né\r\néc\r\n", []Match{{Line: 4, Text: "éc"}}},
		{"two", "a.canvas", "{\"nodes\":[\n{\"id\":\"a\",\"text\":\"x\\ny\"},\n{\"id\":\"b\",\"text\":\"one\\ntw\\u006f\"}]}", []Match{{Line: 3, Text: "two"}}},
	} {
		results := search(t, vault{c.path: c.text}.view(), c.query)
		if len(results.Hits) != 1 || !reflect.DeepEqual(results.Hits[0].Matches, c.want) {
			t.Errorf("%s in %.30q: got %+v, want %+v", c.query, c.text, results.Hits, c.want)
		}
	}
	text := search(t, vault{"a.md": long}.view(), "needle").Hits[0].Matches[0].Text
	if inner := strings.Trim(text, "…"); len(text) != len(inner)+2*len("…") || len(inner) > 300 || !strings.Contains(inner, "needle") || !strings.Contains(long, inner) {
		t.Errorf("a long line gave %q", text)
	}
}

func TestPagesJoinUp(t *testing.T) {
	files := vault{}
	for i := range 500 {
		files[fmt.Sprintf("n%03d.md", i*7%500)] = strings.Repeat("tea ", i%9+1) + strings.Repeat("\n", i%2) + strings.Repeat("pots ", i%5+1)
	}
	v := files.view()
	for _, order := range []index.Order{index.ByRelevance, index.ByModified, index.ByPath} {
		s := Search{Query: mustParse(t, "tea po"), Order: order, Page: everything}
		want := mustSearch(t, v, s).Hits
		var got []Hit
		for offset := 0; offset < 520; offset += 13 {
			s.Page = index.Page{Offset: offset, Limit: 13}
			got = append(got, mustSearch(t, v, s).Hits...)
		}
		if len(want) != 500 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the pages differ from the whole, which has %d hits", order, len(want))
		}
	}
}

func TestFolderAndExcludedFiles(t *testing.T) {
	ix := vault{"a/n.md": "tea", "ab/n.md": "tea", "Archive/n.md": "tea", "n.draft.md": "tea"}.index()
	scope := ix.Scope(nil)
	s := Search{Query: mustParse(t, "tea"), Order: index.ByPath, Page: everything, Excluded: []string{"archive/", `/\.draft\./`, "/(/", ""}}
	check := func(want ...string) {
		t.Helper()
		if got := mustSearch(t, viewOf(scope), s).paths(); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	check("a/n.md", "ab/n.md")
	put(ix, "Archive/new.md", "tea")
	check("a/n.md", "ab/n.md")
	s.Excluded, s.Folder = []string{"Archive/n.md"}, "Archive"
	check("Archive/new.md")
	s.Folder = "a"
	check("a/n.md")
	s.Excluded, s.Folder = []string{`/^(?!A\/).*\//`, `/(?<=n)\.draft/`}, ""
	check("a/n.md")
}

func TestSearchStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Run(ctx, household.view(), Search{Query: mustParse(t, `/\w+\d/`), Page: everything})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRunawayBacktrackingIsRefused(t *testing.T) {
	t.Parallel()
	v := vault{"a.md": strings.Repeat("a", 60) + "!"}.view()
	if results := search(t, v, `/^(a+)+$/`); results.Total != 1 { // the name matches
		t.Errorf("got %+v", results)
	}
	_, err := Run(t.Context(), v, Search{Query: mustParse(t, `content:/^(a|aa)+\1(?=b)/`), Page: everything})
	if !errors.Is(err, jsregexp.ErrBacktracking) {
		t.Errorf("got %v", err)
	}
}

func TestUTF16IsSearched(t *testing.T) {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeffx\r\nчай")) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	equal(t, "hits", search(t, vault{"a.md": string(data)}.view(), "ЧАЙ").Hits, []Hit{{"a.md", []Match{{Line: 2, Text: "чай"}}}})
}

func TestEndlessEditsDoNotPileUp(t *testing.T) {
	ix := index.New()
	for edit := range 1500 {
		var text strings.Builder
		for word := range 100 {
			fmt.Fprintf(&text, "w%dx%d ", edit, word)
		}
		fmt.Fprintf(&text, "#t%d [[n%d]]", edit, edit)
		put(ix, "a.md", text.String())
	}
	v := viewOf(ix.Scope(nil))
	tokens := 0
	v.TermsContaining("", func(string, postings.List) { tokens++ })
	if tokens > 1<<16 || v.IDs() > 700 {
		t.Errorf("one note holds %d tokens and %d numbers", tokens, v.IDs())
	}
	equal(t, "the last edit", search(t, v, "1499x99").Total, 1)
	equal(t, "the one before", search(t, v, "1498x99").Total, 0)
}

func TestLargeVocabularyAndManyNotes(t *testing.T) {
	files, words := lifelike(500)
	v := files.view()
	folded := vault{}
	for path, text := range files {
		folded[path] = terms.Fold(text, false)
	}
	for i := range 48 {
		word := []rune(words[i%16][i*i/4])
		fragment, want := string(word[i%2:]), 0
		for path, text := range folded {
			if strings.Contains(text+terms.Fold(strings.TrimSuffix(filepath.Base(path), ".md"), false), terms.Fold(fragment, false)) {
				want++
			}
		}
		results := mustSearch(t, v, Search{Query: mustParse(t, "("+fragment+") -zzzz"), Page: index.Page{Limit: 1}})
		equal(t, fragment, results.Total, want)
	}
}

func TestReadersAndWritersTogether(t *testing.T) {
	ix := index.New()
	scope, q := ix.Scope(func(path string) bool { return path != "0.md" }), mustParse(t, "tea")
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			for i := range 200 {
				put(ix, fmt.Sprintf("%d.md", (worker+i)%9), "tea [[1]]")
				ix.Remove(fmt.Sprintf("%d.md", i%11))
				_ = scope.Read(func(v *index.View) error {
					results, _ := Run(background, v, Search{Query: q, Excluded: []string{"x"}, Page: everything})
					equal(t, "hits", results.Total, len(v.Paths()))
					return nil
				})
			}
		})
	}
	group.Wait()
}
