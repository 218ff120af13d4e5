package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
)

func best(t failer, v *index.View, text string) Results {
	t.Helper()
	q, err := ParseProse(text)
	if err != nil {
		t.Fatalf("ParseProse: %v", err)
	}
	return mustSearch(t, v, Search{Query: q, Mode: Best, Page: everything})
}

func (r Results) related() []string { return Results{Hits: r.Related}.paths() }

var orchard = vault{
	"Diary.md":          strings.Repeat("Nothing much happened and the day went by.\n", 200) + "apple\n\nwinter\n\npruning\n",
	"Pruning apples.md": "Pruning the apple tree: cut the apple back, and burn the prunings.",
	"Irrigation.md":     "The drip irrigation runs at dawn and at dusk.",
	"Garden.md":         "The garden has a pond and a hedge.",
	"Steel.md":          "Harden the blade and temper it. Harden it again.",
	"Arrows.md":         "a -> b",
}

func TestALongNoteWithEveryWordHidesNoBetterOne(t *testing.T) {
	v := orchard.view()
	auto := search(t, v, "apple winter pruning")
	equal(t, "auto", []any{auto.paths(), auto.Total, auto.Partial, auto.related()},
		[]any{[]string{"Diary.md"}, 1, false, []string{"Pruning apples.md"}})
	equal(t, "best", best(t, v, "apple winter pruning").paths(), []string{"Pruning apples.md", "Diary.md"})
	equal(t, "a note that ranks below every full match", search(t, v, "apple tree").related(), nil)

	q := mustParse(t, "apple winter pruning")
	equal(t, "the second page", mustSearch(t, v, Search{Query: q, Page: index.Page{Offset: 1, Limit: 5}}).related(), nil)
	equal(t, "exact", mustSearch(t, v, Search{Query: q, Mode: Exact, Page: everything}).related(), nil)
	for _, query := range []string{"pond volcano", "gardn"} {
		equal(t, "exact "+query, mustSearch(t, v, Search{Query: mustParse(t, query), Mode: Exact, Page: everything}), Results{})
	}
}

func TestBestReadsAnyTextAsProse(t *testing.T) {
	v := orchard.view()
	var long strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&long, "word%d (", i)
	}
	for query, want := range map[string]string{
		`where is the "pond`: "Garden.md", "-pond OR": "Garden.md", "tag:hedge [": "Garden.md", "/(dusk/": "Irrigation.md",
		long.String() + " dusk": "Irrigation.md", "->": "Arrows.md", "Which volcano is it?": "Steel.md",
	} {
		if got := best(t, v, query).paths(); len(got) == 0 || got[0] != want {
			t.Errorf("%.40q: got %q, want %q first", query, got, want)
		}
	}
	twins := vault{"A.md": "ink", "B.md": "pen"}.view()
	equal(t, "a repeated word", best(t, twins, "ink pen pen").paths(), []string{"B.md", "A.md"})
	equal(t, "partial", []bool{best(t, twins, "ink pen").Partial, best(t, twins, "Ink?").Partial}, []bool{true, false})
}

func TestTyposAreCorrectedFromTheVault(t *testing.T) {
	v := orchard.view()
	for query, want := range map[string][2]string{
		"Gardn?":          {"garden?", "Garden.md"},
		"drip irigatoin":  {"drip irrigation", "Irrigation.md"},
		"warden pond":     {"garden pond", "Garden.md"}, // the other word decides
		"warden blade":    {"harden blade", "Steel.md"},
		"drip at dwn":     {"drip at dawn", "Irrigation.md"},
		"gardens, hedges": {"", "Garden.md"},
	} {
		found := best(t, v, query)
		equal(t, query, [2]string{found.Corrected, append(found.paths(), "")[0]}, want)
	}
	for _, query := range []string{"dwn", "garden2", "xylophone"} {
		equal(t, query, best(t, v, query).Corrected, "")
	}
	auto := search(t, v, "hedje")
	equal(t, "auto", []any{auto.Total, auto.Corrected, auto.Related},
		[]any{0, "hedge", []Hit{{"Garden.md", []Match{{Line: 1, Text: orchard["Garden.md"]}}}}})
	auto = search(t, v, "hedje dusk")
	equal(t, "auto, in part", [][]string{auto.paths(), auto.related()}, [][]string{{"Irrigation.md"}, {"Garden.md"}})
	equal(t, "a phrase", search(t, v, `"hedje"`), Results{})

	hidden := viewOf(orchard.index().Scope(func(path string) bool { return path != "Garden.md" }))
	equal(t, "from a hidden note", best(t, hidden, "hedje"), Results{})
	equal(t, "beside a hidden note", best(t, hidden, "garden").Corrected, "harden")
	equal(t, "from an excluded note", mustSearch(t, v, Search{Query: mustParse(t, "hedje"), Excluded: []string{"Garden"}}), Results{})
}

func TestEachLanguageOfAVaultIsStemmedAsItself(t *testing.T) {
	v := vault{
		"en.md": "The student and the studio", "en2.md": "The case studies and notes",
		"de.md": "Die Häuser und der Garten", "de2.md": "Die Miete und der Garten",
		"ru.md": "Мы говорили о красной книге", "ar.md": "ذهبت إلى المكتبة",
		"zh.md": "他在北京工作", "zh2.md": "北方的京剧，北北京",
		"zh3.md": "北方北面北边，作为工人",
	}.view()
	for query, want := range map[string][]string{
		"the study": {"en2.md"}, "Haus Garten": {"de.md", "de2.md"}, "красный": {"ru.md"}, "بالمكتبة": {"ar.md"},
		"谁在北京工作？": {"zh.md", "zh2.md"},
	} {
		found := best(t, v, query)
		equal(t, query, []any{found.paths(), found.Corrected, len(found.Hits[0].Matches)}, []any{want, "", 1})
	}
	// A character of a pair is not the pair.
	v = vault{"A.md": "雨 东京", "B.md": "雨 北北北北", "C.md": "北京"}.view()
	equal(t, "pairs", search(t, v, "雨 OR 北京").paths(), []string{"C.md", "A.md", "B.md"})
}

func TestMeaningIsFusedWithWordsAndPagesAgree(t *testing.T) {
	files := vault{"Auto.md": "Intro\n\nThe automobile needs oil.", "Both.md": "car car, my automobile", "Far.md": "tea", "New.md": "x"}
	for i := range 130 {
		files[fmt.Sprintf("Words %03d.md", i)] = "a long train with one car in it"
	}
	v := files.view()
	s := Search{Query: mustParse(t, "car"), Mode: Best, Page: everything, Meaning: func(n index.Note) (float32, int, bool) {
		if at := strings.Index(n.PeekText(), "The automobile"); at >= 0 || n.Path() == "Both.md" {
			return 0.9, max(at, 0), true
		}
		return 0.5, 0, n.Path() != "New.md"
	}}
	all := mustSearch(t, v, s)
	equal(t, "fused", []any{all.paths()[:3], all.Total, all.Unembedded}, []any{[]string{"Both.md", "Auto.md", "Words 000.md"}, 132, 1})
	equal(t, "its line", all.Hits[1].Matches, []Match{{Line: 3, Text: "The automobile needs oil."}})
	var paged []string
	for s.Page = (index.Page{Limit: 7}); s.Page.Offset < all.Total; s.Page.Offset += 7 {
		paged = append(paged, mustSearch(t, v, s).paths()...)
	}
	equal(t, "paged", paged, all.paths())

	s.Mode, s.Page = Auto, index.Page{Limit: 7}
	auto := mustSearch(t, v, s)
	equal(t, "auto", []any{auto.Total, auto.related(), slices.Contains(auto.paths(), "Auto.md")}, []any{131, []string{"Auto.md"}, false})
}

func TestPassagesTakeProseButKeepOperators(t *testing.T) {
	v := orchard.view()
	for query, want := range map[string][]string{
		`when does the "sprinkler irrigation" run`: {"Irrigation.md"},
		`when (roughly is dusk`:                    {"Irrigation.md"},
		"hedje":                                    {"Garden.md"},
		`"sprinkler irrigation"`:                   nil,
		"path:Steel where is the pond":             nil,
	} {
		q, err := ParseQuestion(query)
		if err != nil {
			t.Fatal(err)
		}
		budget := Budget{Chars: 900, Bytes: 900, Encode: func(p Passage) string { return p.Text }}
		found, err := BestPassages(background, v, Search{Query: q}, budget)
		var paths []string
		for _, p := range found.Passages {
			paths = append(paths, p.Path)
		}
		equal(t, query, []any{paths, err}, []any{want, nil})
	}
	if _, err := ParseQuestion(`tag:a the quote "is never closed`); err == nil {
		t.Error("faulty syntax was read as prose")
	}
}

func TestHoldingManyWordsInPassingEarnsALongNoteLittle(t *testing.T) {
	const question = "alder birch cedar elm fir hazel larch maple oak pine rowan spruce walnut willow yew"
	notes := vault{"Short.md": "alder birch", "Long.md": strings.ReplaceAll(question, " ", strings.Repeat("\nx", 200)+"\n")}
	for i := range 60 {
		notes[fmt.Sprint(i, ".md")] = "other"
	}
	equal(t, "best", best(t, notes.view(), question).paths(), []string{"Short.md", "Long.md"})
}

func TestAWordThatIsThereOnlyInAnotherFormOrEndingIsRelated(t *testing.T) {
	v := vault{"A.md": "pruning gardens", "B.md": "красные розы"}.view()
	for query, want := range map[string][]any{
		"pruned": {[]string{"A.md"}, ""}, "роза": {[]string{"B.md"}, ""}, "gardesn": {[]string{"A.md"}, "gardens"},
	} {
		found := search(t, v, query)
		equal(t, query, []any{found.related(), found.Corrected}, want)
		equal(t, query+" in full", found.Total, 0)
	}
}
