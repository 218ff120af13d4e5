package tools_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

const twoCards = `{
	"nodes":[
		{"id":"a","type":"text","text":"A","x":0,"y":0,"width":250,"height":60},
		{"id":"b","type":"text","text":"B","x":0,"y":300,"width":250,"height":60}
	],
	"edges":[]
}`

func TestCanvasIsCreatedReadAndUndone(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, nil, func(t *testing.T, v *vaulttest.Vault) {
		const card = `{"id":"hello","type":"text","x":0,"y":0,"width":320,"height":180,"text":"Hello\nC:\\new \"é\" 😀"}`
		const args = `{"path":"MCP smoke.canvas","nodes":[` + card + `]`
		before := v.Snapshot()
		if diff := v.Call("canvas_create", args+`,"dryRun":true}`).Get("changes.0.diff"); !strings.Contains(diff, "+\t\t"+card) {
			t.Errorf("the plan is %s", diff)
		}
		v.WantFiles(before)
		created := v.Call("canvas_create", args+`}`).Want("nodeIds.*", "hello")
		v.Want("MCP smoke.canvas", "{\n\t\"nodes\":[\n\t\t"+card+"\n\t],\n\t\"edges\":[]\n}")
		v.Call("canvas_read", `{"path":"mcp smoke"}`).Want("nodes.*", card).Want("edges", "[]").Want("problems", "[]").Want("revision", created.Get("revision"))
		v.Fail("canvas_create", args+`}`, "exists")
		v.Fail("canvas_create", `{"path":"Note.md"}`, "invalid_argument")
		v.Call("change_undo", vaulttest.Args{"changeId": created.Get("changeId")})
		v.WantFiles(before)
		for range 2 {
			v.Call("canvas_create", `{"path":"Blank","overwrite":true}`).Want("path", "Blank.canvas")
		}
	})
}

func TestCanvasIsBuiltUpFromAZeroByteFile(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"B.canvas": "", "Notes/Plan.md": "x"}, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("canvas_read", `{"path":"B"}`).Want("nodes", "[]").Want("extra", "{}")
		planned := v.Call("canvas_add_node", `{"path":"B","type":"text","text":"One\ntwo","dryRun":true}`).Get("id")
		v.Call("canvas_add_node", `{"path":"B","type":"text","text":"One\ntwo"}`).Want("id", planned)
		v.Call("canvas_add_node", `{"path":"B","type":"file","file":"notes/plan","id":"f","x":"0","color":"3"}`)
		edge := v.Call("canvas_add_edge", vaulttest.Args{"path": "B", "fromNode": planned, "toNode": "f", "label": "why"}).Get("id")
		v.Call("canvas_upsert_edges", vaulttest.Args{"path": "B", "edges": `[{"id":"` + edge + `","label":null,"toEnd":"none"}]`})
		v.Call("canvas_upsert_nodes", `{"path":"B","nodes":[{"id":"f","color":null,"subpath":"#Goals"}]}`)
		v.Want("B.canvas", fmt.Sprintf(`{
	"nodes":[
		{"id":"%s","type":"text","text":"One\ntwo","x":0,"y":0,"width":250,"height":90},
		{"id":"f","type":"file","file":"Notes/Plan.md","x":0,"y":150,"width":400,"height":400,"subpath":"#Goals"}
	],
	"edges":[
		{"id":"%s","fromNode":"%[1]s","fromSide":"bottom","toNode":"f","toSide":"top","toEnd":"none"}
	]
}`, planned, edge))
		v.Call("canvas_auto_layout", `{"path":"B","spacing":100}`)
		v.Call("canvas_read", `{"path":"B"}`).Want("nodes.*.x", "0", "390").Want("edges.*.fromSide", "right")
		v.Call("canvas_remove", `{"path":"B","nodeIds":["f"]}`).Want("edgeIds.*", edge)
		v.Call("canvas_read", `{"path":"B"}`).Want("nodes.*.id", planned).Want("edges", "[]")
	})
}

func TestCanvasRefusalsNameTheItemAndChangeNothing(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"B.canvas": twoCards, "Bad.canvas": "{\n\"nodes\":[,]}", "Wide.canvas": "\xff\xfe{\x00}\x00", "Notes/Plan.md": ""}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		v.Fail("canvas_add_node", `{"path":"B","type":"text","text":"","id":"a"}`, "exists", `node "a"`)
		v.Fail("canvas_add_node", `{"path":"B","type":"file","file":"Plan.md","id":"n"}`, "not_found", `node "n"`, "Notes/Plan.md")
		v.Fail("canvas_add_node", `{"path":"B","type":"file","file":"../x.md"}`, "invalid_argument")
		v.Fail("canvas_add_edge", `{"path":"B","id":"e","fromNode":"a","toNode":"z"}`, "not_found", `edge "e"`, `"z"`)
		v.Fail("canvas_upsert_nodes", `{"path":"B","nodes":[{"id":"a","x":5},{"id":"b","color":"red"}]}`, "invalid_argument", `node "b"`)
		v.Fail("canvas_upsert_nodes", `{"path":"B","nodes":[7]}`, "invalid_argument", "nodes[0]")
		v.Fail("canvas_remove", `{"path":"B","nodeIds":["a","z"]}`, "not_found", `"z"`)
		v.Fail("canvas_remove", `{"path":"B"}`, "invalid_argument")
		v.Fail("canvas_auto_layout", `{"path":"B","ifRevision":"0123"}`, "conflict")
		v.Fail("canvas_read", `{"path":"Bad"}`, "invalid_argument", "line 2")
		v.Fail("canvas_auto_layout", `{"path":"Bad"}`, "invalid_argument", "line 2")
		v.Fail("canvas_create", `{"path":"Bad","overwrite":true}`, "invalid_argument", "line 2")
		v.Call("canvas_read", `{"path":"Wide"}`).Want("nodes", "[]")
		v.Fail("canvas_add_node", `{"path":"Wide","type":"group"}`, "invalid_argument", "UTF-8")
	})
}

func TestCanvasToolsDoNotTellWhetherAHiddenFileExists(t *testing.T) {
	t.Parallel()
	board := strings.Replace(twoCards, `"text","text":"A"`, `"file","file":"Private/Pay.md"`, 1)
	hide := func(c *server.Config) { c.Paths.Deny = []string{"Private/**"} }
	vaulttest.Each(t, vaulttest.Files{"B.canvas": board}, func(t *testing.T, v *vaulttest.Vault) {
		answers := func() []string {
			v.Restart()
			return []string{
				v.Fail("canvas_add_node", `{"path":"B","type":"file","file":"Private/Pay.md"}`, "denied"),
				v.Fail("canvas_add_node", `{"path":"B","type":"file","file":"Pay"}`, "not_found"),
				v.Fail("canvas_create", `{"path":"C","nodes":[{"id":"g","type":"group","background":"private/pay"}]}`, "denied", `node "g"`),
				string(v.Call("canvas_read", `{"path":"B"}`).Want("problems.*.node", "a").JSON),
			}
		}
		without := answers()
		v.Write("Private/Pay.md", "secret")
		if with := answers(); !slices.Equal(with, without) {
			t.Errorf("with the file:\n%q\nwithout:\n%q", with, without)
		}
		v.Call("canvas_upsert_nodes", `{"path":"B","nodes":[{"id":"a","file":"Private/Pay.md","x":9}]}`)
	}, hide)
}

func TestCanvasOfManyNotesCostsFewCLICalls(t *testing.T) {
	t.Parallel()
	files, nodes := vaulttest.Files{}, []vaulttest.Args{}
	for i := range 60 {
		files[fmt.Sprint(i, ".md")] = ""
		nodes = append(nodes, vaulttest.Args{"type": "file", "file": fmt.Sprint(i, ".md")})
	}
	v := vaulttest.New(t, "cli", files)
	v.Call("canvas_create", vaulttest.Args{"path": "B", "nodes": nodes})
	v.Call("canvas_read", `{"path":"B"}`).Want("total", "60").Want("problems", "[]")
	if calls := len(v.App.Calls()); calls > 30 {
		t.Errorf("%d calls", calls)
	}
}

func TestOneNodeOfARealCanvasChangesAlone(t *testing.T) {
	t.Parallel()
	files := vaulttest.Corpus(t, "canvases")
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("canvas_read", `{"path":"advanced"}`).Want("extra.metadata.version", "1.0-1.0").Want("problems.*.node", "62c0bf430454e577")
		v.Call("canvas_upsert_nodes", `{"path":"advanced","nodes":[{"id":"05070749b6678ecb","text":"New\ntext"}]}`)
		edited := strings.Replace(files["advanced.canvas"], "### Central Type Machine", `New\ntext`, 1)
		v.Want("advanced.canvas", edited)
		arranged := v.Call("canvas_auto_layout", `{"path":"advanced","direction":"down"}`)
		v.Call("change_undo", vaulttest.Args{"changeId": arranged.Get("changeId")})
		v.Want("advanced.canvas", edited)
	})
}

func TestLargeCanvasIsReadInPages(t *testing.T) {
	t.Parallel()
	long := strings.Repeat(`語\"<\n`, 900)
	files := vaulttest.Files{"B.canvas": strings.Replace(twoCards, `"A"`, `"`+long+`"`, 1), "Small.canvas": twoCards}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		var joined, cursor string
		var whole []string
		for {
			page := v.Call("canvas_read", vaulttest.Args{"path": "B", "cursor": cursor}).Want("total", "2")
			joined, whole = joined+page.Get("part.json"), append(whole, page.All("nodes.*.id")...)
			if cursor = page.Get("nextCursor"); cursor == "" {
				break
			}
		}
		var card struct{ Text string }
		if err := json.Unmarshal([]byte(joined), &card); err != nil || card.Text != strings.Repeat("語\"<\n", 900) || !slices.Equal(whole, []string{"b"}) {
			t.Errorf("got whole nodes %q and parts that give %v", whole, err)
		}
		cursor = v.Call("canvas_read", `{"path":"Small","limit":1}`).Want("nodes.*.id", "a").Get("nextCursor")
		v.Call("canvas_read", vaulttest.Args{"path": "Small", "cursor": cursor}).Want("nodes.*.id", "b").Want("nextCursor")
		v.Fail("canvas_read", vaulttest.Args{"path": "B", "cursor": cursor}, "conflict")
		v.Fail("canvas_read", `{"path":"B","cursor":"x"}`, "invalid_argument")
	}, func(c *server.Config) { c.Limits.ResultBytes = 4096 })
}

func TestCanvasOpenNeedsTheApp(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"B.canvas": twoCards}, func(t *testing.T, v *vaulttest.Vault) {
		v.Fail("canvas_open", `{"path":"Gone"}`, "not_found")
		if v.App == nil {
			v.Fail("canvas_open", `{"path":"B"}`, "app_unavailable")
			return
		}
		shown := func() bool {
			return slices.ContainsFunc(v.App.Calls(), func(argv []string) bool {
				return slices.Contains(argv, "open") && slices.Contains(argv, "path=B.canvas")
			})
		}
		if v.Call("canvas_open", `{"path":"B","dryRun":true}`).Want("opened", "false"); shown() {
			t.Error("a dry run opened it")
		}
		if v.Call("canvas_open", `{"path":"B"}`).Want("opened", "true").Want("changeId"); !shown() {
			t.Error("the app was not asked")
		}
	})
}

func TestCanvasTextIsSearchedAndItsLinksAreFollowed(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"Plan.md": "x"}, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("canvas_create", `{"path":"B","nodes":[{"type":"text","text":"First\nrhubarb, see [[Plan]]"},{"type":"file","file":"Plan.md"}]}`)
		v.Call("vault_search", `{"query":"rhubarb"}`).Want("results.*.path", "B.canvas")
		v.Call("vault_search", `{"query":"height"}`).Want("results.*.path")
		v.Call("backlinks_get", `{"path":"Plan"}`).Want("backlinks.*.path", "B.canvas", "B.canvas")
		want := strings.ReplaceAll(v.Read("B.canvas"), "Plan", "Goals")
		v.Call("note_rename", `{"path":"Plan","name":"Goals"}`)
		v.Want("B.canvas", want)
	})
}
