package tools_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// withContent returns the arguments of an editCase.
func withContent(content string, more ...string) string {
	quoted, _ := json.Marshal(content)
	return strings.Join(append(more, `"content":`+string(quoted)), ",")
}

func appendCase(note, content, want string, more ...string) editCase {
	return editCase{note, "note_append", withContent(content, more...), want}
}

func TestNewTextDoesNotJoinItsNeighbours(t *testing.T) {
	t.Parallel()
	const table, inline = "| a |\n|---|\n| 1 |\n", `"inline":true`
	apart := func(note, content string) editCase { return appendCase(note, content, note+"\n"+content) }
	joined := func(note, content string) editCase { return appendCase(note, content, note+content) }
	runEditCases(t, []editCase{
		apart("para\n", "---\nmore"), apart("para ^k\n", "x"), apart("- a ^k\n", "x"), apart("<div>\nhi\n</div>\n", "- [ ] x"),
		apart("para\n", table), apart(table, table), apart(table, "see [[a|b]]"), apart("para\n", "2. b"), apart("para\n", "own ^k"),
		apart("> [!note] a\n", "> [!tip] b"), apart("> [!note] a\n", "x"), apart("para\n", "[r]: https://example.org"),
		joined("last\n", "x"), joined("- a\n", "- b"), joined("- a\n", "x"), joined("- a\n", "\t- b"), joined("- a ^k\n", "- b"),
		joined(table, "| 2 |"), joined("> a\n", "> b"), joined("para\n", "^k"), joined("```\ncode\n", "more\n```"),
		appendCase("\ufeffpara\r\n", "===", "\ufeffpara\r\n\r\n==="),
		appendCase("~~~\ncode\n", "- [ ] x", "invalid_argument: code fence that opens on line 1"),
		appendCase("```\ncode\n", "```go\nx\n```", "invalid_argument: never closed"),
		appendCase("# A\n# B\n", "%%\nx", "invalid_argument: content opens a comment", `"heading":"A"`),
		appendCase("## A\n- a\n\n---\n\n## B\n", "- b", "## A\n- a\n- b\n\n---\n\n## B\n", `"heading":"A"`),
		appendCase("## A\n---\n## B\n", "b", "## A\n---\nb\n## B\n", `"heading":"A"`),
		appendCase("a ^k", " b", "a b ^k", inline),
		appendCase("a", " b\n---\nc", "a b\n\n---\nc", inline),
		appendCase("```\na\n```", "b", "```\na\n```\nb", inline),
		appendCase("a[^1]\n\n[^1]: s\n", " b", "a[^1] b\n\n[^1]: s\n", inline),
	})
}

func TestListsAndSectionsKeepTheirShape(t *testing.T) {
	t.Parallel()
	const insert, replace, list = "note_insert", "note_replace", "- tea\n  - green\n  - black\n- milk\n"
	runEditCases(t, []editCase{
		{list, insert, `"anchor":"tea","content":"- coffee"`, "- tea\n  - green\n  - black\n- coffee\n- milk\n"},
		{list, insert, `"anchor":"tea","content":"  - white"`, "- tea\n  - white\n  - green\n  - black\n- milk\n"},
		{list, insert, `"anchor":"black","position":"before","content":"- coffee"`, "- coffee\n" + list},
		{"| h |\n|---|\n| 1 |\n", insert, `"anchor":"h","content":"| 0 |"`, "| h |\n|---|\n| 0 |\n| 1 |\n"},
		{"| h |\n|---|\n| 1 |\n", insert, `"anchor":"h","content":"x"`, "| h |\n|---|\n| 1 |\n\nx\n"},
		{"- a\n\n^k\n", insert, `"anchor":"a","content":"# H"`, "- a\n\n^k\n# H\n"},
		{"```\na\nb\n```\n", insert, `"anchor":"a","content":"# c"`, "```\na\n# c\nb\n```\n"},
		{"Todo:\nNotes:\n", insert, `"anchor":"Todo","content":"- x"`, "Todo:\n- x\n\nNotes:\n"},
		{"a\n\n---\nb\n", insert, `"position":"start","content":"---"`, "\n---\na\n\n---\nb\n"},
		{"## A\nold\n\n## B\nkeep\n", replace, `"heading":"A","content":"<div>new</div>"`, "## A\n<div>new</div>\n\n## B\nkeep\n"},
		{"- a ^k\n  - b\n", replace, `"block":"k","content":"x\n\ny"`, "- x\n  \n  y ^k\n  - b\n"},
		{"- z\n- a ^k\n  - b\n", replace, `"block":"k","content":""`, "invalid_argument: line 3 is nested"},
		{"para\n", "note_insert_at", `"line":2,"content":"---"`, "para\n---\n"},
	})
}

func TestANoteKeepsOneFrontmatterBlock(t *testing.T) {
	t.Parallel()
	const note = "---\na: 1\ntags: [x]\n---\n# H\n"
	runEditCases(t, []editCase{
		appendCase(note, "---\nb: 2\ntags: [y]\n---\ntext", "---\na: 1\ntags: [x, y]\nb: 2\n---\n# H\ntext"),
		appendCase(note, "\n---\na: 2\n---\ntext", "invalid_argument: note_set_frontmatter"),
		appendCase("old\n", "---\nb: 2 # why\n---\nnew", "---\nb: 2 # why\n---\nold\nnew"),
		appendCase(note, "---\n\nNote: soon\n\n---\n", note+"---\n\nNote: soon\n\n---\n"),
		{note, "note_insert", withContent("---\na: 1\n---\ntop", `"position":"start"`), strings.Replace(note, "# H", "top\n# H", 1)},
		{note, "note_replace", withContent("---\na: 1\n---\nnew", `"heading":"H"`), note + "new\n"},
	})
	vaulttest.Each(t, vaulttest.Files{"N.md": note}, func(_ *testing.T, v *vaulttest.Vault) {
		read := v.Call("note_read", `{"path":"N"}`)
		edited := strings.Replace(read.Get("content"), "a: 1", "a: 2", 1) + "more\n"
		v.Call("note_replace", vaulttest.Args{"path": "N", "scope": "body", "content": edited, "ifRevision": read.Get("revision")})
		v.Want("N.md", edited)
		wantWarning(v, v.Call("note_insert_at", `{"path":"N","line":1,"content":"---\nb: 1\n---"}`), "second block")
		v.Write("N.md", "\n"+note)
		wantWarning(v, v.Call("note_set_frontmatter", `{"path":"N","properties":{"b":1}}`), "second block")
	})
}

func TestDefinitionsAreNotPartOfTheLastSection(t *testing.T) {
	t.Parallel()
	const head, tail = "claim[^1] [r]\n\n## Z\n", "\n[^1]: source\n    more\n[r]: https://example.org\n"
	const note, z = head + "old\n" + tail, `"heading":"Z"`
	runEditCases(t, []editCase{
		{note, "note_replace", withContent("new", z), head + "new\n" + tail},
		{note, "note_replace", withContent("new\n\n[^1]: source\n    more\n", z), head + "new\n" + tail},
		appendCase(note, "x", head+"old\nx\n"+tail), appendCase(note, "x", head+"old\nx\n"+tail, z),
		appendCase(note, "[^2]: other\n", note+"[^2]: other\n"),
		appendCase("a[^1]\n\n---\n[^1]: s", "b", "a[^1]\nb\n\n---\n[^1]: s"),
	})
	vaulttest.Each(t, vaulttest.Files{"N.md": note, "M.md": "# A\n[^1]: s\n# B\nb[^1]\n"}, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("note_read", `{"path":"N","heading":"Z"}`).Want("content", "old\n")
		wantWarning(v, v.Call("note_replace", `{"path":"M","heading":"A","content":"x"}`), "still uses [^1]")
	})
}

const (
	boardHead     = "---\n\nkanban-plugin: board\n\n---\n\n## Done\n\n**Complete**\n- [x] dig\n\n\n## Doing (3)\n"
	boardCards    = "\n- [ ] sow\n\tbeans\n"
	boardArchive  = "\n\n***\n\n## Archive\n\n- [x] plan\n"
	boardSettings = "\n%% kanban:settings\n```\n{\"kanban-plugin\":\"board\"}\n```\n%%"
)

func TestABoardStaysABoard(t *testing.T) {
	t.Parallel()
	const weed, doing = "- [ ] weed\n", `"heading":"Doing"`
	var cases []editCase
	for _, tail := range []string{boardSettings, boardArchive + boardSettings} {
		board, added := boardHead+boardCards+tail, boardHead+boardCards+weed+tail
		cases = append(cases,
			appendCase(board, "- [ ] weed", added), appendCase(board, "* [ ] weed", added, doing),
			editCase{board, "task_create", `"text":"weed",` + doing, added},
			editCase{board, "note_insert", withContent(weed), added},
			editCase{board, "note_replace", withContent("- [ ] weed", doing), boardHead + weed + tail},
			editCase{board, "note_replace", withContent(weed+tail, doing), boardHead + weed + tail},
		)
	}
	const board = boardHead + boardCards + boardArchive + boardSettings
	runEditCases(t, append(cases,
		appendCase(board, weed, boardHead+boardCards+boardArchive+weed+boardSettings, `"heading":"Archive"`),
		appendCase(boardHead+boardCards+"\nprose\n", weed, boardHead+boardCards+weed+"\nprose\n", doing),
		editCase{board, "note_insert", withContent(weed, `"heading":"Done","position":"start"`), strings.Replace(board, "- [x] dig", weed+"- [x] dig", 1)},
		editCase{board, "note_insert", withContent("## New", `"heading":"Archive","position":"before"`), strings.Replace(board, "beans\n", "beans\n## New\n", 1)},
		editCase{board, "note_replace", withContent(weed, `"heading":"Done"`), strings.Replace(board, "- [x] dig\n\n\n", weed, 1)},
	))
	vaulttest.Each(t, vaulttest.Files{"B.md": board}, func(t *testing.T, v *vaulttest.Vault) {
		for _, lane := range []string{"Done", "Doing", "Archive"} {
			read := v.Call("note_read", vaulttest.Args{"path": "B", "heading": lane}).Want("kind", "kanban")
			v.Call("note_replace", vaulttest.Args{"path": "B", "heading": lane, "content": read.Get("content")}).Want("changeId")
		}
		v.Call("note_append", `{"path":"B","content":"- [ ] a","dryRun":true}`).Want("warnings.*")
		wantWarning(v, v.Call("note_append", `{"path":"B","content":"> a thought","dryRun":true}`), "drops other text")
		wantWarning(v, v.Call("heading_rename", `{"path":"B","heading":"Archive","name":"Old","dryRun":true}`), "no archive")
		wantWarning(v, v.Call("note_replace", `{"path":"B","find":"plan\n\n","content":"plan\n","dryRun":true}`), "last card")
		v.Call("heading_rename", `{"path":"B","heading":"Doing","name":"Now"}`).Want("warnings.*")
		v.Want("B.md", strings.Replace(board, "Doing (3)", "Now (3)", 1))
		v.Call("heading_rename", `{"path":"B","heading":"Now (3)","name":"Next"}`)
		v.Want("B.md", strings.Replace(board, "Doing (3)", "Next", 1))
		wantWarning(v, v.Call("note_insert_at", vaulttest.Args{"path": "B", "line": strings.Count(board, "\n") + 2, "content": "x"}), "settings")
	})
}

const (
	drawingHead    = "---\nexcalidraw-plugin: parsed\n---\n## Notes\n"
	drawingData    = "# Excalidraw Data\n\n## Text Elements\nkettle [[Plan]] ^Ab3dEf9h\n\n"
	drawingPayload = "## Drawing\n```json\n{\"fillStyle\":\"hachure\",\"text\":\"kettle [[Plan]] #red\",\n\"points\":[[0,0],[1,1]]}\n```\n%%"
)

// drawingTails are the two places of the "%%" that hides a drawing's data.
var drawingTails = []string{"\n" + drawingData + "%%\n" + drawingPayload, "\n#\n%%\n" + drawingData + drawingPayload}

func TestADrawingKeepsItsData(t *testing.T) {
	t.Parallel()
	var cases []editCase
	for _, tail := range drawingTails {
		drawing := drawingHead + "old\n" + tail
		cases = append(cases,
			editCase{drawing, "note_replace", `"heading":"Notes","content":"new"`, drawingHead + "new\n" + tail},
			appendCase(drawing, "new", drawingHead+"old\nnew\n"+tail),
			editCase{drawing, "note_replace", `"find":"kettle","content":"pot"`, strings.Replace(drawing, "kettle", "pot", 1)},
			editCase{drawing, "note_replace", `"find":"hachure","content":"solid"`, "not_found: payload"},
			editCase{drawing, "note_insert", `"anchor":"kettle","content":"new"`, "invalid_argument: drawing's data"},
			editCase{drawing, "note_create", withContent(drawingHead+"new\n", `"overwrite":true`), drawingHead + "new\n" + tail[1:]},
		)
	}
	runEditCases(t, cases)
}

func TestAnEditThatSpoilsADrawingsDataSaysSo(t *testing.T) {
	t.Parallel()
	drawing := drawingHead + "old\n" + drawingTails[0]
	vaulttest.Each(t, vaulttest.Files{"D.md": drawing}, func(_ *testing.T, v *vaulttest.Vault) {
		for _, c := range [][3]string{
			{"heading_rename", `"heading":"Text Elements","name":"Words"`, "drop or misread"},
			{"note_replace", `"find":" ^Ab3dEf9h","content":""`, "drop or misread"},
			{"note_insert_at", `"line":8,"content":"loose"`, "drop or misread"},
			{"note_insert_at", `"line":11,"content":"pot ^Zz3dEf9h"`, "drop or misread"},
			{"note_replace_range", `"startLine":12,"endLine":18,"content":""`, "old one was kept"},
		} {
			wantWarning(v, v.Call(c[0], `{"path":"D","dryRun":true,`+c[1]+`}`), c[2])
		}
		v.Call("note_replace", `{"path":"D","find":"kettle","content":"two\n\nlines","dryRun":true}`).Want("warnings.*")
		read := v.Call("note_read", `{"path":"D"}`).Get("content")
		wantWarning(v, v.Call("note_create", vaulttest.Args{"path": "Half", "content": read}), "no picture")
		v.Call("note_create", `{"path":"Copy","template":"D"}`).Want("warnings.*")
		v.Want("Copy.md", drawing)
	})
}

func TestADrawingsPayloadIsHiddenAndKept(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"Plan.md": ""}, func(t *testing.T, v *vaulttest.Vault) {
		for _, tail := range []string{drawingTails[0], drawingTails[1], drawingTails[0] + "\nafter\n"} {
			drawing := drawingHead + "old\n" + tail
			for tool, args := range map[string]vaulttest.Args{
				"note_create":        {"overwrite": true},
				"note_replace":       {"scope": "body"},
				"note_replace_range": {"startLine": 1, "endLine": strings.Count(strings.TrimSpace(drawing), "\n") + 1},
			} {
				v.Write("D.md", drawing)
				read := v.Call("note_read", `{"path":"D"}`).Want("kind", "excalidraw")
				content := read.Get("content")
				if wantWarning(v, read, "startLine"); strings.Contains(content, "hachure") || !strings.Contains(content, "kettle") {
					t.Fatalf("read %q", content)
				}
				v.Call("note_diff", vaulttest.Args{"path": "D", "content": content}).Want("diff", "")
				args["path"], args["content"], args["ifRevision"] = "D", strings.Replace(content, "old", "new", 1), read.Get("revision")
				v.Call(tool, args)
				v.Want("D.md", strings.Replace(drawing, "old", "new", 1))
			}
		}
		if content := v.Call("note_read", `{"path":"D","startLine":12}`).Get("content"); !strings.Contains(content, "hachure") {
			t.Errorf("a read by line gave %q", content)
		}
		before := v.Read("D.md")
		v.Call("note_move", `{"path":"Plan","to":"Goal"}`)
		v.Want("D.md", strings.Replace(before, "[[Plan]]", "[[Goal]]", 1))
		v.Call("vault_search", `{"query":"kettle"}`).Want("results.*.path", "D.md")
		v.Call("vault_search", `{"query":"hachure"}`).Want("results.*.path")
		v.Call("vault_tags", `{}`).Want("tags.*")
		v.Call("unresolved_links", `{}`).Want("total", "0")
	})
}
