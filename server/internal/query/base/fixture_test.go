package base_test

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/base"
)

type memoryVault map[string]base.File

func (v memoryVault) Paths() []string            { return slices.Sorted(maps.Keys(v)) }
func (v memoryVault) File(path string) base.File { return v[path] }

func (v memoryVault) Resolve(target, _ string) (string, bool) {
	for _, p := range v.Paths() {
		for _, name := range []string{p, path.Base(p)} {
			if strings.EqualFold(name, target) || strings.EqualFold(name, target+".md") {
				return p, true
			}
		}
	}
	return "", false
}

func (v memoryVault) Backlinks(path string) []string {
	return slices.DeleteFunc(v.Paths(), func(from string) bool {
		return !slices.ContainsFunc(v[from].Links, func(l base.Link) bool {
			reached, _ := v.Resolve(l.Target, from)
			return reached == path
		})
	})
}

func properties(pairs ...any) base.Object {
	var object base.Object
	for pair := range slices.Chunk(pairs, 2) {
		object = append(object, base.Field{Name: pair[0].(string), Value: pair[1]})
	}
	return object
}

var (
	zone = time.FixedZone("", 2*60*60)
	now  = time.Date(2027, 3, 15, 10, 30, 0, 0, zone)

	shelf = memoryVault{
		"Books/Dune.md": {
			Size: 120, Created: now.AddDate(-1, 0, 0), Modified: now.Add(-3 * time.Hour).UTC(),
			Properties: properties("author", "[[Herbert|Frank]]", "genre", []any{"[[Sci-fi]]", "epic"}, "rating", 9.0, "read", true,
				"finished", "2027-01-31", "tags", []any{"Book/classic"}, "my key", "spaced", "Cafe\u0301", "cre\u0300me", "shelf", "home",
				"meta", properties("pages", 412.0), "blank", nil),
			Tags:  []string{"Book/classic", "book/Classic", "desert"},
			Links: []base.Link{{Target: "Herbert"}, {Target: "Sci-fi"}, {Target: "cover.png", Embed: true}},
		},
		"Books/Old/Part 10.md": {Properties: properties("rating", 4.0, "read", false, "finished", "2026-12-01", "shelf", []any{"home"})},
		"Books/Old/part 2.md":  {Properties: properties("rating", 5.0, "read", true, "finished", "soon", "shelf", "attic")},
		"Bookshop.md":          {},
		"People/Herbert.md":    {Properties: properties("born", "1920-10-08", "topics", []any{"[[sci-fi]]"}), Links: []base.Link{{Target: "Dune"}}},
		"cover.png":            {Size: 2048},
		"Shelf.base":           {},
	}
)

func request(vault base.Vault) base.Query {
	return base.Query{
		Vault: vault, Base: "Shelf.base", This: "People/Herbert.md", Now: now, Count: 100,
		FormatDate: func(t time.Time, layout string) string { return layout + "@" + t.Format(time.DateTime) },
	}
}

func run(ctx context.Context, text string, q base.Query) (*query.Result, error) {
	view, err := base.Compile(text, "")
	if err != nil {
		return nil, err
	}
	return view.Run(ctx, q)
}

func mustRun(t *testing.T, text string) *query.Result {
	t.Helper()
	result, err := run(t.Context(), text, request(shelf))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return result
}

// showing is a base whose only cell is the expression's value for Dune.
func showing(expression string) string {
	return "filters: file.name == 'Dune'\nviews: [{order: [formula.x]}]\nformulas:\n  double: rating * 2\n  x: " + strconv.Quote(expression)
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

func names(result *query.Result) string {
	var all []string
	for _, row := range result.Rows {
		all = append(all, strings.TrimSuffix(path.Base(row.Path), ".md"))
	}
	return strings.Join(all, ", ")
}
