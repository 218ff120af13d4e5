package tools_test

import (
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestTheFolderTreeIsOneCall(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		"top.md": "", "A/a.md": "---\nx: 1\ny: [2]\n---\n#t word", "A/B/b.md": "", "A/B/C/pic.png": "", "A/Empty/": "", "AB/c.md": "", ".obsidian/app.json": "{}",
	}, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("note_list", `{"folders":true}`).Want("notes").Want("total", "5").
			Want("folders.*.path", "A", "A/B", "A/B/C", "A/Empty", "AB").Want("folders.*.files", "3", "2", "1", "0", "1")
		v.Call("note_list", `{"folders":true,"depth":1}`).Want("folders.*.path", "A", "AB").Want("folders.*.files", "3", "1")
		v.Call("note_list", `{"folders":true,"folder":"a","depth":1}`).Want("folders.*.path", "A/B", "A/Empty")
		v.Call("note_list", `{"folders":true,"recursive":false,"tag":"t"}`).Want("folders.*.files", "1", "0")
		v.Call("note_list", `{"folders":true,"folder":"AB"}`).Want("folders", "[]")
		v.Fail("note_list", `{"depth":1}`, "invalid_argument", "recursive")
		v.Call("folder_create", `{"path":"AB/New"}`)
		v.Call("note_list", `{"folders":true,"folder":"AB"}`).Want("folders.*.path", "AB/New")

		v.Call("note_list", `{"folder":"A","properties":["*"]}`).Want("notes.*.properties", "{}", `{"x":1,"y":[2]}`)
		v.Call("vault_search", `{"query":"word","properties":["*"]}`).Want("results.*.properties", `{"x":1,"y":[2]}`)
	})
}

func TestAFolderWithNothingVisibleStillGetsItsNewName(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"Empty/": "", "Hiding/pay.secret.md": "pay\n"}, func(_ *testing.T, v *vaulttest.Vault) {
		start := v.Snapshot()
		for _, folder := range []string{"Empty", "Hiding"} {
			moved := v.Call("file_rename", vaulttest.Args{"path": folder, "name": "New"}).Want("changes.*.op", "mkdir").Want("changes.*.path", "New")
			v.Call("note_list", `{"folders":true}`).Want("folders.*.path", "Empty", "Hiding", "New")
			v.Call("change_undo", vaulttest.Args{"changeId": moved.Get("changeId")})
			v.WantFiles(start)
		}
	}, func(c *server.Config) { c.Paths.Deny = []string{"**/*.secret.md"} })
}
