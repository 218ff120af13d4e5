package markdown_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown/task"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line, parsed later, overrides it
	os.Exit(m.Run())
}

// withoutKey drops a top-level key's lines from a note, by layout alone.
func withoutKey(note, name string) string {
	return regexp.MustCompile(`(?m)^`+regexp.QuoteMeta(name)+`:.*\n([ \t].*\n|- .*\n)*`).ReplaceAllString(note, "")
}

func TestSettingAPropertyInARealVaultChangesOnlyItsLines(t *testing.T) {
	edits := 0
	err := filepath.WalkDir(corpus(t, "kepano-vault"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".md" {
			return err
		}
		data, err := os.ReadFile(path)
		note := string(data)
		doc := markdown.Scan(note)
		for _, property := range append(doc.Properties, markdown.Property{Name: "brand-new"}) {
			for _, value := range properties(t, `{"a":"x: y","b":["[[L]]",2],"c":null}`) {
				edited, err := markdown.SetProperties(note, markdown.Properties{{Name: property.Name, Value: value.Value}})
				if (err != nil) != (doc.FrontmatterError() != nil) {
					t.Errorf("%s, %s: %v", path, property.Name, err)
				}
				rest := withoutKey(edited, property.Name)
				if doc.Body == 0 {
					rest = strings.TrimPrefix(rest, "---\n---\n")
				}
				if edits++; err == nil && rest != withoutKey(note, property.Name) {
					t.Errorf("%s, %s: got\n%s", path, property.Name, edited)
				}
			}
		}
		return err
	})
	if err != nil || edits == 0 {
		t.Fatalf("%d edits, %v", edits, err)
	}
	t.Log(edits, "edits")
}

// Each edit aims at the middle of a generated note, whose other bytes must stay.
func TestBytesOutsideAnEditNeverChange(t *testing.T) {
	fillers := []string{"año 語 🌱 \t", "```\n# Target\n- [ ] aim ^aim\n```", "%%\n# Target\n%%", "<!--\n# Target\n-->", "> # Target", "- a\n\t- b", "$$\nx\n$$"}
	keys := []string{"# why", "zip: 01234", "up: \"[[Plan]]\" # c", "l: [a,  'b']", "t: |\n  x\n\n  # y", "day: {{date}}", "é:\n- x"}
	rapid.Check(t, func(t *rapid.T) {
		form := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending")
		filler := func(label string) string {
			return strings.Join(rapid.SliceOfN(rapid.SampledFrom(fillers), 1, 4).Draw(t, label), "\n\n")
		}
		start := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark") + "---\n"
		yaml := strings.Join(rapid.Permutation(keys).Draw(t, "keys"), "\n") + "\n---\n" + filler("before") + "\n\n# Target\n"
		end := "# Next\n" + filler("after") + rapid.SampledFrom([]string{"", "\n"}).Draw(t, "last")
		const key, pay = "key: old # kept\n", "- [ ] pay ^aim\n"
		build := func(key, section string) string { return strings.ReplaceAll(start+key+yaml+section+end, "\n", form) }
		note, line := build(key, pay), markdown.LineCount(start+key+yaml)+1
		word := "w" + rapid.StringMatching(`[a-zñ語$&\\]{0,8}`).Draw(t, "word")
		item := "- " + word + "\n"
		expect := func(want string) func(string, error) {
			return func(got string, err error) {
				if got != want || err != nil {
					t.Fatalf("got %q, %v\nwant %q", got, err, want)
				}
			}
		}
		replace := func(r markdown.Replacement) (string, error) {
			edited, _, err := markdown.Replace(note, r)
			return edited, err
		}
		expect(build("key: "+word+" # kept\n", pay))(markdown.SetProperties(note, markdown.Properties{{Name: "key", Value: markdown.Value{Kind: markdown.Text, Text: word}}}))
		expect(build("", pay))(markdown.EditProperties(note, markdown.PropertyEdit{Remove: []string{"key"}}))
		expect(build(key, item))(markdown.ReplaceLines(note, line, line, "- "+word))
		expect(build(key, ""))(markdown.ReplaceLines(note, line, line, ""))
		expect(build(key, item+pay))(markdown.InsertAt(note, line, item))
		expect(build(key, item))(replace(markdown.Replacement{Heading: "Target", Content: item}))
		expect(build(key, "- [ ] "+word+" ^aim\n"))(replace(markdown.Replacement{Block: "aim", Content: word}))
		expect(build(key, "- "+word+" ^aim\n"))(replace(markdown.Replacement{Block: "aim", Content: item}))
		expect(build(key, "- [ ] "+word+" ^aim\n"))(replace(markdown.Replacement{Find: "pay", Content: word}))
		expect(build(key, pay+item))(markdown.Append(note, item, "Target", false))
		expect(build(key, pay+item))(markdown.Insert(note, markdown.Insertion{Block: "aim", Content: item}))
		expect(build(key, item+pay))(markdown.Insert(note, markdown.Insertion{Heading: "Target", Position: "start", Content: item}))
		expect(build(key, item+pay))(markdown.Insert(note, markdown.Insertion{Anchor: "pay ^aim\n", Position: "before", Content: item}))
		rules, today := task.Rules{}, time.Now()
		added, err := rules.Add(note, task.New{Change: task.Change{Text: &word, Due: new("2027-01-03")}, Tags: []string{"#t"}, Heading: "Target"}, today)
		expect(build(key, pay+"- [ ] "+word+" #t 📅 2027-01-03\n"))(added.Text, err)
		doc := markdown.Scan(note)
		found, err := task.Find(doc, line, "PAY")
		if err != nil {
			t.Fatal(err)
		}
		update, err := rules.Update(doc, found, task.Change{Status: 'x'}, today)
		expect(build(key, "- [x] pay ^aim\n"))(update.Text, err)
	})
}

func TestReplaceIsLiteralUniqueAndInTheBody(t *testing.T) {
	type replacement = markdown.Replacement
	for _, c := range []struct {
		note string
		r    replacement
		want string // the note, or part of the error
	}{
		{"a X b", replacement{Find: "X", Content: "$& $' $$ $1 ${n}"}, "a $& $' $$ $1 ${n} b"},
		{"---\ntitle: Trip\n---\nTrip", replacement{Find: "Trip", Content: "Trip: Rome"}, "---\ntitle: Trip\n---\nTrip: Rome"},
		{"aaaaa", replacement{Find: "aa", All: true, Content: "b"}, "bba"},
		{"Cafe\u0301", replacement{Find: "Café", Content: "Tea"}, "Tea"},
		{"\ufeffa", replacement{File: true, Content: "\ufeffb"}, "\ufeffb"},
		{"---\n---", replacement{Content: "b"}, "---\n---\nb"},
		{"a ^id\n", replacement{Block: "id", Content: "```\nb\n```\n"}, "```\nb\n```\n\n^id\n"},
		{"aaa", replacement{Find: "aa"}, "more than once"},
		{"cat", replacement{Find: "owl"}, "is not in the body"},
		{"---\na: owl\n---\n", replacement{Find: "owl"}, "on line 2"},
	} {
		got, _, err := markdown.Replace(c.note, c.r)
		if err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %q, %v; want %q", c.note, got, err, c.want)
		}
	}
}

func TestInsertKeepsABlockApart(t *testing.T) {
	for position, want := range map[string]string{"before": "new\n\nold ^id\n", "after": "old ^id\n\nnew\n"} {
		if got, err := markdown.Insert("old ^id\n", markdown.Insertion{Block: "id", Position: position, Content: "new"}); got != want || err != nil {
			t.Errorf("%s: got %q, %v", position, got, err)
		}
	}
}
