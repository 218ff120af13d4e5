package canvas_test

import (
	"encoding/json"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas"
)

func TestPagesAddUpToTheWholeCanvas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := randomBoard(between(t, 1, 8), between(t, 0, 8), 1)
		for i := range b.Nodes {
			b.Nodes[i].Text = rapid.String().Draw(t, "text")
		}
		b.Nodes[0].Color = "red"
		c := must(canvas.Parse(`{"metadata":{"n":1.50},` + b.String()[1:]))
		read := func(limit, room int) (items []string) {
			var joined string
			for from := (canvas.Position{}); ; {
				page, next := c.Page(from, limit, room, inVault)
				if size := len(must(json.Marshal(page))); size > room+120 || len(page.Nodes)+len(page.Edges) > limit {
					t.Fatalf("a page of %d bytes is over its limits: %+v", size, page)
				}
				for _, item := range slices.Concat(page.Nodes, page.Edges, []canvas.Object{page.Extra}) {
					items = append(items, string(must(json.Marshal(item))))
				}
				for _, problem := range page.Problems {
					items = append(items, string(must(json.Marshal(problem))))
				}
				if page.Part != nil {
					if joined += page.Part.JSON; page.Part.Last {
						items, joined = append(items, joined), ""
					}
				}
				if from = next; next == (canvas.Position{}) {
					return slices.DeleteFunc(items, func(s string) bool { return s == "{}" })
				}
			}
		}
		whole, paged := read(100, 1<<20), read(between(t, 1, 5), between(t, 10, 600))
		if len(whole) != len(b.Nodes)+len(b.Edges)+2 || !slices.Equal(whole, paged) {
			t.Fatalf("%s\n%s", whole, paged)
		}
	})
}
