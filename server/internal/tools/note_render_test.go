package tools_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// fenced turns three apostrophes into a fence, which a raw string cannot hold.
func fenced(text string) string { return strings.ReplaceAll(text, "'''", "```") }

func rendered(v *vaulttest.Vault, path string) vaulttest.Result {
	v.T.Helper()
	return v.Call("note_read", vaulttest.Args{"path": path, "render": true})
}

func TestRenderExpandsEmbedsAndDropsComments(t *testing.T) {
	t.Parallel()
	cases := [][2]string{
		{"---\na: 1\n---\n![[Word]], `![[Word]]` ![[a.png]]", "hello, `![[Word]]` ![[a.png]]"},
		{"top\n![[Plan#Goals]]\nend\n", "top\n\n## Goals\nwin hello\n### Sub\nx\n\nend\n"},
		{"> [!note]\n> ![[Plan#^kid]]\n", "> [!note]\n>\n> - kid\n>   - grandchild\n"},
		{"- ![](Plan.md#Goals#Sub)\n\nend", "- ### Sub\n  x\n\nend"},
		{"| a |\n|---|\n| ![[Plan#Sub]] |\n", "| a |\n|---|\n| ### Sub<br>x |\n"},
		{"a %%b%% c <!-- d -->\r\n%%\r\n![[Word]]\r\n%%\r\n`%%e%%`", "a  c \r\n`%%e%%`"},
		{"![[#^own]]\n\nmine ^own\n", "mine\n\nmine ^own\n"},
	}
	files := vaulttest.Files{
		"Word.md": "\ufeff---\nb: 2\n---\nhello%% secret %%\n", "a.png": "",
		"Plan.md": "## Goals\nwin ![[Word]]\n### Sub\nx\n\n## Goals\n- top\n  - kid ^kid\n    - grandchild\n- other\n",
		"Bad.md":  "![[Gone]]\n\n![[Plan#Nowhere]]\n\n![[Bad]]\n\n![[Word]]",
	}
	for i, c := range cases {
		files[fmt.Sprintf("%d.md", i)] = c[0]
	}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		for i, c := range cases {
			rendered(v, fmt.Sprint(i)).Want("content", c[1]).Want("warnings.*").Want("rendered", "true").Want("startLine").Want("endLine")
		}
		bad := rendered(v, "Bad").Want("content", "![[Gone]]\n\n![[Plan#Nowhere]]\n\n![[Bad]]\n\nhello")
		wantWarned(v, bad, `line 1`, "Gone", "#Nowhere", "cycle")
		wantWarned(v, v.Call("note_read", `{"path":"1"}`).Want("startLine", "1").Want("rendered"), "render")
		v.Call("note_read", `{"path":"Word"}`).Want("warnings")
		v.Call("note_read", `{"path":"Plan","heading":"Sub"}`).Want("warnings")
		v.Call("note_read", `{"paths":["0","Word"],"render":true}`).Want("notes.*.content", cases[0][1], "hello\n").Want("rendered", "true")
		v.Fail("note_read", `{"path":"0","render":true,"outline":true}`, "invalid_argument")
	})
}

var dashboard = vaulttest.Files{
	pluginList:        `["dataview","obsidian-tasks-plugin"]`,
	"Books/Dune.md":   "---\nrating: 9\nby: \"[[Frank]]\"\n---\n- [ ] lend it\n  - to Bo\n",
	"Books/Emma.md":   "---\nrating: 6\nnote: a|b\n---\nkettle\n",
	"Frank.md":        "![[Books.base#By]]\n",
	"Books.base":      "filters: file.inFolder(\"Books\")\nviews:\n  - {type: table, name: All, order: [file.name, note]}\n  - {type: table, name: By, filters: by == this, order: [rating]}\n",
	"Home/Base.md":    fenced("'''base\nfilters: rating > this.least\n'''\n"),
	"Home/Table.md":   fenced("---\nleast: 7\n---\n'''dataview\nTABLE rating FROM \"Books\" WHERE rating > this.least\n'''\nLeast: `= this.least`\n"),
	"Home/Task.md":    fenced("'''dataview\nTASK FROM \"Books\"\n'''\n"),
	"Home/Tasks.md":   fenced("'''tasks\nnot done\n'''\n"),
	"Home/Search.md":  fenced("'''query\npath:Books kettle\n'''\n"),
	"Home/Mistake.md": fenced("'''dataview\nTABLE WHERE (\n'''\n\n'''dataviewjs\nrun()\n'''\n\n'''dataview\nLIST FROM \"Books\"\n'''\n"),
}

func TestRenderRunsQueries(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, dashboard, func(_ *testing.T, v *vaulttest.Vault) {
		v.Write("Home/Base.md", "---\nleast: 7\n---\n"+dashboard["Home/Base.md"])
		for path, want := range map[string]string{
			"Frank":          "| rating |\n| --- |\n| 9 |\n",
			"Home/Base":      "| file.name |\n| --- |\n| [[Books/Dune]] |\n",
			"Books.base#All": "| file.name | note |\n| --- | --- |\n| [[Books/Dune]] |  |\n| [[Books/Emma]] | a\\|b |\n",
			"Home/Table":     "| File | rating |\n| --- | --- |\n| [[Books/Dune]] | 9 |\n\nLeast: 7\n",
			"Home/Task":      "- [ ] lend it (Books/Dune.md:5)\n  - to Bo\n",
			"Home/Tasks":     "- [ ] lend it (Books/Dune.md:5)\n",
			"Home/Search":    "- [[Books/Emma]]\n  - kettle (Books/Emma.md:5)\n",
		} {
			rendered(v, path).Want("content", want).Want("warnings.*")
		}
		asWritten, _, _ := strings.Cut(dashboard["Home/Mistake.md"], "```dataview\nLIST")
		wantWarned(v, rendered(v, "Home/Mistake").Want("content", asWritten+"- [[Books/Dune]]\n- [[Books/Emma]]\n"), "line 1", "JavaScript")
		wantWarned(v, v.Call("note_read", `{"path":"Home/Tasks"}`), "render")

		v.Call("base_query", `{"path":"Books.base#By","this":"Frank"}`).Want("view", "By").Want("rows.*.path", "Books/Dune.md")
		v.Call("base_query", `{"path":"![[Books.base#All]]"}`).Want("total", "2")
		v.Fail("base_query", `{"path":"Books.base#By","view":"All"}`, "invalid_argument")

		for _, path := range []string{"Frank.md", "Home/Task.md", "Home/Search.md", "Books.base"} {
			wantWarned(v, rendered(v.As("phone", "reader"), path).Want("content", dashboard[path]), "lists notes")
		}
		v.Write(pluginList, `[]`)
		wantWarned(v, rendered(v, "Home/Task").Want("content", dashboard["Home/Task.md"]), "not enabled")
	}, func(c *server.Config) {
		c.Profiles = map[string]server.Profile{"reader": {Tools: policy.Tools{Allow: []string{"note_read"}}}}
	})
}

func TestRenderLaysOutResultsAsTheirPluginsDo(t *testing.T) {
	t.Parallel()
	cases := [][2]string{
		{"dataview\nLIST rows.file.link FROM #b GROUP BY kind", "- new: [[B]]\n- old: [[A]]"},
		{"dataview\nTABLE length(rows) AS n FROM #b GROUP BY kind", "| kind | n |\n| --- | --- |\n| new | 1 |\n| old | 1 |"},
		{"dataview\nTABLE WITHOUT ID FROM \"B\"", "| File |\n| --- |\n| [[B]] |"},
		{"dataview\nLIST FROM \"B\"", "- [[B]]"},
		{"dataview\nTASK FROM #b GROUP BY kind", "**old** (1)\n\n- [ ] top (A.md:3)\n  - [ ] kid (A.md:4)"},
		{"tasks\nshow tree", "- [ ] top (A.md:3)\n  - [ ] kid (A.md:4)"},
		{"dataview\nLIST WITHOUT ID [\"a%%b%%\", \"c\"] FROM \"B\"", "- a, c"},
		{"dataview\nLIST WITHOUT ID \"5%% up\" FROM \"B\"", "- 5%% up"},
		{"tasks\ndone", "*No results.*"},
		{
			"base\nfilters: file.name == 'A'\nformulas: {two: 1 + 1}\nviews: [{order: [note.x, formula.two], summaries: {formula.two: Sum}}]",
			"| x | two |\n| --- | --- |\n|  | 2 |\n\n*Summary of all:* two: 2",
		},
	}
	files := vaulttest.Files{"A.md": "#b\nkind:: old\n- [ ] top %% why %%\n  - [ ] kid <!-- how -->\n", "B.md": "#b\nkind:: new\n"}
	for i, c := range cases {
		files[fmt.Sprintf("%d.md", i)] = "above\n```" + c[0] + "\n```\nbelow\n"
	}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		for i, c := range cases {
			rendered(v, fmt.Sprint(i)).Want("content", "above\n\n"+c[1]+"\n\nbelow\n").Want("warnings.*")
		}
	})
}

func TestRenderIsBounded(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"Wide.md": strings.Repeat("![[Long]]\n", 50), "Long.md": strings.Repeat("a line of text\n", 10_000), "Bomb9.md": "x"}
	for i := range 12 {
		files[fmt.Sprintf("Chain%d.md", i)] = fmt.Sprintf("%d ![[Chain%d]]", i, i+1)
		if i < 9 {
			files[fmt.Sprintf("Bomb%d.md", i)] = strings.Repeat(fmt.Sprintf("![[Bomb%d]]\n", i+1), 30)
		}
	}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		wantWarned(v, rendered(v, "Chain0").Want("content", "0 1 2 3 4 5 6 7 8 9 10 ![[Chain11]]"), "depth")
		wantWarned(v, rendered(v, "Bomb0"), "rendering stopped")
		first := rendered(v, "Wide")
		wantWarned(v, first, "rendering stopped at 1 MiB")
		next := vaulttest.Args{"path": "Wide", "render": true, "cursor": first.Get("nextCursor")}
		if page := v.Call("note_read", next).Get("content"); !strings.HasPrefix(page, "a line of text\n") {
			t.Errorf("the second page starts %.40q", page)
		}
		v.Call("note_replace_range", `{"path":"Long","startLine":1,"endLine":1,"content":"changed"}`)
		v.Fail("note_read", next, "conflict")
	})
}
