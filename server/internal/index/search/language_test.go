package search

import (
	"slices"
	"strings"
	"testing"
)

// Each case lists the notes that a query must find, and those that it must not.
func TestLanguage(t *testing.T) {
	type notes = []string
	front := func(yaml string) string { return "---\n" + yaml + "\n---\nbody\n" }
	cases := []struct {
		query   string
		yes, no notes
	}{
		{`ink pen`, notes{"pen\n\nink", "INK, Pen"}, notes{"ink", "pen"}},
		{`ink`, notes{"pink", "inks", "_ink_"}, notes{"in k"}},
		{`"ink"`, notes{"ink", "(Ink)", "_ink_", "pink ink", "墨ink墨"}, notes{"pink", "inks", "ink2"}},
		{`"red ink"`, notes{"a red ink.", "red\u00a0ink"}, notes{"red inks", "bored ink", "ink red", "red\nink"}},
		{`“red ink”`, notes{"red ink"}, notes{"ink red"}},
		{`"say \"hi\""`, notes{`say "hi"`, "say “hi”"}, notes{"say hi"}},
		{`"C:\\new"`, notes{`C:\new`}, notes{"C:new"}},
		{`"한국"`, notes{"한국어를", "\u1112\u1161\u11ab\u1100\u116e\u11a8"}, notes{"한 국", "하국"}},
		{`aa bb OR cc`, notes{"aa bb", "cc"}, notes{"aa", "bb"}},
		{`aa (bb OR cc)`, notes{"aa bb", "cc aa"}, notes{"cc", "aa"}},
		{`xx or yy AND`, notes{"xx or yy and"}, notes{"xx yy"}},
		{`-aa`, notes{"bb", ""}, notes{"aa"}},
		{`-(aa bb)`, notes{"aa", "bb", ""}, notes{"aa bb"}},
		{`/^\d+ /`, notes{"x\n12 a", "\ufeff1 a"}, notes{"a 12 b"}},
		{`/ink$/`, notes{"ink\nx", "Ink\r\nx", "ink"}, notes{"inks"}},
		{`/red\s+ink/`, notes{"red\n ink", "red\u00a0ink"}, notes{"redink"}},
		{`/a\nb/`, notes{"a\nb", "a\r\nb"}, notes{"a b"}},
		{`/[/]x\/y/`, notes{"/x/y"}, notes{"x/y"}},
		{`/ink(?!s)/`, notes{"inky"}, notes{"inks"}},
		{`/(?<=\$)\d\d/`, notes{"é $12"}, notes{"12"}},
		{`/\b(\w+) \1\b/`, notes{"the the"}, notes{"the then"}},
		{`/\u00e9t[^]/`, notes{"ÉT\n"}, notes{"et "}},
		{`/чай|coffee/`, notes{"ЧАЙ", "coffees"}, notes{"tea"}},
		{`line:/^a.*z$/`, notes{"x\nabz\r\ny"}, notes{"a\nz"}},
		{`/usr/bin`, notes{"/usr/bin/env"}, notes{"usr bin"}},
		{`match-case:Ink`, notes{"Inks", "Ínk"}, notes{"ink"}},
		{`match-case:(Ink ignore-case:PEN)`, notes{"Ink pen"}, notes{"ink pen"}},
		{`match-case:/Ink/`, notes{"Ink"}, notes{"ink"}},
		{`tag:#work`, notes{"#work", "#Work/q1", front("tags: [work]")}, notes{"work", "#workshop", "#home/work", "`#work`", "```\n#work\n```"}},
		{`TAG:work`, notes{"#work"}, notes{"work"}},
		{`tag:(aa OR bb) -tag:cc`, notes{"#aa", "#bb"}, notes{"#aa #cc", "aa"}},
		{`tag:/^#w.*k$/`, notes{"#work"}, notes{"#works", "work"}},
		{`#work`, notes{"`#work`"}, notes{"work"}},
		{`line:(aa bb)`, notes{"bb aa"}, notes{"aa\nbb"}},
		{`line:(aa tag:bb)`, notes{"aa #bb"}, notes{"aa\n#bb"}},
		{`-line:aa`, notes{"bb\ncc"}, notes{"bb\naa"}},
		{`line:(aa -bb)`, notes{"aa bb\naa"}, notes{"aa bb\ncc"}},
		{`block:(aa bb)`, notes{"aa\nbb"}, notes{"aa\n\nbb", "- aa\n- bb"}},
		{`section:(aa bb)`, notes{"# aa\n\nbb", "aa\n\nbb\n# h"}, notes{"# h\naa\n## sub\nbb"}},
		{`task:aa`, notes{"- [ ] aa", "> 1. [x] aa"}, notes{"- aa", "aa\n- [ ] bb"}},
		{`task-todo:aa`, notes{"- [ ] aa"}, notes{"- [x] aa", "- [/] aa"}},
		{`task-done:aa`, notes{"- [x] aa", "- [-] aa"}, notes{"- [ ] aa"}},
		{`task:(aa bb)`, notes{"- [ ] aa bb"}, notes{"- [ ] aa\n- [ ] bb"}},
		{`task-todo:""`, notes{"- [ ] aa"}, notes{"- [x] aa", "aa"}},
		{`task-todo:`, notes{"- [ ] aa"}, notes{"- [x] aa"}},
		{`[status]`, notes{front("Status: a"), front("status:")}, notes{"status", front("statuses: a")}},
		{`[status:draft]`, notes{front("status: Drafted"), front("status: [a, draft]")}, notes{front("other: draft"), front("status: done")}},
		{`[status:"draft"]`, notes{front("status: draft")}, notes{front("status: drafted")}},
		{`[status:draft OR done]`, notes{front("status: done")}, notes{front("status: open")}},
		{`[status:-done]`, notes{front("status: open")}, notes{front("status: [open, done]"), "none"}},
		{`[(aa OR bb):/^x\d$/]`, notes{front("bb: x1")}, notes{front("cc: x1"), front("aa: x12")}},
		{`[due date:2027]`, notes{front("due date: 2027-01-03")}, notes{front("due: 2027")}},
		{`["due date"]`, notes{front("due date: 1")}, notes{front("date: 1")}},
		{`[up:[[My Plan]]]`, notes{front(`up: "[[My Plan]]"`)}, notes{front("up: My Plan")}},
		{`[at:12:30]`, notes{front(`at: "12:30"`)}, notes{front("at: 12")}},
		{`[status:null]`, notes{front("status:")}, notes{front(`status: ""`), front("status: []"), front("a: b")}},
		{`[pages:>10]`, notes{front("pages: 100"), front("pages: [1, 11]")}, notes{front("pages: 10"), front("pages: 9"), front("pages: many")}},
		{`[pages:<10]`, notes{front("pages: 9.5")}, notes{front("pages: 10"), front("pages:")}},
		{`[pages:>=-1 <=1]`, notes{front("pages: -1"), front("pages: 1")}, notes{front("pages: 2")}},
		{`[day:>2027-01-03]`, notes{front("day: 2027-02-01")}, notes{front("day: 2026-12-31")}},
		{`[read:TRUE]`, notes{front("read: true")}, notes{front("read: false"), front("read: untrue")}},
		{`[read:FALSE]`, notes{front("read: false")}, notes{front("read: true"), front("read:")}},
		{`[read:EMPTY]`, notes{front("read:"), front(`read: ""`), front("read: []")}, notes{front("read: false"), "none"}},
		{`cafe`, notes{"Café", "cafe\u0301", "ＣＡＦＥ", "ca\u00adfe"}, notes{"caf"}},
		{`Straße`, notes{"STRASSE"}, notes{"strase"}},
		{`istanbul`, notes{"İstanbul", "ıstanbul"}, nil},
		{`ΟΔΟΣ`, notes{"οδός"}, nil},
		{`كتب`, notes{"كَتَبَ"}, nil},
		{`don't`, notes{"don’t"}, notes{"dont"}},
		{`東京`, notes{"私は東京に住む"}, notes{"京東", "東の京"}},
		{`ガス`, notes{"都市ガスです", "カ\u3099ス", "ｶﾞｽ"}, notes{"カス"}},
		{`ス`, notes{"ガス", "スキー"}, notes{"ズ"}},
		{`ภาษา`, notes{"ผมพูดภาษาไทย"}, notes{"ภาพ ษา"}},
		{`किताब`, notes{"किताबें"}, notes{"कताब"}},
		{`📅`, notes{"due📅now"}, notes{"due"}},
		{`c++`, notes{"C++20"}, notes{"c+"}},
		{`->`, notes{"a"}, notes{"a > b"}},
		{`print(x)`, notes{"print(x)"}, notes{"print x"}},
		{`[[My Plan]]`, notes{"see [[my plan]]"}, notes{"my plan"}},
		{`https://example.org/a`, notes{"https://example.org/ab"}, notes{"example.org"}},
	}
	for _, c := range cases {
		files := vault{}
		var want []string
		for i, text := range slices.Concat(c.yes, c.no) {
			path := strings.Repeat("_", i+1) + ".md"
			if files[path] = text; i < len(c.yes) {
				want = append(want, path)
			}
		}
		results := search(t, files.view(), c.query)
		if got := slices.Sorted(slices.Values(results.paths())); !slices.Equal(got, want) || results.Partial {
			t.Errorf("%s found %v (partial %v), want %v among %q", c.query, got, results.Partial, want, files)
		}
	}
}

func TestNamesAndPaths(t *testing.T) {
	v := vault{
		"Work/2027/Plan.md": "text", "Work/map.png": "", "Home/Ink.md": "text", "Home/b.md": "ink plan",
		"Home/c.md": "---\naliases: [\"Ro\\x61dmap\"]\n---\n", "Books.base": "filters: ink",
		"Board.canvas": `{"nodes":[{"id":"ink","type":"text","text":"a\nsticky"}]}`,
	}.view()
	for query, want := range map[string][]string{
		`file:.png`:           {"Work/map.png"},
		`file:/\.base$/`:      {"Books.base"},
		`path:"Work/2027"`:    {"Work/2027/Plan.md"},
		`path:work -file:.md`: {"Work/map.png"},
		`file:work`:           nil,
		`map.png`:             nil,
		`ink`:                 {"Home/Ink.md", "Home/b.md"},
		`content:ink`:         {"Home/b.md"},
		`Plan.md`:             {"Work/2027/Plan.md"},
		`roadmap`:             {"Home/c.md"},
		`sticky`:              {"Board.canvas"},
		`-path:home -text`:    {"Board.canvas"},
	} {
		if got := slices.Sorted(slices.Values(search(t, v, query).paths())); !slices.Equal(got, want) {
			t.Errorf("%s found %v, want %v", query, got, want)
		}
	}
}

func TestFaultyQueries(t *testing.T) {
	for query, want := range map[string]string{
		"  ":                                     "empty",
		`a "b`:                                   "character 3 of the query, a quote is never closed",
		`(a b`:                                   "( is never closed",
		`[a:b`:                                   "[ is never closed",
		`a OR`:                                   "a term is missing",
		`OR a`:                                   "a term is missing",
		`- [ ]`:                                  "double quotes",
		`tag:`:                                   "tag: has nothing after it",
		`[a:>]`:                                  "> has nothing after it",
		`/(/`:                                    "not valid",
		`/[a/`:                                   "not valid",
		`/` + strings.Repeat("a{999}", 20) + `/`: "too large",
		strings.Repeat("(", 40) + "a":            "nested more than 32",
		strings.Repeat("-", 40) + "a":            "nested more than 32",
		strings.Repeat("a ", 129):                "more than 128 terms",
		strings.Repeat("a", 4097):                "the limit is 4096",
	} {
		if _, err := ParseQuery(query, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want an error with %q", query, err, want)
		}
	}
}
