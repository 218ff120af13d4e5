package dataview_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/dataview"
)

const queries = `
LIST FROM "Books"                                           → Dune; Emma; Zola
list from "Books/Emma" or "Bookshop.md" // or "Herbert"     → Emma; Bookshop
LIST FROM #BOOK AND -(#desert OR "Books/Old")               → Emma
LIST FROM #sand OR #book AND "Books/Emma"                   → Emma
LIST FROM [[Herbert]] AND !"Books"                          → Log 2027-03-15
LIST FROM [[Sequel]] | [[]]                                 → Dune; Herbert
LIST FROM outgoing([[]])                                    → Emma; Herbert
LIST rating FROM "Books" SORT rating DESC LIMIT 2           → Zola "high"; Dune 9
LIST⏎SORT file.name DESC⏎LIMIT 3⏎SORT rating⏎LIMIT -1       → Log 2027-03-15; Herbert
LIST WHERE rating < 8 AND file != this.file LIMIT 2         → Emma; Bookshop
TABLE rating * 2 AS "x 2", row["rating"] FROM "Books" WHERE rating - 1 → Dune 18 9; Emma 14 7
TABLE rows.file.name, g FROM #book FLATTEN genres AS g GROUP BY g → "epic": ["Dune","Emma"] "epic"; "novel": ["Emma"] "novel"; "sf": ["Dune"] "sf"
LIST length(rows) GROUP BY typeof(rating) = "number" GROUP BY 1 → 1: 2
LIST x FROM "Books" FLATTEN file.aliases AS x               → Dune "Arrakis"; Dune "Dune I"
CALENDAR file.day WHERE file.day                            → Log 2027-03-15 "2027-03-15"
TABLE cost, area WHERE file.tasks                           → Log 2027-03-15 1 "home"
LIST [L.line, L.parent, L.fullyCompleted, L.link, L.tags] FLATTEN file.lists AS L WHERE L.due → Log 2027-03-15 [2,null,false,"[[Log 2027-03-15.md#^p]]",["#diy"]]
TASK                                                        → 3; 4; 6; 8
TASK WHERE area = "home" AND !completed                     → 3; 6
TASK WHERE completion OR lineCount = 2 OR outlinks SORT text → 6; 4; 8
TASK GROUP BY checked GROUP BY length(rows)                 → [2,false]: 3; [2,false]: 6; [2,true]: 4; [2,true]: 8
TASK GROUP BY section SORT key DESC LIMIT 1                 → "[[Log 2027-03-15.md#Later]]": 8
`

func TestQueries(t *testing.T) { wantAnswers(t, queries) }

const mistakes = `
                               → line 1, column 1: expected TABLE, LIST, TASK or CALENDAR, but the query ends
LIST⏎FROM Books                → line 2, column 6: expected a source: "folder", #tag
LIST WHERE é == 1              → line 1, column 14: expected an operator, but found "=="; to compare, write =
LIST WHERE a = 'x'             → column 16: expected a value, a field or a function, but found "'x'"; strings take double
TABLE a,⏎FROM #x               → line 2, column 1: expected a value
TABLE a ORDER BY a             → column 9: expected WHERE, SORT, GROUP BY, FLATTEN, LIMIT or the end of the query, but found "ORDER"; write SORT
LIST SORT BY a                 → SORT takes no BY
LIST WHERE a FROM #x           → column 14: expected FROM only once
LIST WHERE (a                  → column 14: expected an operator or )
LIST "open                     → column 6: expected a " to close
LIST size(a)                 → column 6: expected a function, but there is none called "size"
LIST tags.contains("a")        → as in contains(whole, part)
LIST round()                   → expected the arguments of round(number, digits?), but found 0
LIST date(2027-02-30)          → column 11: expected a date such as
LIST dur(3 fortnights)         → column 10: expected a duration such as
LIST LIMIT "2"                 → column 6: expected a number after LIMIT
LIST FROM csv("no.csv")        → column 15: expected a .csv file
LIST⏎lower(file.size)          → line 2, column 1: expected a string as argument 1 of lower(text), but found a number, in "Books/Dune.md"; all 6 rows fail
= 1 + null                     → column 5: + does not work on a number and null
= regextest("(", "a")          → the regular expression is not valid
= date(today) + dur(9999999999 yr) → the date is out of range
`

func TestAMistakeGivesItsPlaceAndWhatWasExpected(t *testing.T) {
	for text, want := range cases(mistakes) {
		_, err := run(t.Context(), text, request(shelf))
		if _, placed := errors.AsType[*query.Error](err); !placed || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestALikelySlipIsWarnedOf(t *testing.T) {
	for text, want := range cases(`
		LIST rating - 1 FROM "Books" → 1 of 3 rows failed and are left out, as in Dataview; the first at line 1, column 13
		LIST WHERE born < "2000-01-01" → line 1, column 17: a date is compared with a string
		LIST WHERE "7" = rating        → a number is compared with a string
		LIST WHERE born > 2000-01-01   → line 1, column 19: this is a subtraction
		LIST WHERE ratng > 7 OR ratng  → line 1, column 12: no row has a field "ratng"
		LIST WHERE born < today        → write date(today)
		TABLE rating GROUP BY rating > 1 → under rows
		= rating                       → has only this
		LIST file.title                → line 1, column 10: file has no field "title"
		LIST FROM "books/"           → the source "books/" holds no notes
		LIST FROM outgoing([[Gone]]) → there is no note "Gone"`) {
		result, err := run(t.Context(), text, request(shelf))
		if err != nil || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], want) {
			t.Errorf("%s: %+v, %v", text, result, err)
		}
	}
}

func TestInlineFields(t *testing.T) {
	for note, want := range cases(`
		a:: 1, 2                       → [1,2]
		a:: x, 2                       → "x, 2"
		a:: "x",                       → ["x"]
		a:: 5 miles                    → "5 miles"
		a:: 1h 5m                      → 3900000
		a:: 2027-01-03 14:05           → "2027-01-03 14:05"
		a:: #x, True, null, ![[N]]     → ["#x",true,null,"[[N.md]]"]
		> **A**:: x                    → "x"
		b.a:: 1                        → null
		x [a:: [1] \] (2)] (a:: 3) y   → ["[1] \\] (2)",3]
		[b:: 1][a:: 2]                 → null
		a:: 1 [b:: 2]                  → null
		[b:: (a:: 1)] [a:: open        → null
		---⏎a: 1⏎---⏎a:: 3⏎- a:: 2      → [1,2,3]
		- [ ] [a:: 1]⏎  - x⏎    (a:: 2) → 2
		~~~⏎a:: 1⏎~~~                  → 1`) {
		for _, ending := range []string{"\n", "\r\n"} {
			vault := &memoryVault{files: map[string]string{"N.md": strings.ReplaceAll(note+"\n", "\n", ending)}}
			if got := answer(t, "LIST a", request(vault)); got != "N "+want {
				t.Errorf("%q: got %s, want %s", note, got, want)
			}
		}
	}
}

func TestAPageHasTheDatesOfItsPlainItemsButNotOfItsTasks(t *testing.T) {
	vault := &memoryVault{files: map[string]string{
		"A.md": "- [ ] a 📅 2027-01-01\n- b 📅 2027-01-02\n", "B.md": "- [ ] a 📅 2027-01-01\n  b ⏳ 2027-01-02\n",
	}}
	if got := answer(t, "TABLE due, scheduled", request(vault)); got != `A "2027-01-02" null; B null null` {
		t.Error(got)
	}
}

func TestAReaderSeesLabelsAndEachTaskOnce(t *testing.T) {
	r := request(shelf)
	r.Markdown = true
	table, err := run(t.Context(), `TABLE author, read-on, genres, none FROM #sand`, r)
	const want = `["File","[[Books/Dune]]",{"author":"[[Herbert|Frank]]","read-on":"January 31, 2027","genres":"sf, epic","none":"\\-"}]`
	if err != nil || asJSON(t, []any{table.LabelColumn, table.Rows[0].Label, table.Rows[0].Values}) != want {
		t.Errorf("%+v, %v", table, err)
	}
	tasks, err := run(t.Context(), `TASK WHERE status = " " FLATTEN upper(symbol + status) + line AS visual`, r)
	if err != nil || tasks.Total != 1 || tasks.Rows[0].Text != "- 2" || tasks.Rows[0].Children[1].Children[0].Line != 6 {
		t.Errorf("%+v, %v", tasks, err)
	}
}

func TestThePagesOfASortFitTogether(t *testing.T) {
	vault := &memoryVault{files: map[string]string{}}
	for i := range 60 {
		vault.files[fmt.Sprintf("%02d.md", i)] = fmt.Sprintf("n:: %d\nspan:: %s\nodd:: %s\n",
			i*37%11, []string{"1 week", "7 days", "1 day"}[i%3], []string{"1", "2", "x", "3"}[i%4])
	}
	for _, text := range []string{
		"LIST n SORT n DESC%s", "LIST odd - 1 SORT n%s", "LIST SORT span DESC%s", "LIST odd - 1 SORT n, odd DESC%s LIMIT 22",
		"LIST SORT n%s LIMIT -9 SORT odd", "LIST length(rows) GROUP BY n SORT length(rows)%s",
	} {
		r := query.Request{Vault: vault, Now: now, Count: 100}
		// A command after the sort leaves it no rows to pass over.
		whole := answer(t, fmt.Sprintf(text, " WHERE true"), r)
		var pages []string
		for r.Count = 4; r.Offset < 60; r.Offset += r.Count {
			pages = append(pages, answer(t, fmt.Sprintf(text, ""), r))
		}
		if got := strings.TrimRight(strings.Join(pages, "; "), "; "); got != whole || strings.Count(whole, ";") < 10 {
			t.Errorf("%s\n got %s\nwant %s", text, got, whole)
		}
	}
}

func TestAPageCountsOnlyTheRowsThatWork(t *testing.T) {
	r := request(shelf)
	r.Offset, r.Count = 1, 1
	result, err := run(t.Context(), "LIST rating + 1 SORT file.name", r)
	if err != nil || result.Total != 3 || len(result.Rows) != 1 || result.Rows[0].Path != "Books/Emma.md" {
		t.Errorf("%+v, %v", result, err)
	}
}

const (
	hundred  = `split("x" * 100, "")`
	doubled  = `reduce(slice(` + hundred + `, 50), (a, b) => [a, a])`
	longList = `split("x" * 50000, "")`
)

var demanding = map[string]string{
	"nested FLATTEN": "LIST" + strings.Repeat(" FLATTEN "+hundred+" AS x", 5),
	"long string":    `= "x" * 1000000000`,
	"growing string": `= reduce(` + hundred + `, (a, b) => a + a)`,
	"growing list":   `= reduce([list(1)] + ` + hundred + `, (a, b) => a + a)`,
	"shared list":    "= " + doubled,
	"shared as text": "= string(" + doubled + ")",
	"shared, flat":   "= flat(" + doubled + ", 99)",
	"kept keys":      `LIST FLATTEN ` + hundred + ` SORT "x" * 4000000`,
	"deep value":     `= reduce(` + longList + `, (a, b) => [a])`,
	"recursion":      `= ((f) => f)((f) => map([f], f))((f) => map([f], f))`,
	"padding":        `= padleft("", 1000000000)`,
	"replacement":    `= regexreplace("x" * 100000, "x", "y" * 1000)`,
	"regex size":     `= regextest("(abcdefgh){1000}", "a")`,
	"steps":          `LIST WHERE any(` + hundred + `, (x) => regextest("[ab]{900}", "x" * 400000))`,
	"parentheses":    "= " + strings.Repeat("(", 1000),
	"parts":          "= 1" + strings.Repeat("+1", 20000),
	"source":         "LIST" + strings.Repeat(" ", 300<<10),
}

func TestADemandingQueryIsRefused(t *testing.T) {
	for name, text := range demanding {
		t.Run(name, func(t *testing.T) {
			if _, err := run(t.Context(), text, request(shelf)); !errors.Is(err, query.ErrTooLarge) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAQueryStopsWhenItsCallerHasGone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := run(ctx, "LIST", request(shelf)); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestReferences(t *testing.T) {
	kinds := map[query.RefKind]string{
		query.RefUnparsed: "?", query.RefLink: "link", query.RefPath: "path", query.RefFolder: "folder",
		query.RefSource: "source", query.RefName: "name", query.RefTag: "tag", query.RefProperty: "property",
	}
	for text, want := range cases(`
		LIST FROM "A" or -#b/c and [[ D#e|f]] or outgoing([[]]) → source A "N w"; tag #b/c !; link D#e N w
		LIST WHERE file.folder = "A" or "a.md" != this.file.path or contains(file.name, "A") → folder A "N w"; path a.md "N w"; name~ A "N w"
		LIST WHERE econtains(file.tags, ["#a"]) or contains(list("A"), file.folder) → tag #a "N w"; folder A "N w"
		LIST WHERE startswith(file.path, "A/") or lower(file.folder) = "a" or "A" = "A" → path^ A/ "N w"; ? "a" -
		TABLE x, this.y, row["z"], link("L").w, v.u → property x row["N w"]; property y ["N w"]; property z "N w"; link L "N w"; property w ["N w"]; property v row["N w"]; property u -
		LIST map(rows.x, (y) => y + g + key) FLATTEN a GROUP BY 1 AS g → property x ["N w"]; property a !
		TASK WHERE due and !completed and path = "a.md" → property due -; path a.md "N w"
		= x + this.y → property y ["N w"]
		LIST FROM → ? LIST FROM -`) {
		refs := dataview.References(text)
		if dataview.IsInline(text) {
			refs = dataview.InlineReferences(text)
		}
		var got []string
		for _, ref := range refs {
			written, ok := "-", true
			if ref.Write != nil {
				written, ok = ref.Write("N w")
			}
			if !ok {
				written = "!"
			}
			got = append(got, fmt.Sprint(kinds[ref.Kind], []string{"", "~", "^"}[ref.Match], " ", ref.Value, " ", written))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s\n got %s\nwant %s", text, strings.Join(got, "; "), want)
		}
	}
}
