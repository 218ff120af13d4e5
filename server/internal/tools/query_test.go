package tools_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

var readingList = vaulttest.Files{
	"Books/Dune.md":   "---\nrating: 9\ntags: [book]\n---\n- [ ] reread 📅 2027-01-21\n",
	"Books/Emma.md":   "\ufeffrating:: 7\r\nby:: [[Austen]]\r\n#book",
	"Books/sales.csv": "\ufeffTitle;Copies Sold\r\nDune;20\r\n\"Emma; or\";\r\n",
	"Austen.md":       "least:: 8\n",
}

func TestVaultQueryRunsDataviewAndBases(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, readingList, func(t *testing.T, v *vaulttest.Vault) {
		ask := func(args vaulttest.Args) string { return string(v.Call("vault_query", args).JSON) }
		for want, args := range map[string]vaulttest.Args{
			`{"columns":[{"name":"rating"},{"name":"by"}],"rows":[{"path":"Books/Emma.md","values":{"rating":7,"by":"[[Austen.md]]"}}],"total":1}`: {
				"query": "TABLE rating, by FROM #book WHERE rating < this.least", "this": "Austen",
			},
			`{"columns":[],"rows":[{"path":"Books/Dune.md","line":5,"status":" ","text":"reread 📅 2027-01-21","group":9}],"groups":[{"value":9,"count":1}],"total":1}`: {
				"query": "TASK WHERE due = date(tomorrow) GROUP BY rating", "today": "2027-01-20",
			},
			`{"columns":[],"rows":[{"group":null},{"group":7},{"group":9}],"total":3}`: {"query": "LIST GROUP BY rating"},
			`{"columns":[{"name":"value"}],"rows":[{"values":{"value":2}}],"total":1}`: {"query": "= 1 + 1"},
			`{"columns":[{"name":"rating"}],"rows":[{"path":"Books/Dune.md","values":{"rating":9}}],"total":1}`: {
				"query": `{filters: 'file.hasTag("book") && rating > 7', views: [{name: A}, {name: B, order: [rating]}]}`, "language": "base", "view": "B",
			},
		} {
			if got := ask(args); got != want {
				t.Errorf("\n got %s\nwant %s", got, want)
			}
		}
		v.Call("vault_query", vaulttest.Args{"query": `LIST title + copies-sold FROM csv("sales.csv")`, "this": "Dune"}).
			Want("rows.*.values.value", "Dune20", `Emma; or\-`)

		v.Fail("vault_query", `{"query":"LIST\nWHERE rating >"}`, "invalid_argument", "line 2, column 15", "expected a value")
		v.Fail("vault_query", `{"query":"filters: shout()","language":"base"}`, "invalid_argument", "line 1, column 10")
		v.Fail("vault_query", `{"query":"not done"}`, "invalid_argument", "line 1, column 1", "give language")
		v.Fail("vault_query", `{"query":"LIST FROM [[]]"}`, "invalid_argument", "this")
		v.Fail("vault_query", `{"query":"LIST","this":"Nobody"}`, "not_found")
		v.Fail("vault_query", `{"query":"LIST","today":"2027-02-30"}`, "invalid_argument", "YYYY-MM-DD")
		v.Fail("vault_query", `{"query":"LIST","view":"A"}`, "invalid_argument", "only for a base")
		v.Fail("vault_query", vaulttest.Args{"query": `LIST FROM csv("../sales.csv")`}, "invalid_argument", "none at")
		v.Fail("vault_query", vaulttest.Args{"query": `= "x" * 999999999`}, "too_large")
	})
}

func TestVaultQueryUsesThePluginsSettingsAndBookmarks(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, readingList, func(t *testing.T, v *vaulttest.Vault) {
		v.Write(".obsidian/plugins/dataview/data.json", `{"renderNullAs":"?","defaultDateFormat":"d.M.yyyy"}`)
		v.Write(".obsidian/bookmarks.json", `{"items":[{"type":"group","items":[{"type":"file","path":"Austen.md"}]}]}`)
		v.Call("vault_query", `{"query":"LIST string([null, date(2027-01-03)]) WHERE file.starred"}`).
			Want("rows.*.path", "Austen.md").Want("rows.*.values.value", "?, 3.1.2027")
	})
}

func TestAQuerySeesEachNewVersionOfANoteAndOfItsLinks(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, readingList, func(t *testing.T, v *vaulttest.Vault) {
		const query = `{"query":"TABLE rating, by FROM [[Austen]]"}`
		v.Call("vault_query", query).Want("rows.*.values.rating", "7")
		v.Call("note_replace", `{"path":"Books/Emma","find":"7","content":"8"}`)
		v.Call("vault_query", query).Want("rows.*.values.rating", "8").Want("rows.*.values.by", "[[Austen.md]]")
		v.Call("note_delete", `{"path":"Austen"}`)
		v.Call("vault_query", query).Want("rows.*.values.by", "[[Austen]]")
	})
}

func TestVaultQueryPagesWithinTheResultLimit(t *testing.T) {
	t.Parallel()
	var note strings.Builder
	for i := range 60 {
		fmt.Fprintf(&note, "- [ ] %d %s\n", i, strings.Repeat("é", i*i))
	}
	const limit = 4096
	v := vaulttest.New(t, "files", vaulttest.Files{"A.md": note.String()}, func(c *server.Config) { c.Limits.ResultBytes = limit })
	for _, query := range []string{"TASK GROUP BY line < 30", "TABLE T.text FLATTEN file.tasks AS T"} {
		rows := 0
		for args := (vaulttest.Args{"query": query}); args["cursor"] != ""; {
			page := v.Call("vault_query", args).Want("total", "60")
			if rows += len(page.All("rows.*.path")); len(page.JSON) > limit {
				t.Fatalf("a page of %d bytes", len(page.JSON))
			}
			args["cursor"] = page.Get("nextCursor")
		}
		if rows != 60 {
			t.Errorf("%s: the pages hold %d rows", query, rows)
		}
	}
}
