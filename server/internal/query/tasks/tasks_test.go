package tasks_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown/task"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/tasks"
)

// notes holds each file's text. Tasks queries follow no links.
type notes map[string]string

func (n notes) Paths() []string                              { return slices.Sorted(maps.Keys(n)) }
func (n notes) Text(path string) string                      { return n[path] }
func (notes) Derived(_ string, _ any, derive func() any) any { return derive() }
func (notes) Resolve(string, string) (string, bool)          { return "", false }
func (notes) Backlinks(string) []string                      { return nil }

func (n notes) DerivedAt(_ any, derive func(string) any) func(int) any {
	paths := n.Paths()
	return func(place int) any { return derive(paths[place]) }
}

func (n notes) File(path string) query.File {
	return query.File{Properties: query.FromProperties(markdown.Scan(n[path]).Properties)}
}

// wednesday is late in a zone where UTC is already on the next day.
var wednesday = time.Date(2027, 3, 10, 23, 0, 0, 0, time.FixedZone("west", -5*60*60))

// Each task's first word is its name.
var vault = notes{
	"Home.md": "---\nwanted: '#y'\nlines: [not done, has id]\n---\n- [ ] a 🆔 one ⏫ 📅 2027-03-10 #x\n  - note\n\t- [/] b ⛔ one 🛫 2027-03-12\n",
	"Work/Plan.md": "\ufeff# Q1\r\n> - [x] c (old) ✅ 2027-03-01 #x #y\r\n\r\n- [ ] d 🔁 every Monday ⏳ 2027-03-08\r\n- [-] e 📅 2027-02-30\r\n" +
		"```\r\n- [ ] code\r\n```",
	"Work/Log/2027-03-09.md": "---\nTQ_extra_instructions: |\n  # mine\n  no tags\n---\n- [?] f [due:: 2027-03-11] ⏬",
	"Sketch.md":              "---\nexcalidraw-plugin: parsed\n---\n## Drawing\n```json\n{}\n- [ ] payload\n```\n",
}

func run(v notes, source, this string, settings tasks.Settings) (*query.Result, error) {
	program, err := tasks.Compile(source, settings)
	if err != nil {
		return nil, err
	}
	return program.Run(context.Background(), query.Request{Vault: v, This: this, Now: wednesday, Count: 100, Markdown: true})
}

func names(rows []query.Row) string {
	var out []string
	for i, row := range rows {
		if row.Group != nil && (i == 0 || rows[i-1].Group != row.Group) {
			out = append(out, fmt.Sprint(row.Group.Value, ":"))
		}
		if out = append(out, strings.Fields(row.Text)[0]); row.Children != nil {
			out = append(out, "("+names(row.Children)+")")
		}
	}
	return strings.Join(out, " ")
}

var defaults = tasks.Settings{Rules: task.Defaults()}

var answers = map[string]string{
	"": "b a d f c e", "NOT Done\nlimit to 2 tasks": "b a", "done": "c e", "status.type is not todo": "b c e",
	"status.name includes unk": "f", "due today": "a", "has due date": "a e", "due date is invalid": "e", "due before 2030": "a",
	"starts after 2027-04": "a d f c e", "happens this week": "b a d", "no happens date": "f c", "done in last week": "c",
	"priority is above none": "a", "priority low": "", "priority is not none": "a f", "exclude sub-items\nhas depends on": "",
	"is blocked": "b", "is blocking": "a", "recurrence includes week on monday": "d", "tag does not include x": "b d f e",
	"description includes #X": "a c", "description includes 2027": "f", `description regex matches /^(?!A)[A-C]/i`: "b c",
	"heading includes q1": "d c e", "root includes work/\nfolder does not include log": "d c e", "filename regex matches /^\\d/": "f",
	"(has id) OR (done) AND (has tags)": "a c", "((has id) OR (done)) AND NOT (has tags)": "e", "(done) XOR (has tags)": "a e",
	"NOT(done)AND(no tags)": "b d f", "(description includes (old) #x) OR (has id)": "a c", "[description includes (old)] OR [has id]": "a c",
	`"done" AND "has tags"`: "c", "(has id) OR \\\n   (is recurring) {{! why }}": "a d",
	"sort by description reverse": "f e d c b a", "sort by due": "e a b d f c", "sort by tag 2\nlimit 2": "c a",
	"sort by status reverse\nsort by path\nlimit 3": "c e b", "has tags\ngroup by tags": "#x: a c #y: c",
	"group by due\nlimit groups 1":                       "Invalid due date: e 2027-03-10 Wednesday: a No due date: b",
	"done\ngroup by root\ngroup by status.type reverse":  "[Work/ CANCELLED]: e [Work/ DONE]: c",
	"not done\nlimit 3\ngroup by urgency":                "14.80: a 6.95: d -1.05: b",
	"has tags\ngroup by backlink":                        "[[Home]]: a [[Plan#Q1|Plan > Q1]]: c",
	"done\nview columns by priority\nshort\nhide tags":   "Normal priority: c e",
	"preset this_file\nshow tree":                        "a (note (b))",
	"preset this_folder_only":                            "b a",
	"tags include {{query.file.property('Wanted')}}":     "c",
	`{{query.file.property('lines').join('\n')}}`:        "a",
	"path does not include {{ query.file.filename }}\n#": "d f c e",
}

func TestQueries(t *testing.T) {
	for source, want := range answers {
		result, err := run(vault, source, "Home.md", defaults)
		if err != nil {
			t.Errorf("%q: %v", source, err)
		} else if got := names(result.Rows); got != want || result.Warnings != nil {
			t.Errorf("%q: got %q with the warnings %q, want %q", source, got, result.Warnings, want)
		}
	}
}

func TestALikelySlipIsWarnedOf(t *testing.T) {
	for source, want := range map[string]string{
		"(path includes Home) or (path includes Plan)": "in capitals", `path does not include "Work"`: "quotes",
	} {
		if result, err := run(vault, source, "", defaults); err != nil || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], want) {
			t.Errorf("%q: got %+v, %v", source, result, err)
		}
	}
}

func TestSettings(t *testing.T) {
	for _, c := range []struct {
		source, this string
		change       func(*tasks.Settings)
		want         string
	}{
		{"no tags", "", func(s *tasks.Settings) { s.GlobalFilter = "#x" }, "a"},
		{"has tags", "", func(s *tasks.Settings) { s.GlobalQuery = "done" }, "c"},
		{"has tags\nignore global query", "", func(s *tasks.Settings) { s.GlobalQuery = "done" }, "a c"},
		{"preset p", "", func(s *tasks.Settings) { s.Presets = map[string]string{"p": "done\n{{preset.q}}", "q": "no tags"} }, "e"},
		{"scheduled yesterday", "", func(s *tasks.Settings) { s.FileDates = tasks.FileDates{Enabled: true, Folders: []string{"Work"}} }, "f"},
		{"scheduled 3 september", "", func(s *tasks.Settings) { s.FileDates = tasks.FileDates{Enabled: true, Format: "YYYY-DD-MM"} }, "f"},
		{"has due date", "", func(s *tasks.Settings) { s.Notation = task.Dataview }, ""},
		{"done", "Work/Log/2027-03-09.md", func(*tasks.Settings) {}, "e"},
	} {
		settings := defaults
		c.change(&settings)
		if result, err := run(vault, c.source, c.this, settings); err != nil || names(result.Rows) != c.want {
			t.Errorf("%q: got %+v, %v; want %q", c.source, result, err, c.want)
		}
	}
}

func TestDays(t *testing.T) {
	var calendar strings.Builder
	for day := task.ParseDay("2026-01-01"); day < task.ParseDay("2029-01-01"); day++ {
		fmt.Fprintf(&calendar, "- [ ] %s 📅 %[1]s\n", day)
	}
	for when, want := range map[string]string{ // the first day and how many; "!" is a warning
		"tomorrow": "2027-03-11 1", "in two weeks": "2027-03-24 1", "on 3 days ago": "2027-03-07 1", "in 1 month 2 days": "2027-04-12 1",
		"a week from now": "2027-03-17 1", "next 3 days": "2027-03-13 1", "the day after tomorrow": "2027-03-12 1",
		"2 weeks before 2027-01-15": "2027-01-01 1", "sunday": "2027-03-07 1", "Sat": "2027-03-13 1", "this monday": "2027-03-08 1",
		"next friday": "2027-03-19 1", "last friday": "2027-03-05 1", "14 October": "2026-10-14 1", "May 5th, 2028": "2028-05-05 1",
		"may": "2027-05-01 1", "June 2028": "2028-06-01 1", "4/3/2027": "2027-04-03 1", "25.12.2027": "2027-12-25 1",
		"[[2027-01-03]]": "2027-01-03 1", "2027-01-03 Sunday.md": "2027-01-03 1", "Next Week": "2027-03-17 1",
		"next week": "2027-03-15 7", "last quarter": "2026-10-01 92", "this year": "2027-01-01 365", "2028-02": "2028-02-01 29",
		"2026-W53": "2026-12-28 7", "2027-Q2": "2027-04-01 91", "tomorrow yesterday": "2027-03-09 3",
		"2027-01-03 2027-01-05": "2027-01-03 3", "2027-01-03 to 2027-01-05": "2027-01-03 1!", "Daily 2027-01-03": "2027-01-03 1!",
		"in May": "2027-05-01 1!", "in the next 7 days": "2027-03-17 1!", "half a year ago": "", "1.5 weeks ago": "",
		"2027-02-30": "", "2027-W53": "", "2027-13": "", "someday": "", "<% tp.date.now() %>": "",
	} {
		got := ""
		if result, err := run(notes{"C.md": calendar.String()}, "sort by due\ndue "+when, "", defaults); err == nil && result.Total > 0 {
			got = fmt.Sprint(names(result.Rows[:1]), " ", result.Total, strings.Repeat("!", len(result.Warnings)))
		} else if err == nil {
			got = "none"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", when, got, want)
		}
	}
}

var mistakes = map[string]string{
	"done\n  filter by function task.urgency > 1": "2:3 JavaScript", "(done) OR (filter by function true)": "1:12 JavaScript",
	"sort by function task.id": "1:1 JavaScript", "group by function task.id": "1:1 JavaScript", "frobnicate": "1:1 not done",
	"due before é": "1:12 no date", "priority is urgent": "1:13 highest", "sort by colour": "1:9 urgency", "group by tag": "1:10 tags",
	"(done) AND (has id": "1:19 expected )", "(done) and (has id)": "1:2 no instruction", "(done) OR \\\n (nope)": "2:3 no instruction",
	"path contains x": "1:1 includes", "path regex matches x": "1:20 slashes", "path regex matches /(/": "1:20 not valid",
	"```tasks\ndone\n```": "1:1 fence", "preset nope": "1:8 this_file", "path includes {{query.file.path}}": `1:15 "this"`, "x {{query.file.tags[0]}}": "1:3 JavaScript",
}

func TestMistakesHaveAPlace(t *testing.T) {
	for source, want := range mistakes {
		_, err := run(vault, source, "", defaults)
		place, words, _ := strings.Cut(want, " ")
		if e, ok := errors.AsType[*query.Error](err); !ok || fmt.Sprint(e.Line, ":", e.Column) != place || !strings.Contains(e.Message, words) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	settings := defaults
	settings.Presets = map[string]string{"self": "preset self", "p0": "done"}
	for i := range 9 {
		settings.Presets[fmt.Sprint("p", i+1)] = strings.Repeat(fmt.Sprintln("preset", fmt.Sprint("p", i)), 20)
	}
	for _, source := range []string{"preset p9", strings.Repeat("group by tags\n", 40), strings.Repeat("(", 100) + "done"} {
		if _, err := run(vault, source, "", settings); !errors.Is(err, query.ErrTooLarge) {
			t.Errorf("%.30q: got %v", source, err)
		}
	}
	if _, err := run(vault, "preset self", "", settings); err == nil || !strings.Contains(err.Error(), "itself") {
		t.Errorf("got %v", err)
	}
}

func TestPagesFitTogether(t *testing.T) {
	var note strings.Builder
	for i := range 90 {
		fmt.Fprintf(&note, "- [ ] t%d 📅 2027-03-%02d\n", i, 1+i*7%28)
	}
	v := notes{"N.md": note.String()}
	for _, source := range []string{"limit 80", "sort by random", "group by due", "limit 70\ngroup by due reverse\nlimit groups 2"} {
		whole, _ := run(v, source, "", defaults)
		program, _ := tasks.Compile(source, defaults)
		for offset := 0; offset < 100; offset += 7 {
			request := query.Request{Vault: v, Now: wednesday, Offset: offset, Count: 7}
			want := whole.Rows[min(offset, whole.Total):min(offset+7, whole.Total)]
			page, err := program.Run(t.Context(), request)
			if err != nil || page.Total != whole.Total || names(page.Rows) != names(want) {
				t.Fatalf("%q from %d: got %+v, %v", source, offset, page, err)
			}
		}
	}
}

func TestReferences(t *testing.T) {
	const source = "not done\n(path includes Work/) OR \\\n  NOT (tags include #a)\ndescription includes [[Plan|x]]\nheading includes Work\n" +
		"folder includes {{query.file.folder}}\nfilename regex matches /Plan/\nfilter by function task.tags\n# root includes Work\n" +
		"tags include {{query.file.property('p')}}\nsort by due\npath incldes Work"
	var got []string
	for _, ref := range tasks.References(source) {
		got = append(got, fmt.Sprint(ref.Kind, " ", source[ref.Start:ref.End]))
	}
	want := []string{
		fmt.Sprint(query.RefPath, " Work/"), fmt.Sprint(query.RefTag, " #a"), fmt.Sprint(query.RefLink, " Plan"),
		"0 /Plan/", "0 filter by function task.tags", fmt.Sprint(query.RefProperty, " p"), "0 path incldes Work",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func FuzzQuery(f *testing.F) {
	for _, sources := range []map[string]string{answers, mistakes} {
		for source := range sources {
			f.Add(source)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, err := run(vault, source, "Home.md", defaults)
		if _, placed := errors.AsType[*query.Error](err); err != nil && !placed && !errors.Is(err, query.ErrTooLarge) {
			t.Fatalf("an error with no place: %v", err)
		}
		for _, ref := range tasks.References(source) {
			if written := source[ref.Start:ref.End]; ref.Write != nil && written != ref.Value {
				t.Fatalf("%q is written as %q", ref.Value, written)
			}
		}
	})
}
