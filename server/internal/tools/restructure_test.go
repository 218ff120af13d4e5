package tools_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// undoable makes a change after a dry run that must say the same, checks the
// files that it changed, and takes it back.
func undoable(t *testing.T, v *vaulttest.Vault, tool string, args vaulttest.Args, changed vaulttest.Files) vaulttest.Result {
	t.Helper()
	before, preview := v.Snapshot(), maps.Clone(args)
	preview["dryRun"] = true
	planned := v.Call(tool, preview)
	v.WantFiles(before)
	made := v.Call(tool, args).Want("changes", planned.Get("changes"))
	want := maps.Clone(before)
	maps.Copy(want, changed)
	maps.DeleteFunc(want, func(_, content string) bool { return content == gone })
	v.WantFiles(want)
	v.Call("change_undo", vaulttest.Args{"changeId": made.Get("changeId")})
	v.WantFiles(before)
	return made
}

const gone = "\x00gone"

func card(file, subpath string) string {
	if subpath != "" {
		subpath = `,"subpath":"` + subpath + `"`
	}
	return `{"nodes":[{"id":"a","type":"file","file":"` + file + `"` + subpath + `,"x":0,"y":0,"width":9,"height":9}]}`
}

func TestMergingKeepsEveryLinkIdAndFootnote(t *testing.T) {
	t.Parallel()
	const dup = "---\nstatus: draft\ntags: [b]\nup: \"[[./Sibling]]\"\nrating: 7\n---\n\n# Second\n## Notes\nmine[^1] ^k\n\n" +
		"[rel](Sibling.md), [[#Notes]] and [site][w] `[^1]`\n\n[^1]: dup's\n\n[w]: https://b.example\n"
	vaulttest.Each(t, vaulttest.Files{
		"Old/Dup.md": dup, "Old/Sibling.md": "", "New/Sibling.md": "",
		"New/Main.md": "---\r\nstatus: done\r\ntags:\r\n  - a\r\nrating: 7\r\n---\r\n# First\r\n## Notes\r\nours[^1] [w] ^k\r\n\r\n[^1]: main's\r\n\r\n[w]: https://a.example\r\n",
		"Index.md":    "[[Dup]] [[Dup|shown]] ![[Dup#^k]] [[Main#^k]] [[Dup#Notes]] [[Main#Notes]] [Dup](Old/Dup.md) [[Dup#[^1]|n]]\n",
		"Map.canvas":  card("Old/Dup.md", "#Notes"), "All.base": "filters: file.hasLink(link(\"Dup\"))\n",
	}, func(t *testing.T, v *vaulttest.Vault) {
		made := undoable(t, v, "note_merge", vaulttest.Args{"path": "Old/Dup", "into": "New/Main"}, vaulttest.Files{
			"Old/Dup.md": gone, ".trash/Dup.md": dup,
			"New/Main.md": strings.ReplaceAll("---\nstatus:\n  - done\n  - draft\ntags:\n  - a\n  - b\nrating: 7\nup: \"[[../Old/Sibling]]\"\n---\n"+
				"# First\n## Notes\nours[^1] [w] ^k\n\n# Second\n## Notes\nmine[^1-2] ^k-2\n\n"+
				"[rel](Old/Sibling.md), [[#Second#Notes]] and [site][w-2] `[^1]`\n\n[^1-2]: dup's\n\n[w-2]: https://b.example\n\n"+
				"[^1]: main's\n\n[w]: https://a.example\n", "\n", "\r\n"),
			"Index.md":   "[[Main]] [[Main|shown]] ![[Main#^k-2]] [[Main#^k]] [[Main#Second#Notes]] [[Main#Notes]] [Dup](New/Main.md) [[Main#[^1-2]|n]]\n",
			"Map.canvas": card("New/Main.md", "#Second#Notes"), "All.base": "filters: file.hasLink(link(\"Main\"))\n",
		})
		if warnings := made.Get("warnings.*"); !strings.HasSuffix(warnings, ": status") {
			t.Errorf("only status clashes, but the warnings are %q", warnings)
		}
	}, func(c *server.Config) { c.Delete.Mode = "hard" })
}

func TestAMergeThatCannotBeSureIsRefused(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		"A.md": "# Notes\na\n", "B.md": "# Notes\nb\n", "Index.md": "[[A#Notes]]", "Fence.md": "```\nopen\n",
		"Broken.md": "---\na: b: c\n---\n", "Board.md": "---\nkanban-plugin: board\n---\n## To do\n",
	}, func(t *testing.T, v *vaulttest.Vault) {
		v.Fail("note_merge", `{"path":"A","into":"B"}`, "invalid_argument", "Index.md", "#Notes")
		v.Fail("note_merge", `{"path":"A","into":"a.md"}`, "invalid_argument", "two notes")
		v.Fail("note_merge", `{"path":"B","into":"Fence"}`, "invalid_argument", "Fence.md", "never closed")
		v.Fail("note_merge", `{"path":"Broken","into":"B"}`, "invalid_argument", "Broken.md", "YAML")
		v.Fail("note_merge", `{"path":"B","into":"Board"}`, "invalid_argument", "kanban")
		v.Fail("note_merge", `{"path":"B","into":"A","ifRevision":"0000"}`, "conflict")
		v.As("ann", "keeper").Fail("note_merge", `{"path":"B","into":"A"}`, "denied", "note_delete")
		v.Call("note_merge", `{"path":"B","into":"A"}`)
		v.Want("A.md", "# Notes\na\n\n# Notes\nb\n")
	}, func(c *server.Config) {
		c.Profiles = map[string]server.Profile{"keeper": {Tools: policy.Tools{Deny: []string{"note_delete"}}}}
	})
}

func TestExtractingTakesLinksAndFootnotesAlong(t *testing.T) {
	t.Parallel()
	const (
		head = "---\na: 1\n---\n# Long\nintro[^both] [[#Deep]]\n\n"
		part = "## Part\nown[^own][^both] ![](pic.png) [[#Long]] [[#^b]]\n\n### Deep\ntext ^b\n"
		tail = "\n## Rest\nend\n\n[^both]: shared\n"
	)
	vaulttest.Each(t, vaulttest.Files{
		"Notes/Long.md": head + part + tail + "[^own]: only [here][w]\n\n[w]: ../Index.md\n", "Notes/pic.png": "", "Other/pic.png": "",
		"Other/Part.md": "", "Index.md": "[[Long#Part]] [[Long#Part#Deep|d]] ![[Long#^b]] [[Long#Rest]] [[Long]] [[Part]]\n",
		"Map.canvas": card("Notes/Long.md", "#Deep"),
	}, func(t *testing.T, v *vaulttest.Vault) {
		for leave, left := range map[string]string{"": "[[Part]]\n\n", "embed": "![[Part]]\n\n", "nothing": ""} {
			args := vaulttest.Args{"path": "Notes/Long", "heading": "Part", "to": "Part"}
			if leave != "" {
				args["leave"] = leave
			}
			undoable(t, v, "note_extract", args, vaulttest.Files{
				"Notes/Long.md": strings.Replace(head, "[[#", "[[Part#", 1) + left + tail[1:],
				"Part.md": "## Part\nown[^own][^both] ![](pic.png) [[Long#Long]] [[#^b]]\n\n### Deep\ntext ^b\n\n" +
					"[^both]: shared\n[^own]: only [here][w]\n\n[w]: ../Index.md\n",
				"Index.md":   "[[Part#Part]] [[Part#Part#Deep|d]] ![[Part#^b]] [[Long#Rest]] [[Long]] [[Other/Part]]\n",
				"Map.canvas": card("Part.md", "#Deep"),
			})
		}
	})
}

func TestExtractingLines(t *testing.T) {
	t.Parallel()
	const note = "---\na: 1\n---\n- top\n\t- inner\n\t\t- leaf\n- next\n\n```dataview\nLIST WHERE up = this.file.link\n```\n\n---\nb: 2\n\n---\n"
	vaulttest.Each(t, vaulttest.Files{"N.md": note}, func(t *testing.T, v *vaulttest.Vault) {
		lines := func(first, last int) vaulttest.Args {
			return vaulttest.Args{"path": "N", "startLine": first, "endLine": last, "to": "New"}
		}
		undoable(t, v, "note_extract", lines(5, 6), vaulttest.Files{
			"N.md": strings.Replace(note, "inner\n\t\t- leaf", "[[New]]", 1), "New.md": "- inner\n\t- leaf\n",
		})
		query := "```dataview\nLIST WHERE up = this.file.link\n```\n"
		made := undoable(t, v, "note_extract", lines(8, 12), vaulttest.Files{"N.md": strings.Replace(note, query, "[[New]]\n", 1), "New.md": query})
		wantWarning(v, made, "its own note")
		v.Fail("note_extract", lines(2, 4), "invalid_argument", "frontmatter")
		v.Fail("note_extract", lines(7, 10), "invalid_argument", "lines 9 to 11")
		v.Fail("note_extract", lines(8, 8), "invalid_argument", "no text")
		v.Fail("note_extract", lines(8, 99), "invalid_argument", "lines 1 to 16")
		v.Fail("note_extract", `{"path":"N","to":"New"}`, "invalid_argument", "heading")
		v.Fail("note_extract", `{"path":"N","startLine":7,"endLine":7,"to":"n"}`, "exists")
		v.Call("note_extract", lines(13, 16))
		v.Call("note_read", `{"path":"New"}`).Want("properties", "{}")
	})
}

func TestRetargetingLinks(t *testing.T) {
	t.Parallel()
	const index = "---\nup: \"[[budjet]]\"\n---\n[[Budjet|the plan]] [old](Budjet.md) ![[Budjet#Costs]] `[[Budjet]]` [[Budget#Cots]] [[A/Twin]] [[Budget#costs]]\n"
	vaulttest.Each(t, vaulttest.Files{
		"Money/Budget.md": "# Costs\n[[#Cots]] [[#Costs]]\n", "Index.md": index, "A/Twin.md": "", "B/Twin.md": "",
		"Map.canvas": card("Money/Budget.md", "#Cots"),
	}, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("unresolved_links", `{}`).Want("links.*.target", "budjet").Want("links.0.suggestions.*", "Money/Budget.md")
		v.Call("unresolved_links", `{"subpaths":true}`).Want("links.*.target", "budjet", "Budget#Cots").
			Want("links.1.count", "3").Want("links.1.suggestions.*", "Budget#Costs")

		undoable(t, v, "link_retarget", vaulttest.Args{"from": "Budjet", "to": "Money/Budget.md"}, vaulttest.Files{
			"Index.md": "---\nup: \"[[Budget]]\"\n---\n[[Budget|the plan]] [old](Budget.md) ![[Budget#Costs]] `[[Budjet]]` [[Budget#Cots]] [[A/Twin]] [[Budget#costs]]\n",
		}).Want("replacements", "4")
		undoable(t, v, "link_retarget", vaulttest.Args{"from": "[[Budget#Cots]]", "to": "#Costs"}, vaulttest.Files{
			"Index.md": strings.Replace(index, "#Cots", "#Costs", 1), "Money/Budget.md": "# Costs\n[[#Costs]] [[#Costs]]\n",
			"Map.canvas": card("Money/Budget.md", "#Costs"),
		})
		undoable(t, v, "link_retarget", vaulttest.Args{"from": "Budget#Cots", "to": "Budget"}, vaulttest.Files{
			"Index.md": strings.Replace(index, "#Cots", "", 1), "Money/Budget.md": "# Costs\n[[Budget]] [[#Costs]]\n",
			"Map.canvas": card("Money/Budget.md", ""),
		})
		wantWarning(v, v.Call("link_retarget", `{"from":"Budget","to":"B/Twin","dryRun":true}`).Want("replacements", "3"), "#costs")
		v.Fail("link_retarget", `{"from":"Twin","to":"Budget"}`, "ambiguous", "B/Twin.md")
		v.Fail("link_retarget", `{"from":"Budjet","to":"Nowhere"}`, "not_found")
		v.Fail("link_retarget", `{"from":"Budjet","to":"Budget#Nope"}`, "not_found", "Costs")
		v.Fail("link_retarget", `{"from":"Unheard","to":"Budget"}`, "not_found", "no link")
	})
}

func TestReplacingAcrossTheVault(t *testing.T) {
	t.Parallel()
	const settings = "\n\n%% kanban:settings\n```\n{\"colour\":1}\n```\n%%"
	files := vaulttest.Files{
		"Art/colour.md": "---\r\ntitle: colour\r\n---\r\n# The colour\r\ncolour $1 `colour` Colour\r\n```\r\ncolour\r\n```\r\n",
		"Art/Board.md":  "---\nkanban-plugin: board\n---\n## A\n- [ ] colour #keep" + settings,
		"Index.md":      "[[colour#The colour|colour]] [[colour wheel]]\n",
	}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		board := strings.Replace(files["Art/Board.md"], "colour", "color", 1)
		made := undoable(t, v, "vault_replace", vaulttest.Args{"find": "colour", "content": "color"}, vaulttest.Files{
			"Art/colour.md": "---\r\ntitle: colour\r\n---\r\n# The color\r\ncolor $1 `colour` Colour\r\n```\r\ncolour\r\n```\r\n",
			"Art/Board.md":  board, "Index.md": "[[colour#The color|color]] [[color wheel]]\n",
		}).Want("replacements", "5")
		wantWarning(v, made, `"Index.md"`)
		undoable(t, v, "vault_replace", vaulttest.Args{"find": `(?<=^|# The )(c)olour$`, "content": "$1\n$$", "regex": true, "folder": "art", "includeCode": true}, vaulttest.Files{
			"Art/colour.md": "---\r\ntitle: colour\r\n---\r\n# The c\r\n$\r\ncolour $1 `colour` Colour\r\n```\r\nc\r\n$\r\n```\r\n",
			"Index.md":      "[[colour#The c|colour]] [[colour wheel]]\n",
		})
		undoable(t, v, "vault_replace", vaulttest.Args{"find": "colour", "content": "color", "query": "tag:keep", "includeCode": true}, vaulttest.Files{"Art/Board.md": board})
		undoable(t, v, "vault_replace", vaulttest.Args{"find": "[[colour#The colour|colour]]", "content": "$&"}, vaulttest.Files{"Index.md": "$& [[colour wheel]]\n"})
		v.Fail("vault_replace", `{"find":"# The colour","content":"plain"}`, "invalid_argument", "Index.md", "lead nowhere")
		v.Fail("vault_replace", `{"find":"title","content":"x"}`, "not_found")
		v.Fail("vault_replace", `{"find":"x*","regex":true,"content":"x"}`, "invalid_argument", "empty")
		v.Fail("vault_replace", `{"find":"(","regex":true,"content":"x"}`, "invalid_argument", "not valid")

		v.Call("batch_apply", `{"operations":[{"tool":"note_create","arguments":{"path":"New/A","content":"#keep colour"}},
			{"tool":"note_append","arguments":{"path":"Index","content":"colour"}},
			{"tool":"vault_replace","arguments":{"find":"colour","content":"hue","query":"tag:keep","folder":"New"}}]}`)
		v.Want("New/A.md", "#keep hue")
		v.Want("Index.md", files["Index.md"]+"colour")
	})
}

func TestUnlinkedMentions(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		"Café plan.md": "---\naliases: [CP, 計画]\n---\ncafé plan\n",
		"A.md": "---\ntitle: Café plan\n---\n[[Café plan]] `café plan` #CP [the CP](https://x.example/CP) CPU café planning\n" +
			"The CAFÉ PLAN, or CP.\n```\nCP\n```\nthe cafe\u0301 plan\n新しい計画です\n",
	}, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("backlinks_get", `{"path":"Café plan"}`).Want("mentions")
		v.Call("backlinks_get", `{"path":"Café plan","unlinked":true}`).Want("backlinks.*.line", "4").Want("total", "1").
			Want("mentions.*.line", "5", "9", "10").Want("mentions.0.text", "The CAFÉ PLAN, or CP.").Want("totalMentions", "3")
		cursor := v.Call("backlinks_get", `{"path":"Café plan","unlinked":true,"limit":2}`).Want("mentions.*.line", "5", "9").Get("nextCursor")
		v.Call("backlinks_get", vaulttest.Args{"path": "Café plan", "unlinked": true, "cursor": cursor}).
			Want("backlinks", "[]").Want("mentions.*.line", "10").Want("nextCursor")
	})
}

func TestAPathInMovedHTMLIsWarnedOf(t *testing.T) {
	const note = "<img width=9 src='maps/a b.png'>\n\n`<img src=x.png>` <a href=\"https://example.com/a\">a</a> <a href=\"#top\">b</a> <img src=\"/root.png\">\n"
	vaulttest.Each(t, vaulttest.Files{"in/N.md": note}, func(t *testing.T, v *vaulttest.Vault) {
		warnings := func(line int, to string) string {
			return v.Call("note_extract", vaulttest.Args{"path": "in/N", "startLine": line, "endLine": line, "to": to, "dryRun": true}).Get("warnings")
		}
		if got := warnings(1, "out/New"); !strings.Contains(got, "maps/a b.png") {
			t.Errorf("into another folder: %s", got)
		}
		if got := warnings(1, "in/New") + warnings(3, "out/New"); strings.Contains(got, "HTML") {
			t.Errorf("where nothing breaks: %s", got)
		}
	})
}
