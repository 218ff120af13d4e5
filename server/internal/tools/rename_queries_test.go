package tools_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// marked gives a vault whose «names» are as they stand, and the same after each is replaced.
func marked(files vaulttest.Files, old, renamed string) (before, after vaulttest.Files) {
	before, after = vaulttest.Files{}, vaulttest.Files{}
	was, is := strings.NewReplacer("«»", old), strings.NewReplacer("«»", renamed)
	for path, text := range files {
		before[was.Replace(path)], after[is.Replace(path)] = was.Replace(fenced(text)), is.Replace(fenced(text))
	}
	return before, after
}

func TestATagRenameFollowsIntoQueries(t *testing.T) {
	t.Parallel()
	before, after := marked(vaulttest.Files{
		pluginList: `["dataview","obsidian-tasks-plugin"]`, "A.md": "#«» #«»/sub #other\n- [ ] a #«»\n",
		"B.base": "filters:\n  or:\n    - file.hasTag(\"other\", '«»/sub')\n    - '!file.tags.contains(\"#«»\")'\n    - list(tags).contains(\"«»\")\n" +
			"    - team.contains(\"old\") || file.hasTag(\"older\")\nviews:\n  - name: old\n",
		"Q.md": "> '''base\r\n> filters: file.hasTag(\"«»\")\r\n> '''\r\n\r\n'''dataview\r\nLIST FROM #«»\r\n'''\r\n" +
			"'''js\r\nfile.hasTag(\"old\")\r\n'''\r\n",
		"T.md":      "'''tasks\ntags include #«»\n'''\n",
		"S.md":      "text\n'''query\ntag:#old\n'''\n'''dataviewjs\nx\ndv.pages('#old')\n'''\n",
		"Broken.md": "---\ntags: [old]\nt: a: b\n---\n",
	}, "old", "new")
	vaulttest.Each(t, before, func(_ *testing.T, v *vaulttest.Vault) {
		result := v.Call("tag_rename", `{"from":"old","to":"new"}`)
		v.WantFiles(after)
		wantWarned(v, result, `"S.md", line 3`, `"S.md", line 7`, `"Broken.md", line 2`)
		v.Call("change_undo", vaulttest.Args{"changeId": result.Get("changeId")})
		v.WantFiles(before)
	})
}

func TestAFolderRenameFollowsIntoQueriesAndNamesStaleSettings(t *testing.T) {
	t.Parallel()
	before, after := marked(vaulttest.Files{
		pluginList: `["templater-obsidian"]`, dailyConfig: `{"folder":"Log"}`, templaterData: `{"folder_templates":[{"folder":"Log/Sub"}]}`,
		".obsidian/bookmarks.json": `{"items":[{"type":"group","items":[{"type":"file","path":"Log/a.md"}]},{"type":"file","path":"Blog/b.md"}]}`,
		calendarData:               `{"weeklyNoteFolder":"Log"}`,
		"«»/a.md":                  "a", "«»/Sub/c.md": "c", "Blog/b.md": "b",
		"B.base": "filters:\n  or:\n    - file.inFolder(\"«»/Sub\")\n    - file.folder == \"«»\"\n    - file.path.startsWith(\"«»/\")\n" +
			"    - '\"«»/a.md\" != file.path'\n    - file.inFolder(\"Blog\") && team.contains(\"Log\")\n    - file.path.contains(\"Log\")\n",
		"Q.md":     "'''dataview\nLIST FROM \"«»\" OR \"«»/a\"\n'''\n",
		"M.canvas": `{"nodes":[{"id":"a","type":"text","text":"'''base\nfilters: file.inFolder(\"«»\")\n'''","x":0,"y":0,"width":9,"height":9}]}`,
	}, "Log", "Day Book")
	vaulttest.Each(t, before, func(t *testing.T, v *vaulttest.Vault) {
		result := v.Call("file_rename", `{"path":"Log","name":"Day Book"}`)
		v.WantFiles(after)
		// "Log" finds Blog as well, and no other part of a path finds both.
		wantWarned(v, result, "daily-notes.json", `bookmarks.json still names "Log/a.md"`, "folder_templates.folder", `"B.base", line 8`)
		if warnings := result.All("warnings.*"); len(warnings) != 4 {
			t.Errorf("warnings: %q", warnings)
		}
		v.Call("note_move", `{"path":"Day Book/Sub/c","to":"/"}`).Want("changes.*.path", "c.md").Want("warnings.*")
	})
}

func TestANoteRenameFollowsIntoQueriesOrNamesTheFile(t *testing.T) {
	t.Parallel()
	before, after := marked(vaulttest.Files{
		pluginList: `["dataview"]`, "«».md": "# Goals\n", dailyConfig: `{"template":"Old"}`,
		"B.base":    "filters:\n  or:\n    - file.hasLink(link(\"«»\"))\n    - file.hasLink(\"«»\")\n    - file.name == \"«»\"\n    - up == \"[[«»|x]]\"\n",
		"Q.md":      "- '''base\n  filters: file.hasLink(link(\"«»#Goals\"))\n  '''\n\n'''dataview\nLIST FROM [[«»]]\n'''\n`= [[«»]].a`\n",
		"Tabs.base": "filters:\n\t- file.hasLink(link(\"Old\"))\n", "Broken.md": "---\nup: \"[[Old]]\"\nt: a: b\n---\n",
		"Other.md": "---\nt: a: Golden\n---\n", "Kept/K.base": "filters: file.name == \"Old\"\n",
	}, "Old", "New one")
	vaulttest.Each(t, before, func(t *testing.T, v *vaulttest.Vault) {
		result := v.Call("note_rename", `{"path":"Old","name":"New one"}`)
		v.WantFiles(after)
		wantWarned(v, result, `"Tabs.base", line 2`, `"Broken.md", line 2`, "daily-notes.json", "Kept/K.base")
		if strings.Contains(result.Get("warnings.*"), "Other.md") {
			t.Errorf("warnings: %q", result.All("warnings.*"))
		}
		v.Call("heading_rename", `{"path":"New one","heading":"Goals","name":"Aims"}`)
		v.Want("Q.md", strings.Replace(after["Q.md"], "#Goals", "#Aims", 1))
	}, func(c *server.Config) { c.Paths = policy.Paths{ReadOnly: []string{"Kept"}} })
}

func TestAnInlineQueryThatRendersIsFollowedIntoAndHintedAt(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"A.md": "x:: 1\n", "Home.md": "`= [[A]].x` `=SUM([[A]])`", "Tight.md": "`=this.file.name`"}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		v.Call("note_rename", `{"path":"A","name":"B"}`)
		v.Want("Home.md", "`= [[B]].x` `=SUM([[A]])`")
		rendered(v, "Home").Want("content", "1 `=SUM([[A]])`")
		v.Write(pluginList, `["dataview"]`)
		wantWarned(v, v.Call("note_read", `{"path":"Tight"}`), "render")
		rendered(v, "Tight").Want("content", "Tight")
	})
}

func TestExcludedFilesAreNotInTheGraph(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		".obsidian/app.json": `{"userIgnoreFilters":["Attic/","/^Old\\/(?!Keep)/"]}`, "Attic/a.md": "", "Old/b.md": "word", "Old/Keep.md": "word",
	}, func(_ *testing.T, v *vaulttest.Vault) {
		v.Call("graph_query", `{"kind":"orphans"}`).Want("nodes.*.path", "Old/Keep.md")
		v.Call("graph_query", `{"kind":"deadends"}`).Want("nodes.*.path", "Old/Keep.md")
		v.Call("vault_search", `{"query":"word"}`).Want("results.*.path", "Old/Keep.md")
	})
}

func TestAMistypedBaseNamesTheCause(t *testing.T) {
	t.Parallel()
	const base = "views:\n  - type: table\n    name: All\n    filters:\n      and:\n        - a == 1\n"
	causes := map[string]string{
		"tab": strings.ReplaceAll(base, "  ", "\t"), "fence": fenced("'''base\n" + base + "'''\n"), "non-breaking": strings.ReplaceAll(base, "  ", "\u00a0\u00a0"),
	}
	files := vaulttest.Files{}
	for cause := range maps.Keys(causes) {
		files[cause[:1]+".base"] = causes[cause]
	}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		for cause := range causes {
			v.Fail("base_query", vaulttest.Args{"path": cause[:1]}, "invalid_argument", cause)
		}
	})
}

func TestDidYouMeanIsOnlyForANearMiss(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"Plan.md": ""})
	for call, near := range map[[2]string]bool{
		{"note_read", `{"pth":"Plan"}`}: true, {"note_read", `{"banana":1}`}: false,
		{"note_read", `{"path":"Plna"}`}: true, {"note_read", `{"path":"Zebra"}`}: false,
	} {
		if _, failure := v.Try(call[0], call[1]); failure == "" || strings.Contains(failure, "did you mean") != near {
			t.Errorf("%s: %q", call, failure)
		}
	}
}
