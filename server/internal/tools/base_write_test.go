package tools_test

import (
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestABaseIsCheckedWholeBeforeItIsWritten(t *testing.T) {
	t.Parallel()
	const unread = "filters:\n  and:\n    - file.hasTag(\"book\")\n    - '!read'\nviews:\n  - type: table\n    name: Unread\n"
	files := vaulttest.Files{"Dune.md": "#book", "Emma.md": "---\nread: true\n---\n#book"}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		for content, words := range map[string][]string{
			unread + "formulas:\n  unused: price +\n":                    {"line 9"},
			unread + "formulas:\n  a: formula.b\n  b: formula.a\n":       {"line 10", "circle"},
			unread + "summaries:\n  unused: values.nope()\n":             {"line 9", "nope"},
			unread + "  - type: cards\n    name: B\n    filters: nope()": {"line 10", "nope"},
			unread + "  - type: cards\n    name: Unread\n":               {"line 8", "two views"},
			unread + "  - name: B\n":                                     {"line 8", "no type"},
			"filter: a\nviews: [{type: table}]":                          {"line 1", `"filters"`},
			"views:\n  - type: table\n   name: x":                        {"YAML", "line"},
			"":                                                           {"no view"},
		} {
			v.Fail("base_write", vaulttest.Args{"path": "Books", "content": content}, "invalid_argument", words...)
		}
		v.Call("base_write", vaulttest.Args{"path": "Books", "content": unread}).Want("path", "Books.base")
		v.Want("Books.base", unread)
		v.Call("base_query", `{"path":"Books"}`).Want("rows.*.path", "Dune.md")
		v.Fail("base_write", vaulttest.Args{"path": "Books", "content": unread}, "exists")
		v.Fail("base_write", vaulttest.Args{"path": "Dune.md", "content": unread, "overwrite": true}, "invalid_argument")
		v.Call("base_write", vaulttest.Args{"path": "Books.base", "content": "views: [{type: list}]", "overwrite": true})
		v.Want("Books.base", "views: [{type: list}]")
	})
}
