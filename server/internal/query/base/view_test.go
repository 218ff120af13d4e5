package base_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/base"
)

func TestRows(t *testing.T) {
	const everything = "Bookshop, cover.png, Dune, Herbert, part 2, Part 10, Shelf.base"
	for text, want := range map[string]string{
		``:                                                everything,
		`filters: {or: []}`:                               everything,
		"\ufefffilters: rating > 4 \r\n":                  "Dune, part 2",
		`filters: {and: [read, rating < 9]}`:              "part 2",
		`filters: {or: [born, rating == 4]}`:              "Herbert, Part 10",
		`filters: {not: [rating, file.size]}`:             "Bookshop, Herbert, Shelf.base",
		`filters: {and: [rating, {not: [{or: [read]}]}]}`: "Part 10",
		`{filters: rating, views: [{filters: "!read"}, {filters: read}]}`:                          "Part 10",
		`{x: &f {and: [read]}, views: [{filters: *f}]}`:                                            "Dune, part 2",
		`views: [{sort: [{property: rating, direction: DESC}], limit: 4}]`:                         "Dune, part 2, Part 10, Bookshop",
		`views: [{sort: [{column: note.rating, direction: ASC}], limit: 4}]`:                       "Part 10, part 2, Dune, Bookshop",
		`views: [{filters: shelf, sort: [{property: shelf}, {property: rating, direction: ASC}]}]`: "part 2, Part 10, Dune",
		`{formulas: {f: "(1 / rating).toFixed(2)"}, views: [{sort: [formula.f], limit: 3}]}`:       "Dune, part 2, Part 10",
	} {
		if got := names(mustRun(t, text)); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

const summarised = `
filters: file.inFolder("Books")
formulas: {r: rating, d: 'if(finished.isType("date"), finished)'}
properties: {note.rating: {displayName: Stars}}
summaries: {Twice: values.mean() * 2}
views:
  - type: table
    name: Shelves
    order: [file.name, rating, note.my key]
    groupBy: {property: shelf, direction: DESC}
    sort: [{property: rating, direction: ASC}]
    summaries: {rating: Sum, formula.r: Twice}
  - {type: cards, name: Broken, filters: nonsense(1)}
`

func TestGroupsAndSummariesCoverMoreThanThePage(t *testing.T) {
	q := request(shelf)
	q.Offset, q.Count = 1, 2
	result, err := run(t.Context(), summarised, q)
	if err != nil {
		t.Fatal(err)
	}
	const want = `[3,{"rating":18,"formula.r":12},null,` +
		`"Books/Dune.md",{"file.name":"Dune","rating":9,"note.my key":"spaced"},` +
		`{"Value":["home"],"Count":2,"Summaries":{"rating":13,"formula.r":13}},` +
		`"Books/Old/part 2.md",{"file.name":"part 2","rating":5,"note.my key":null},` +
		`{"Value":"attic","Count":1,"Summaries":{"rating":5,"formula.r":10}}]`
	parts := []any{result.Total, result.Summaries, result.Warnings}
	for _, row := range result.Rows {
		parts = append(parts, row.Path, row.Values, row.Group)
	}
	if got := asJSON(t, parts); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestBuiltInSummaries(t *testing.T) {
	for summary, want := range map[string]string{
		"rating: Average": "6", "rating: Min": "4", "rating: Max": "9", "rating: Sum": "18", "rating: Range": "5",
		"rating: Median": "5", "rating: Stddev": "2.160246899469287", "rating: Empty": "4", "rating: Filled": "3",
		"finished: Earliest": `"2026-12-01"`, "finished: Latest": `"2027-01-31"`, "finished: Range": "5270400000",
		"read: Checked": "2", "read: Unchecked": "1", "read: unique": "2", "missing: Average": "null",
	} {
		if got := asJSON(t, mustRun(t, "views: [{summaries: {"+summary+"}}]").Summaries[0].Value); got != want {
			t.Errorf("%s = %s, want %s", summary, got, want)
		}
	}
}

func TestViewsAreChosenByName(t *testing.T) {
	view, err := base.Compile(summarised, "shelves")
	if err != nil || view.Name != "Shelves" || len(view.Views) != 2 || view.Columns[1].DisplayName != "Stars" {
		t.Fatalf("got %+v, %v", view, err)
	}
	if _, err := base.Compile(summarised, "Other"); !errors.Is(err, base.ErrNoView) || !strings.Contains(err.Error(), `"Shelves", "Broken"`) {
		t.Errorf("got %v", err)
	}
}

func TestWhatIsUnknownIsNamedBeforeAnyRowIsSeen(t *testing.T) {
	for text, want := range map[string]string{
		`filters: false && nonsense(1)`:                   `line 1, column 10: the Bases language has no function "nonsense"`,
		`filters: not(empty(a))`:                          `no function "not"`,
		`filters: contains(a, "b")`:                       "x.contains(…)",
		`filters: if(false, a.shout())`:                   `no function "shout"`,
		`filters: this.file.title`:                        `no field "title"`,
		`filters: a.asFile().rating`:                      `no field "rating"`,
		`filters: formula.none`:                           `no formula "none"`,
		`filters: a.slice()`:                              "slice() is given 0 arguments",
		`filters: a = 1`:                                  `'=' is not part`,
		`filters: a == “b”`:                               `'“' is not part`,
		`filters: a and b`:                                `found "and"`,
		`filters: (a`:                                     `expected ")", found the end`,
		`filters: a == "b`:                                "is not closed",
		`filters: /(?=a)/.matches(b)`:                     "lookaround",
		`filters: a > date("tomorrow")`:                   "is not a date",
		`filters: a.isType("text")`:                       `no type "text"`,
		`filters: !done`:                                  "put quotes around",
		`filters: [a]`:                                    "expected a filter",
		`filters: {xor: [a]}`:                             `no operator "xor"`,
		`filter: a`:                                       `write "filters"`,
		`{filters: a, filters: b}`:                        "appears twice",
		`{x: &x {filters: a}, views: [{<<: *x}]}`:         "merge keys",
		`filters: "a`:                                     "not valid YAML at or after line 1",
		"views:\n  - order: [a\n":                         "line 2: did not find",
		"a: 1\nb: 2\nc: d: e":                             "line 3: mapping values",
		`views: [{order: [file.colour]}]`:                 `no field "colour"`,
		`views: [{limit: few}]`:                           `"few"`,
		`views: [{sort: [{property: a, direction: UP}]}]`: `"UP"`,
		`views: [{summaries: {a: Mode}}]`:                 `no summary "Mode"`,
		`{filters: formula.a, formulas: {a: formula.b, b: formula.a}}`: `circle: "a", "b"`,
	} {
		if _, err := base.Compile(text, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestAFileThatAFilterFailsOnIsReported(t *testing.T) {
	for text, want := range map[string]string{
		`filters: finished.year > 2000`:                           "Dune, Part 10",
		`filters: {and: [rating, {not: [finished.year > 2026]}]}`: "Part 10",
		`filters: {or: [finished.year > 2026, rating == 5]}`:      "Dune, part 2",
	} {
		result := mustRun(t, text)
		if names(result) != want || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "part 2.md") {
			t.Errorf("%s gave %s, warning %q", text, names(result), result.Warnings)
		}
	}
	for _, text := range []string{`filters: file.mtime.yeer > 2000`, `filters: born.yeer > 1900`, `filters: rating.lower() == "a"`} {
		if _, err := run(t.Context(), text, request(shelf)); err == nil || !strings.Contains(err.Error(), "has no") {
			t.Errorf("%s, which works on no file, gave %v", text, err)
		}
	}
}

func TestLimits(t *testing.T) {
	aliases, chain := "a0: &a0 {and: [x, x]}\n", "filters: formula.f0\nformulas:\n"
	for i := range 100 {
		if i < 30 {
			aliases += fmt.Sprintf("a%d: &a%[1]d {and: [*a%d, *a%[2]d]}\n", i+1, i)
		}
		chain += fmt.Sprintf("  f%d: formula.f%d\n", i, i+1)
	}
	const hundred = `"x".repeat(100).split("")`
	for name, text := range map[string]string{
		"file size":       strings.Repeat("# padding\n", 30_000),
		"aliases":         aliases + "filters: *a30",
		"alias of itself": "filters: &a {and: [*a]}",
		"formula chain":   chain,
		"brackets":        showing(strings.Repeat("(", 100) + "1" + strings.Repeat(")", 100)),
		"long expression": showing(strings.Repeat("1+", 6000) + "1"),
		"repeat":          showing(`"x".repeat(1e12)`),
		"replace":         showing(`"x".repeat(1e5).replace("x", "y".repeat(1e5))`),
		"regex replace":   showing(`"x".repeat(1e3).replace(/x+/, "$&".repeat(1e5))`),
		"regex size":      showing(`/(abcdefgh){1000}/.matches("a")`),
		"join":            showing(hundred + `.join("y".repeat(1e6))`),
		"doubling text":   showing(hundred + `.reduce(acc + acc, "x")`),
		"doubling list":   showing(hundred + `.reduce([acc, acc], 1)`),
		"deep list":       showing(hundred + `.reduce([acc], 1)`),
		"large row":       showing(hundred + `.map("x".repeat(1e6).length)`),
		"steps":           "filters: " + `'"x".repeat(1e3).split("").map(this.long.contains("y"))'`,
	} {
		vault := memoryVault{"Dune.md": {}, "People/Herbert.md": {Properties: properties("long", strings.Repeat("x", 1<<20))}}
		if _, err := run(t.Context(), text, request(vault)); !errors.Is(err, base.ErrTooLarge) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := run(ctx, "", request(shelf)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
