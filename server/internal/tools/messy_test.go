package tools_test

import (
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestExtractedLinesReadAsTheyDid(t *testing.T) {
	t.Parallel()
	cases := []struct {
		note        string
		first, last int
		rest, moved string
	}{
		{"- a\n  - b\n- c\n  - d\n- e\n", 2, 4, "- a\n  - [[New]]\n- e\n", "- b\n- c\n  - d\n"},
		{"> - a\n\n> other\n", 1, 3, "> - [[New]]\n", "- a\n\n> other\n"},
		{"- a\n\n    more\n\n- b\n", 3, 3, "- a\n\n    [[New]]\n\n- b\n", "more\n"},
		{"- a\n\t```js\n\tx\n\t```\n- b\n", 2, 4, "- a\n\n\t[[New]]\n- b\n", "```js\nx\n```\n"},
		{"> [!note] T\n> a\n>\n> b\n", 3, 4, "> [!note] T\n> a\n>\n> [[New]]\n", "b\n"},
		{"- p\n\t- t\n      - c\n\t\t- d\n", 2, 4, "- p\n\t- [[New]]\n", "- t\n  - c\n\t- d\n"},
		{"- [ ] due 📅 2027-01-01\r\n# B\r\ny\r\n", 2, 3, "- [ ] due 📅 2027-01-01\r\n\r\n[[New]]\r\n", "# B\r\ny\r\n"},
	}
	vaulttest.Each(t, vaulttest.Files{"N.md": ""}, func(t *testing.T, v *vaulttest.Vault) {
		lines := func(first, last int) vaulttest.Args {
			return vaulttest.Args{"path": "N", "startLine": first, "endLine": last, "to": "New"}
		}
		for _, c := range cases {
			v.Write("N.md", c.note)
			undoable(t, v, "note_extract", lines(c.first, c.last), vaulttest.Files{"N.md": c.rest, "New.md": c.moved})
		}
		v.Write("N.md", "- a\n  ```\n- [ ] b\n")
		v.Fail("note_extract", lines(2, 3), "invalid_argument", "line 3 would change")
		v.Write("N.md", "| a |\n|-|\n\n^t\n\nsee `co\nde` <!-- x\ny -->\n")
		v.Fail("note_extract", lines(1, 2), "invalid_argument", "^t on line 4")
		v.Fail("note_extract", lines(4, 8), "invalid_argument", "^t on line 4")
		v.Fail("note_extract", lines(6, 6), "invalid_argument", "lines 6 to 7")
		v.Fail("note_extract", lines(8, 8), "invalid_argument", "lines 7 to 8")
	})
}

func TestMergedTextReadsAsItDid(t *testing.T) {
	t.Parallel()
	cases := []struct{ note, into, merged, warning string }{
		{"---\na: 1\n---", "---\nb: 1\n---\nx\n", "---\nb: 1\na: 1\n---\nx\n", ""},
		{"    code\n", "- item\n", "- item\n\n<!-- -->\n\n    code\n", ""},
		{"as in [1]\n", "[1]\n\n[1]: https://a.example\n", "[1]\n\nas in \\[1]\n\n[1]: https://a.example\n", ""},
		{"a[^1]\n\n[^1]: same\n", "b[^1]\n\n[^1]: same\n", "b[^1]\n\na[^1]\n\n[^1]: same\n", ""},
		{"---\na: x\n---\n", "---\na: [x, y]\n---\n", "---\na: [x, y]\n---\n", ""},
		{"a\n", "![[A]]\n", "![[B]]\n\na\n", "embeds itself, on line 1"},
		{"---\na: 1 # why\n---\n", "b\n", "---\na: 1\n---\nb\n", `comments among the properties of "A.md"`},
	}
	vaulttest.Each(t, vaulttest.Files{"A.md": "", "B.md": ""}, func(t *testing.T, v *vaulttest.Vault) {
		for _, c := range cases {
			v.Write("A.md", c.note)
			v.Write("B.md", c.into)
			made := undoable(t, v, "note_merge", vaulttest.Args{"path": "A", "into": "B"},
				vaulttest.Files{"A.md": gone, ".trash/A.md": c.note, "B.md": c.merged})
			if c.warning == "" {
				made.Want("warnings.*")
			} else {
				wantWarning(v, made, c.warning)
			}
		}
		v.Write("A.md", "---\nk: 1\nK: 2\n---\n")
		v.Fail("note_merge", `{"path":"A","into":"B"}`, "invalid_argument", `"K" twice`)
		v.Write("A.md", "```\nopen\n")
		v.Write("B.md", "b[^1]\n\n[^1]: note\n")
		v.Fail("note_merge", `{"path":"A","into":"B"}`, "invalid_argument", `"A.md"`, "never closed")
	})
}

func TestQueriesThatNameAMergedNoteFollowOrAreNamed(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		"Alpha.md": "", "Beta.md": "", "One.base": "filters: file.name == \"Alpha\"\n", "Search.md": "```query\nfile:Alpha\n```\n",
		"Alps.md": "", "Many.base": "filters: file.name.contains(\"Alp\")\n",
	}, func(t *testing.T, v *vaulttest.Vault) {
		made := undoable(t, v, "note_merge", vaulttest.Args{"path": "Alpha", "into": "Beta"},
			vaulttest.Files{"Alpha.md": gone, ".trash/Alpha.md": "", "One.base": "filters: file.name == \"Beta\"\n"})
		made.Want("warnings.*", `"Search.md", line 2 (query) still names "Alpha", and may no longer find what it did; update it by hand`)
	})
}

func TestReplacingBreaksNoPartOfALink(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		"N.md": "[[Jan|first]] a|b [t](Jan.md) [[Jan#Costs]] Jan (c)\n", "Jan.md": "# Costs\n", "Feb.md": "", "Rule.md": "***\nk: v\n***\n",
	}, func(t *testing.T, v *vaulttest.Vault) {
		for _, c := range [][3]string{
			{"|", "/", "[[Jan|first]] a/b [t](Jan.md) [[Jan#Costs]] Jan (c)\n"},
			{")", "", "[[Jan|first]] a|b [t](Jan.md) [[Jan#Costs]] Jan (c\n"},
			{"Jan", "Feb", "[[Feb|first]] a|b [t](Feb.md) [[Jan#Costs]] Feb (c)\n"},
		} {
			made := undoable(t, v, "vault_replace", vaulttest.Args{"find": c[0], "content": c[1]}, vaulttest.Files{"N.md": c[2]})
			wantWarning(v, made, "would have broken a link")
		}
		v.Fail("vault_replace", `{"find":"[[","content":"(("}`, "invalid_argument", "broken a link", "N.md")
		v.Fail("vault_replace", `{"find":"***","content":"---"}`, "invalid_argument", "Rule.md", "frontmatter")
		v.Call("vault_replace", `{"find":"Costs","content":"Prices"}`).Want("warnings.*")
		v.Want("N.md", "[[Jan|first]] a|b [t](Jan.md) [[Jan#Prices]] Jan (c)\n")
	})
}

func TestBothUnicodeFormsAreOneText(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		"A.md": "---\ncafe\u0301: 1\n---\ncafe\u0301 cafe\n", "B.md": "---\ncaf\u00e9: 1\n---\ncaf\u00e9\n",
	}, func(_ *testing.T, v *vaulttest.Vault) {
		v.Call("vault_properties", vaulttest.Args{"name": "caf\u00e9"}).Want("values.*.count", "2")
		v.Call("property_rename", vaulttest.Args{"from": "caf\u00e9", "to": "bar"}).Want("replacements", "2")
		v.Call("vault_replace", `{"find":"cafe","content":"inn"}`).Want("replacements", "1")
		v.Call("vault_replace", vaulttest.Args{"find": "caf\u00e9", "content": "pub"}).Want("replacements", "2")
		v.Want("A.md", "---\nbar: 1\n---\npub inn\n")
	})
}

func TestRenamingAPropertyNamesWhatItWouldSpoil(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		".obsidian/community-plugins.json": `["dataview"]`,
		"A.md":                             "---\nstatus: a\n---\nstate:: b\n",
		"Script.md":                        "`$= dv.current().status`\n",
		"Board.md":                         "---\nkanban-plugin: board\n---\n",
	}, func(_ *testing.T, v *vaulttest.Vault) {
		v.Fail("property_rename", `{"from":"status","to":"state"}`, "invalid_argument", "A.md", "both")
		v.Fail("property_rename", `{"from":"state","to":"status"}`, "invalid_argument", "A.md", "both")
		v.Call("property_rename", `{"from":"state","to":"State"}`).Want("replacements", "1")
		wantWarning(v, v.Call("property_rename", `{"from":"status","to":"phase"}`), `"Script.md", line 1`)
		wantWarning(v, v.Call("property_rename", `{"from":"kanban-plugin","to":"kind"}`), "Kanban gives")
	})
}

func TestEveryEditOfANoteWithCREndingsSaysSo(t *testing.T) {
	t.Parallel()
	const note, cause = "# A\r- [ ] x [[Other]]\r", `"CR.md": its lines end in CR alone`
	vaulttest.Each(t, vaulttest.Files{"CR.md": note, "Other.md": "one\rstray\nCR\n"}, func(_ *testing.T, v *vaulttest.Vault) {
		for tool, args := range map[string]string{
			"note_append":          `"path":"CR","content":"y"`,
			"note_set_frontmatter": `"path":"CR","properties":{"a":1}`,
			"note_merge":           `"path":"CR","into":"Other"`,
			"vault_replace":        `"find":"x","content":"y"`,
			"note_rename":          `"path":"Other","name":"Else"`,
		} {
			wantWarning(v, v.Call(tool, `{"dryRun":true,`+args+`}`), cause)
		}
		v.Fail("note_replace", `{"path":"CR","heading":"A","content":"y"}`, "not_found", cause)
		v.Fail("task_move", `{"path":"CR","match":"x","to":"Other"}`, "not_found", cause)
		v.Fail("batch_apply", `{"operations":[{"tool":"note_extract","arguments":{"path":"CR","startLine":2,"endLine":2,"to":"N"}}]}`,
			"invalid_argument", cause)
		v.Call("note_append", `{"path":"Other","content":"y"}`).Want("warnings.*")
	})
}

func TestAFileThatIsNoNoteSpoilsNoOtherInARead(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"A.md": "a", "Map.canvas": "{}"}, func(_ *testing.T, v *vaulttest.Vault) {
		wantWarning(v, v.Call("note_read", `{"paths":["Map.canvas","A"]}`).Want("notes.*.path", "A.md"), `"Map.canvas": it is left out`)
		v.Fail("note_read", `{"paths":["A",""]}`, "invalid_argument", "empty")
	})
}

func TestABaseIsOneYAMLDocument(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{}, func(_ *testing.T, v *vaulttest.Vault) {
		const views = "---\nviews: [{type: table, name: All}]\n"
		v.Fail("base_write", vaulttest.Args{"path": "B", "content": views + "---\nfilters: done\n"}, "invalid_argument", "line 3", "second")
		v.Call("base_write", vaulttest.Args{"path": "B", "content": views})
	})
}
