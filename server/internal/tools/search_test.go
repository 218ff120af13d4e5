package tools_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

var garden = vaulttest.Files{
	".obsidian/app.json":         `{"userIgnoreFilters":["Old/"]}`,
	".obsidian/templates.json":   `{"folder":"Templates"}`,
	".obsidian/daily-notes.json": `{"folder":"Days","template":"Templates/Day"}`,
	"Templates/Day.md":           "# {{date}}\n",
	"Garden/Roses.md": "---\nStatus: growing\ntags: [plant]\n---\n# Pruning\nPrune in March, after [[Frost#Late]].\n\n# Feeding\nCompost from the [[Heap]].\n" +
		"- [ ] Buy shears #shop 📅 2020-03-01 ⏫\n- [/] Tie canes [due:: 2999-01-01]\n- [x] Order roses #shop/online\n- [-] Spray\n",
	"Garden/Beds/North.md": "Shade. No roses here. #plant/shade ![[plan.png]] [[heap]]\n",
	"Garden/plan.png":      "png",
	"Frost.md":             "# Late\nCover the [[Roses]].\n",
	"Old/Roses 2019.md":    "roses",
	"Board.canvas":         "{\"nodes\":[\n{\"id\":\"a\",\"type\":\"text\",\"text\":\"Café table by the\\n[[Roses]]\"}\n]}",
}

func TestVaultSearch(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, garden, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("vault_search", `{"query":"roses","properties":["status","none"],"limit":1}`).
			Want("total", "4").Want("results.*.path", "Garden/Roses.md").Want("results.0.properties", `{"status":"growing"}`).
			Want("results.0.matches", `[{"line":12,"text":"- [x] Order roses #shop/online"}]`).Want("partial")
		v.Call("vault_search", `{"query":"roses","folder":"garden/","sort":"path"}`).Want("results.*.path", "Garden/Beds/North.md", "Garden/Roses.md")
		v.Call("vault_search", `{"query":"content:Roses","caseSensitive":true,"sort":"path"}`).Want("results.*.path", "Board.canvas", "Frost.md")
		v.Call("vault_search", `{"query":"cafe"}`).Want("results.0.matches", `[{"line":2,"text":"Café table by the"}]`)
		v.Call("vault_search", `{"query":"When should I prune my roses?"}`).Want("partial", "true").Want("results.0.path", "Garden/Roses.md")
		v.Call("vault_search", `{"query":"tulip"}`).Want("results", "[]").Want("total", "0")
		v.Call("note_append", `{"path":"Frost","content":"tulip"}`)
		v.Call("vault_search", `{"query":"tulip"}`).Want("results.*.path", "Frost.md")

		v.Fail("vault_search", `{"query":"\"roses"}`, "invalid_argument", "never closed")
		v.Fail("vault_search", `{"query":" "}`, "invalid_argument", "empty")
		v.Fail("vault_search", `{"query":"a","folder":"Gardn"}`, "not_found", "Garden")
		v.Fail("vault_search", `{"query":"a","folder":"../x"}`, "invalid_argument")
		v.Fail("vault_search", `{"query":"a","cursor":"x"}`, "invalid_argument", "cursor")
	})
}

func TestSearchGoesOnPastBrokenFiles(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{".obsidian/app.json": "{", "a.md": "tea", "big.md": strings.Repeat("tea ", 2000), "b.canvas": "{"}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		warnings := v.Call("vault_search", `{"query":"tea"}`).Want("results.*.path", "a.md").All("warnings.*")
		if len(warnings) != 2 || !strings.Contains(warnings[0], "big.md") || !strings.Contains(warnings[0], "b.canvas") || !strings.Contains(warnings[1], "app.json") {
			t.Errorf("want one notice of skipped files and one of the settings, got %q", warnings)
		}
	}, func(c *server.Config) { c.Limits.NoteBytes = 4096 })
}

func TestListsPageWithinTheSizeLimit(t *testing.T) {
	t.Parallel()
	const notes, resultBytes = 90, 4096
	files := vaulttest.Files{"Hub.md": "- [ ] " + strings.Repeat("long ", 2000) + "\n"}
	for i := range notes {
		files[fmt.Sprintf("Note %02d.md", i)] = fmt.Sprintf("tea [[Hub]] [[Missing %d]] #tag%d\n- [ ] task\n", i, i)
		files["Hub.md"] += fmt.Sprintf("[[Note %02d]]\n", i)
	}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		for _, c := range []struct {
			tool, list string
			args       vaulttest.Args
			want       int
		}{
			{"vault_search", "results", vaulttest.Args{"query": "tea"}, notes},
			{"note_list", "notes", vaulttest.Args{"sort": "modified"}, notes + 1},
			{"vault_tags", "tags", vaulttest.Args{}, notes},
			{"tasks_list", "tasks", vaulttest.Args{}, notes + 1},
			{"unresolved_links", "links", vaulttest.Args{}, notes},
			{"backlinks_get", "backlinks", vaulttest.Args{"path": "Hub"}, notes},
			{"outlinks_get", "links", vaulttest.Args{"path": "Hub"}, notes},
			{"graph_query", "nodes", vaulttest.Args{"kind": "neighbors", "path": "Hub"}, notes},
		} {
			var items []string
			for c.args["limit"], c.args["cursor"] = 1<<31-1, ""; len(items) == 0 || c.args["cursor"] != ""; {
				page := v.Call(c.tool, c.args).Want("total", fmt.Sprint(c.want))
				if len(page.JSON) > resultBytes || len(page.All(c.list+".*")) == 0 {
					t.Fatalf("%s gave %d bytes: %.200s", c.tool, len(page.JSON), page.JSON)
				}
				items, c.args["cursor"] = append(items, page.All(c.list+".*")...), page.Get("nextCursor")
			}
			if slices.Sort(items); len(items) != c.want || len(slices.Compact(items)) != c.want {
				t.Errorf("%s gave %d items, want %d different ones", c.tool, len(items), c.want)
			}
		}
		if page := v.Call("vault_search", `{"query":"tea"}`); len(page.All("results.*")) != 20 || page.Get("nextCursor") == "" {
			t.Errorf("the first page is %s", page.JSON)
		}
		for tool, args := range map[string]string{"vault_overview": `{}`, "vault_context": `{"query":"tea","maxChars":1000000}`} {
			if size := len(v.Call(tool, args).JSON); size > resultBytes {
				t.Errorf("%s gave %d bytes", tool, size)
			}
		}
	}, func(c *server.Config) { c.Limits.ResultBytes = resultBytes })
}

func TestNoteListAndTags(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, garden, func(t *testing.T, v *vaulttest.Vault) {
		for i, path := range []string{"Frost.md", "Garden/Roses.md"} {
			at := time.Date(2100+i, 6, 1, 12, 0, 0, 0, time.UTC)
			if err := os.Chtimes(filepath.Join(v.Dir, path), at, at); err != nil {
				t.Fatal(err)
			}
		}
		v.Restart()
		v.Call("note_list", `{}`).Want("notes.*.path", "Frost.md", "Garden/Beds/North.md", "Garden/Roses.md", "Old/Roses 2019.md", "Templates/Day.md").Want("notes.3.size", "5")
		v.Call("note_list", `{"folder":"Garden","recursive":false,"extension":"*"}`).Want("notes.*.path", "Garden/Roses.md", "Garden/plan.png")
		v.Call("note_list", `{"extension":".CANVAS"}`).Want("notes.*.path", "Board.canvas")
		v.Call("note_list", `{"tag":"#Plant","properties":["tags"]}`).Want("notes.*.properties", "{}", `{"tags":["plant"]}`)
		v.Call("note_list", `{"modifiedAfter":"2099-01-01","sort":"modified"}`).Want("notes.*.path", "Garden/Roses.md", "Frost.md")
		v.Call("note_list", `{"modifiedAfter":"2100-06-01T12:00:00Z"}`).Want("notes.*.path", "Garden/Roses.md")
		v.Call("note_list", `{"modifiedAfter":"9999-01-01"}`).Want("notes", "[]")
		v.Fail("note_list", `{"modifiedAfter":"last week"}`, "invalid_argument", "modifiedAfter")

		v.Call("vault_tags", `{}`).Want("tags.*.tag", "plant", "plant/shade", "shop", "shop/online")
		v.Call("vault_tags", `{"path":"[[Roses]]","prefix":"#shop/"}`).Want("tags", `[{"tag":"shop/online","count":1}]`)
		v.Call("vault_tags", `{"folder":"Garden/Beds"}`).Want("tags.*.tag", "plant/shade")
	})
}

func TestTasksList(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, garden, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("tasks_list", `{"status":"todo","dueBefore":"today"}`).Want("tasks",
			`[{"path":"Garden/Roses.md","line":10,"status":" ","text":"Buy shears #shop","heading":"Feeding","due":"2020-03-01","priority":"high","tags":["shop"]}]`)
		for args, lines := range map[string][]string{
			`{"path":"Roses"}`:           {"10", "11", "12", "13"},
			`{"status":"todo"}`:          {"10", "11"},
			`{"status":"done"}`:          {"12"},
			`{"status":"-"}`:             {"13"},
			`{"tag":"shop"}`:             {"10", "12"},
			`{"dueAfter":"2020-03-01"}`:  {"11"},
			`{"dueBefore":"2020-03-01"}`: nil,
			`{"query":"ROSES OR canes"}`: {"11", "12"},
			`{"folder":"Old"}`:           nil,
		} {
			v.Call("tasks_list", args).Want("tasks.*.line", lines...)
		}
		v.Fail("tasks_list", `{"status":"open"}`, "invalid_argument", "todo")
		v.Fail("tasks_list", `{"dueAfter":"2027-02-30"}`, "invalid_argument", "dueAfter")
	})
}

func TestLinksAndGraph(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, garden, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("backlinks_get", `{"path":"roses"}`).Want("backlinks",
			`[{"path":"Board.canvas","line":2,"text":"[[Roses]]"},{"path":"Frost.md","line":2,"text":"Cover the [[Roses]]."}]`)
		v.Call("backlinks_get", `{"path":"plan.png"}`).Want("backlinks.*.path", "Garden/Beds/North.md")
		v.Fail("backlinks_get", `{"path":"Rose"}`, "not_found", "Garden/Roses.md")
		v.Call("outlinks_get", `{"path":"Garden/Roses"}`).Want("links",
			`[{"target":"Frost","subpath":"#Late","path":"Frost.md","line":6,"embed":false},{"target":"Heap","line":9,"embed":false}]`)
		v.Call("unresolved_links", `{}`).Want("links.*.count", "2").Want("links.0.sources.*.path", "Garden/Beds/North.md", "Garden/Roses.md")
		v.Call("unresolved_links", `{"folder":"Old"}`).Want("links", "[]")

		v.Call("graph_query", `{"kind":"neighbors","path":"Frost","depth":2}`).Want("nodes.*.path", "Garden/Roses.md", "Board.canvas").Want("nodes.*.direction", "both", "in")
		v.Call("graph_query", `{"kind":"path","path":"Board.canvas","to":"Frost"}`).Want("nodes.*.path", "Board.canvas", "Garden/Roses.md", "Frost.md")
		v.Call("graph_query", `{"kind":"path","path":"North","to":"Frost"}`).Want("nodes", "[]")
		v.Call("graph_query", `{"kind":"orphans"}`).Want("nodes.*.path", "Board.canvas", "Garden/Beds/North.md", "Templates/Day.md")
		v.Call("graph_query", `{"kind":"deadends"}`).Want("nodes.*.path", "Templates/Day.md")
		v.Fail("graph_query", `{"kind":"path","path":"Frost"}`, "invalid_argument", `"to"`)
		v.Fail("graph_query", `{"kind":"orphans","path":"Frost"}`, "invalid_argument", "leave it out")
	})
}

func TestVaultOverview(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, garden, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("vault_overview", `{}`).Want("backend", v.Config.Backend).Want("counts.notes", "5").Want("counts.openTasks", "2").
			Want("folders.*.path", "Garden", "Garden/Beds", "Old", "Templates").Want("folders.0.files", "3").
			Want("properties.*.name", "Status", "tags").Want("templates.*", "Templates/Day.md").Want("daily.template", "Templates/Day")
		v.As("guest", "garden").Call("vault_overview", `{}`).Want("counts.notes", "2").
			Want("folders.*.path", "Garden", "Garden/Beds").Want("templates", "[]").Want("daily")
	}, func(c *server.Config) {
		c.Profiles = map[string]server.Profile{"garden": {Paths: policy.Paths{Allow: []string{"Garden/**"}}}}
	})
}

func TestVaultContextKeepsToItsBudget(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, garden, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("vault_context", `{"query":"When do I prune?"}`).Want("excerpts",
			`[{"path":"Garden/Roses.md","heading":"Pruning","startLine":5,"endLine":6,"text":"# Pruning\nPrune in March, after [[Frost#Late]]."}]`)
		for maxChars := 60; maxChars < 900; maxChars += 47 {
			result := v.Call("vault_context", vaulttest.Args{"query": "compost for roses", "maxChars": maxChars})
			var got struct {
				Excerpts []struct {
					Path, Text         string
					StartLine, EndLine int
				}
			}
			result.Decode(&got)
			if size := utf8.RuneCount(result.JSON); size > maxChars || maxChars > 200 && len(got.Excerpts) == 0 {
				t.Errorf("maxChars %d gave %d characters: %s", maxChars, size, result.JSON)
			}
			for _, e := range got.Excerpts {
				if lines := strings.Split(garden[e.Path], "\n")[e.StartLine-1 : e.EndLine]; e.Text != strings.Join(lines, "\n") {
					t.Errorf("%+v, but the lines are %q", e, lines)
				}
			}
		}
	})
}
