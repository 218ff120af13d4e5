package search

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

var (
	someWords = []string{"ink", "Pink", "inks", "inking", "a", "in", "red", "Café", "cafe\u0301", "ß", "ss", "чай", "ЧАЙНИК", "東", "京", "東京", "タ", "ワー",
		"カ\u3099", "ガ", "한", "국", "ไทย", "📅", "x1", "\u00ad", "+", "-", "."}
	someMarkup = []string{" ", " ", " ", "\n", "\r\n", "\n\n", "\n# ", "\n- [ ] ", "\n- [x] ", " #work ", " #Work/q1 ", " #ink ", " 📅 2027-01-03\n",
		"[[Plan]]", "[[a/Plan#h]]", "![[map.png]]", "[[ink]]", "[[./Plan]]", "[[Gone]]"}
	somePaths = []string{"Plan.md", "a/Plan.md", "a/b/Plan.md", "hidden/Plan.md", "hidden/ink.md", "a/ink.md", "a/東京.md", "red ink.md", "map.png",
		"hidden/map.png", "a/Board.canvas", "Books.base"}
)

func joined(parts []string, most int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 1, most), func(s []string) string { return strings.Join(s, "") })
}

func drawText(t *rapid.T, path string) string {
	text := joined(slices.Concat(someWords, someMarkup), 40).Draw(t, "text")
	if format.Extension(path) == format.Canvas {
		return fmt.Sprintf(`{"nodes":[{"id":"a","text":%q},{"id":"b","file":"a/Plan.md"}]}`, strings.ReplaceAll(text, "\u00ad", ""))
	}
	return rapid.SampledFrom([]string{"", "", "\ufeff", "---\naliases: [red, 京]\ntags: [WORK]\nk: ink\n---\n"}).Draw(t, "front") + text
}

func drawVault(t *rapid.T) vault {
	files := vault{}
	for _, path := range somePaths {
		if rapid.IntRange(0, 4).Draw(t, "present") > 0 {
			files[path] = drawText(t, path)
		}
	}
	return files
}

func drawQuery(t *rapid.T, depth int) string {
	word := func() string { return strings.TrimLeft(joined(someWords, 3).Draw(t, "word"), "-") }
	switch rapid.IntRange(0, 5+min(depth, 1)*5).Draw(t, "form") {
	case 0, 1, 2:
		return strings.TrimSpace(word() + " " + rapid.SampledFrom(someWords[:12]).Draw(t, "word"))
	case 3:
		return `"` + word() + rapid.SampledFrom([]string{"", " ink", " a"}).Draw(t, "rest") + `"`
	case 4:
		return rapid.SampledFrom([]string{"tag:work", "tag:work/q1", "[k:in]", "[tags]", "path:a/", "file:.png", "東京", "in", "Plan.md"}).Draw(t, "term")
	case 5:
		return rapid.SampledFrom([]string{`/inks?\b/`, `/^# .*ink/`, `/(red|чай)\s/`, `/東京+/`, `/ink(?!s)/`}).Draw(t, "regex")
	case 6:
		return "-(" + drawQuery(t, depth-1) + ")"
	case 7:
		return "(" + drawQuery(t, depth-1) + " OR " + drawQuery(t, depth-1) + ")"
	case 8:
		return drawQuery(t, depth-1) + " " + drawQuery(t, depth-1)
	}
	operator := rapid.SampledFrom([]string{"line", "block", "section", "task", "task-done", "content", "match-case", "file"}).Draw(t, "operator")
	return operator + ":(" + drawQuery(t, depth-1) + ")"
}

func TestVocabularyAgreesWithReadingEveryNote(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := drawVault(t).view()
		for range 15 {
			text := drawQuery(t, 2)
			q := mustParse(t, text)
			var want []string
			for _, path := range v.Paths() {
				n, _ := v.Lookup(path)
				if m := (matcher{ctx: background, alwaysFold: true}); (n.Searched() || q.root.namesFiles()) && m.matches(q.root, wholeNote(n)) {
					want = append(want, path)
				}
			}
			got := mustSearch(t, v, Search{Query: q, Order: index.ByPath, Page: everything})
			if got.Partial && len(want) > 0 && !isSentence(q.words) || !got.Partial && !slices.Equal(got.paths(), want) {
				t.Fatalf("%s found %v (partial %v), want %v", text, got.paths(), got.Partial, want)
			}
		}
	})
}

func TestAWordIsASubstring(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, word := drawText(t, "_.md"), joined(someWords[:25], 3).Draw(t, "word")
		want := strings.Contains(terms.Fold(text, false), terms.Fold(word, false))
		results := search(t, vault{"_.md": text}.view(), word)
		if found := results.Total == 1 && !results.Partial; found != want {
			t.Fatalf("%q in %q: found %v", word, text, found)
		}
		if want {
			match := results.Hits[0].Matches[0]
			if line := strings.Split(text, "\n")[match.Line-1]; !strings.Contains(line, strings.Trim(match.Text, "…")) {
				t.Fatalf("line %d is %q, not %q", match.Line, line, match.Text)
			}
		}
	})
}

// answers asks a view everything.
func answers(t failer, v *index.View, queries []string) map[string]any {
	all := map[string]any{"paths": slices.Concat(v.Paths()), "tags": v.Tags(index.Area{}, ""), "unresolved": v.Unresolved(index.Area{}, 5), "skipped": v.Skipped(),
		"tagged": v.Tagged("work"), "mentioning": v.Mentioning("Plan.md"), "named": v.Resolver().Named("plan.md"), "orphans": v.Orphans(),
		"dead ends": v.DeadEnds(), "census": v.Census()}
	all["list"], _ = v.List(index.FileFilter{}, index.ByModified, everything)
	all["tasks"], _, _ = Tasks(background, v, TaskFilter{}, everything)
	for _, path := range somePaths {
		all["backlinks of "+path], all["outlinks of "+path] = v.Backlinks(path), v.Outlinks(path)
	}
	for _, path := range v.Paths() {
		all["neighbours of "+path], _ = v.Neighbors(background, path, 2, "")
	}
	for _, query := range queries {
		all["search "+query] = search(t, v, query)
		all["best "+query] = best(t, v, query+" inkz")
		all["passages "+query], _ = BestPassages(background, v, Search{Query: mustParse(t, query)}, textBudget(200))
	}
	return all
}

func TestHistoryAndHiddenFilesLeaveNoTrace(t *testing.T) {
	visible := func(path string) bool { return !strings.HasPrefix(path, "hidden/") }
	rapid.Check(t, func(t *rapid.T) {
		files := drawVault(t)
		ix := files.index()
		whole, narrow := ix.Scope(nil), ix.Scope(visible)
		for range rapid.IntRange(1, 20).Draw(t, "steps") {
			path := rapid.SampledFrom(somePaths).Draw(t, "path")
			switch rapid.IntRange(0, 5).Draw(t, "step") {
			case 0:
				delete(files, path)
				ix.Remove(path)
			case 1:
				ix.Compact()
			case 2:
				viewOf(whole)
				viewOf(narrow)
			default:
				files[path] = drawText(t, path)
				put(ix, path, files[path])
			}
		}
		queries := []string{drawQuery(t, 1), drawQuery(t, 0), "what is red ink for?"}
		compare := func(scope *index.Scope) {
			got, want := answers(t, viewOf(scope), queries), answers(t, files.view(), queries)
			for question := range want {
				if !reflect.DeepEqual(got[question], want[question]) {
					t.Fatalf("%s: got %+v, want %+v", question, got[question], want[question])
				}
			}
		}
		compare(whole)
		maps.DeleteFunc(files, func(path, _ string) bool { return !visible(path) })
		compare(narrow)
	})
}

func textBudget(chars int) Budget {
	return Budget{Chars: chars, Bytes: 2 * chars, Encode: func(p Passage) string { return p.Text }}
}

func TestPassagesFitAndCiteTheirLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		files, budget := drawVault(t), rapid.IntRange(1, 400).Draw(t, "budget")
		answer, err := BestPassages(background, files.view(), Search{Query: mustParse(t, drawQuery(t, 1))}, textBudget(budget))
		if err != nil {
			t.Fatal(err)
		}
		cited := map[string]bool{}
		for _, p := range answer.Passages {
			lines := strings.Split(strings.TrimPrefix(files[p.Path], "\ufeff"), "\n")[p.StartLine-1 : p.EndLine]
			if want := strings.TrimSuffix(strings.Join(lines, "\n"), "\r"); p.Text != want {
				t.Fatalf("%+v, but the lines are %q", p, want)
			}
			for line := p.StartLine; line <= p.EndLine; line++ {
				key := fmt.Sprint(p.Path, line)
				if cited[key] {
					t.Fatalf("%s is cited twice", key)
				}
				cited[key] = true
			}
			budget -= chars(p.Text)
		}
		if budget < 0 {
			t.Fatalf("%d characters over", -budget)
		}
	})
}

func FuzzQuery(f *testing.F) {
	for _, seed := range []string{`a "b c" OR -(d /e+/)`, `[k:>1 OR null] tag:#a/b`, `line:(task:"" match-case:É)`, `/(?<=a)\1[^]/i`, "東京タワー は", `section:[[a]]`} {
		f.Add(seed, "---\nk: [1, é]\n---\n# a #a/b\n- [ ] b c ß 東京 [[a]]\r\n")
	}
	f.Fuzz(func(t *testing.T, query, text string) {
		v := vault{"a.md": text, "b.canvas": text}.view()
		if found := best(t, v, query+"?"); found.Total != len(found.Hits) {
			t.Errorf("under best, total %d, but %d hits", found.Total, len(found.Hits))
		}
		q, err := ParseQuery(query, false)
		if err != nil {
			return
		}
		results, err := Run(t.Context(), v, Search{Query: q, Page: everything})
		if err == nil && results.Total != len(results.Hits) {
			t.Errorf("total %d, but %d hits", results.Total, len(results.Hits))
		}
		answer, _ := BestPassages(t.Context(), v, Search{Query: q}, textBudget(50))
		for _, p := range answer.Passages {
			if chars(p.Text) > 50 {
				t.Errorf("%q is over the budget", p.Text)
			}
		}
	})
}
