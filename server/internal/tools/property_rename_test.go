package tools_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestRenamingAPropertyFollowsIntoBasesAndQueries(t *testing.T) {
	t.Parallel()
	const (
		base  = "filters: rating > 7\nviews:\n  - type: table\n    name: Best\n    order: [file.name, note.rating]\n"
		query = "```dataview\nTABLE rating WHERE rating > 7\n```\nThe rating: high\n"
	)
	files := vaulttest.Files{
		".obsidian/community-plugins.json": `["dataview"]`, ".obsidian/types.json": `{"types":{"rating":"number"}}`,
		"Books/A.md": "---\r\nzip: 01234\r\nrating:   9 # mine\r\n---\r\n", "Books/B.md": "---\n\"Rating\": 8\n---\n",
		"Films/C.md": "**rating**:: 10\n- [ ] x [rating:: 2] `[rating:: 3]` (grating:: 1)\n", "Bad.md": "---\nrating: 1\na: b: c\n---\n",
		"Best.base": base, "Home.md": query,
	}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		books := vaulttest.Files{"Books/A.md": "---\r\nzip: 01234\r\nscore:   9 # mine\r\n---\r\n", "Books/B.md": "---\n\"score\": 8\n---\n"}
		inFolder := undoable(t, v, "property_rename", vaulttest.Args{"from": "rating", "to": "score", "folder": "Books"}, books)
		wantWarning(v, inFolder, `"Best.base", line 1`)
		wantWarning(v, inFolder, `"Home.md", line 2`)

		all := maps.Clone(books)
		all["Films/C.md"] = "**score**:: 10\n- [ ] x [score:: 2] `[rating:: 3]` (grating:: 1)\n"
		all["Best.base"], all["Home.md"] = strings.ReplaceAll(base, "rating", "score"), strings.Replace(query, "rating", "score", 2)
		everywhere := undoable(t, v, "property_rename", vaulttest.Args{"from": "rating", "to": "score"}, all).Want("replacements", "4")
		wantWarning(v, everywhere, "types.json")
		wantWarning(v, everywhere, "Bad.md")

		v.Fail("property_rename", `{"from":"rating","to":"ZIP"}`, "invalid_argument", "Books/A.md", "both")
		v.Fail("property_rename", `{"from":"nope","to":"x"}`, "not_found")
		v.Fail("property_rename", `{"from":"zip","to":"a\nb"}`, "invalid_argument")
		v.Call("property_rename", `{"from":"zip","to":"post: code"}`)
		v.Call("note_read", `{"path":"A"}`).Want("properties", `{"post: code":"01234","rating":9}`)
	})
}

func TestQueriesFollowAMergedNoteAndMovedText(t *testing.T) {
	t.Parallel()
	query := func(source string) string { return "```dataview\nLIST FROM " + source + "\n```\n" }
	vaulttest.Each(t, vaulttest.Files{
		".obsidian/bookmarks.json": `{"items":[{"type":"file","path":"Old/Dup.md"}]}`, "Old/Near.md": "", "Near.md": "",
		"Old/Dup.md": query("[[Dup]] OR [[./Near]]"), "Main.md": "", "Home.md": query(`[[Dup]] OR "Old/Dup"`),
	}, func(t *testing.T, v *vaulttest.Vault) {
		wantWarning(v, v.Call("note_merge", `{"path":"Old/Dup","into":"Main"}`), "bookmark")
		v.Want("Main.md", query("[[Main]] OR [[./Old/Near]]"))
		v.Want("Home.md", query(`[[Main]] OR "Main"`))
	})
}
