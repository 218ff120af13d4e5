package dataview_test

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/dataview"
)

// memoryVault holds each file's text.
type memoryVault struct {
	files map[string]string
	cache sync.Map
}

func (v *memoryVault) Paths() []string         { return slices.Sorted(maps.Keys(v.files)) }
func (v *memoryVault) Text(path string) string { return v.files[path] }

func (v *memoryVault) Derived(path string, key any, derive func() any) any {
	value, known := v.cache.Load([2]any{path, key})
	if !known {
		value, _ = v.cache.LoadOrStore([2]any{path, key}, derive())
	}
	return value
}

func (v *memoryVault) DerivedAt(key any, derive func(string) any) func(int) any {
	paths := v.Paths()
	return func(place int) any { return v.Derived(paths[place], key, func() any { return derive(paths[place]) }) }
}

func (v *memoryVault) File(path string) query.File {
	doc := markdown.Scan(v.files[path])
	file := query.File{
		Size: int64(len(doc.Text)), Created: now.AddDate(-1, 0, 0), Modified: now.Add(-time.Hour).UTC(),
		Properties: query.FromProperties(doc.Properties),
	}
	for _, tag := range doc.Tags {
		file.Tags = append(file.Tags, tag.Name)
	}
	for _, link := range doc.Links {
		file.Links = append(file.Links, query.Link{Target: link.Target})
	}
	return file
}

func (v *memoryVault) Resolve(target, _ string) (string, bool) {
	for _, p := range v.Paths() {
		for _, name := range []string{p, path.Base(p)} {
			if strings.EqualFold(name, target) || strings.EqualFold(name, target+".md") {
				return p, true
			}
		}
	}
	return "", false
}

func (v *memoryVault) Backlinks(path string) []string {
	return slices.DeleteFunc(v.Paths(), func(from string) bool {
		return !slices.ContainsFunc(v.File(from).Links, func(l query.Link) bool {
			reached, _ := v.Resolve(l.Target, from)
			return reached == path
		})
	})
}

var (
	now = time.Date(2027, 3, 17, 10, 30, 0, 0, time.FixedZone("EET", 2*60*60)) // a Wednesday

	shelf = &memoryVault{files: map[string]string{
		"Books/Dune.md": "---\nauthor: \"[[Herbert|Frank]]\"\nrating: 9\ngenres: [sf, epic]\nRead On: 2027-01-31\n" +
			"tags: book/classic, Desert\nalias: Arrakis, Dune I\n---\n![[cover.png]] [[Emma#Part: one]] [[Sequel]] #sand\n",
		"Books/Emma.md":     "rating:: 7\ngenres:: \"novel\", \"epic\"\n#book [[Herbert]]\n",
		"Books/Old/Zola.md": "---\nrating: high\n---\n",
		"Bookshop.md":       "",
		"Herbert.md":        "born:: 1920-10-08\n[[Dune]]\n",
		"Log 2027-03-15.md": "area:: home\n# Do: now\n- [ ] paint 📅 2027-03-20 #diy ^p\n\t- [x] buy [cost:: 4] ✅ 2027-03-01\n" +
			"\t- note [cost:: 1]\n\t\t- [ ] ask [[Herbert]]\n# Later\n- [-] move\n  house [area:: town]\n",
		"cover.png": "",
	}}
)

func request(vault query.Notes) query.Request {
	return query.Request{Vault: vault, This: "Books/Dune.md", Now: now, Count: 100}
}

func run(ctx context.Context, text string, r query.Request) (*query.Result, error) {
	compile := dataview.Compile
	if dataview.IsInline(text) {
		compile = dataview.CompileInline
	}
	q, err := compile(text)
	if err != nil {
		return nil, err
	}
	return q.Run(ctx, r)
}

// answer is a result in brief: each row's group, note, line and cells. An error is its text.
func answer(t *testing.T, text string, r query.Request) string {
	t.Helper()
	result, err := run(t.Context(), text, r)
	if err != nil {
		return err.Error()
	}
	var rows []string
	for _, row := range result.Rows {
		var parts []string
		if row.Group != nil {
			parts = append(parts, asJSON(t, row.Group.Value)+":")
		}
		if row.Line > 0 {
			parts = append(parts, asJSON(t, row.Line))
		} else if row.Path != "" && result.Shape != query.Inline {
			parts = append(parts, strings.TrimSuffix(path.Base(row.Path), ".md"))
		}
		for _, cell := range row.Values {
			parts = append(parts, asJSON(t, cell.Value))
		}
		rows = append(rows, strings.Join(parts, " "))
	}
	return strings.Join(rows, "; ")
}

func asJSON(t *testing.T, v any) string {
	t.Helper()
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(out.String())
}

// wantAnswers checks a table with a query, an arrow and an answer on each line.
func wantAnswers(t *testing.T, table string) {
	t.Helper()
	for text, want := range cases(table) {
		if got := answer(t, text, request(shelf)); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func cases(table string) map[string]string {
	all := map[string]string{}
	for line := range strings.Lines(strings.TrimSpace(table)) {
		text, want, _ := strings.Cut(line, "→")
		all[strings.ReplaceAll(strings.TrimSpace(text), "⏎", "\n")] = strings.TrimSpace(want)
	}
	return all
}
