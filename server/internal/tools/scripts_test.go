package tools_test

import (
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

const ownersScript = "# Board\n```dataviewjs\ndv.list([1])\n```\n"

var scriptedVault = vaulttest.Files{
	pluginList: `["templater-obsidian","dataview"]`, ".obsidian/plugins/dataview/data.json": `{"dataviewJsKeyword":"dvjs","inlineJsQueryPrefix":"js="}`,
	"Todo.md":  "# A\n- [ ] count `$= run()`\n",
	"Board.md": ownersScript, "Half.md": "<% run()\n", "Tpl.md": "<%* run() %>", "Plain.md": "a\n", "Map.canvas": `{"nodes":[],"edges":[]}`,
}

// addingScripts are calls that each add code by another way.
var addingScripts = [][2]string{
	{"note_create", `{"path":"N","content":"<%* run() %>"}`},
	{"note_create", `{"path":"N","properties":{"a":"<% run() %>"}}`},
	{"note_create", `{"path":"N","template":"Tpl"}`},
	{"note_append", "{\"path\":\"Plain\",\"content\":\"> ```dvjs\\n> run()\\n> ```\"}"},
	{"note_append", `{"path":"Plain","content":"~~~dvjs\nrun()\n~~~"}`},
	{"note_append", "{\"path\":\"Plain\",\"content\":\"`js= run()`\"}"},
	{"note_set_frontmatter", `{"path":"Plain","properties":{"excalidraw-onload-script":"run()"}}`},
	{"daily_append", `{"content":"<% run() %>"}`},
	{"vault_replace", `{"find":"[1]","content":"run()","includeCode":true}`},
	{"heading_rename", `{"path":"Board","heading":"Board","name":"<% run() %>"}`},
	{"note_merge", `{"path":"Tpl","into":"Plain"}`},
	{"note_extract", `{"path":"Board","heading":"Board","to":"N"}`},
	{"task_move", `{"path":"Todo","line":2,"to":"Plain"}`},
	{"note_append", `{"path":"Half","content":"%>"}`},
	{"task_create", "{\"path\":\"Plain\",\"text\":\"a `$= run()`\"}"},
	{"note_replace", `{"path":"Board","find":"[1]","content":"run()"}`},
	{"note_move", `{"path":"Tpl","to":"Inbox/"}`},
	{"canvas_add_node", "{\"path\":\"Map\",\"type\":\"text\",\"text\":\"```dataviewjs\\nrun()\\n```\"}"},
	{"batch_apply", `{"operations":[{"tool":"note_create","arguments":{"path":"N","content":"<"}},` +
		`{"tool":"note_append","arguments":{"path":"N","content":"% run() %>","inline":true}}]}`},
}

func TestAWriteThatAddsJavaScriptWarnsOrIsRefused(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, scriptedVault, func(_ *testing.T, v *vaulttest.Vault) {
		careful := v.As("phone", "careful")
		for _, call := range addingScripts {
			preview := `{"dryRun":true,` + call[1][1:]
			wantWarned(v, v.Call(call[0], preview), "JavaScript")
			careful.Fail(call[0], call[1], "denied", "scripts")
		}
		careful.Call("note_append", `{"path":"Board","content":"text"}`).Want("warnings.*")
		careful.Call("note_rename", `{"path":"Board","name":"Desk"}`).Want("warnings.*")
		deleted := careful.Call("note_delete", `{"path":"Desk"}`)
		careful.Call("change_undo", vaulttest.Args{"changeId": deleted.Get("changeId")})
		v.Want("Desk.md", ownersScript+"text")
	}, func(c *server.Config) { c.Profiles = map[string]server.Profile{"careful": {Scripts: "refuse"}} })
}

func TestAProfileCannotAllowScriptsAndAnotherExtensionCannotHideThem(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"a.png": ownersScript, "b.txt": "<% run() %>", ".trash/Gone.md": ownersScript}, func(_ *testing.T, v *vaulttest.Vault) {
		v.As("phone", "lax").Fail("note_create", `{"path":"N","content":"&lt;%+ run() %>"}`, "denied", "scripts")
		for name, content := range map[string]string{"I.md": "<% run() %>", "run.js": "run()"} {
			v.Fail("file_import", vaulttest.Args{"sourcePath": beside(v, "inbox/"+name, content), "path": name}, "denied", "scripts")
		}
		v.Fail("trash_restore", `{"path":"Gone","to":"Back"}`, "denied", "scripts")
		v.Fail("file_move", `{"path":"a.png","to":"a.md"}`, "denied", "scripts")
		v.Fail("file_move", `{"path":"b.txt","to":"b.md","dryRun":true}`, "denied", "scripts")
	}, func(c *server.Config) {
		c.Scripts, c.Profiles = "refuse", map[string]server.Profile{"lax": {Scripts: "allow"}}
	}, fromInbox)
}
