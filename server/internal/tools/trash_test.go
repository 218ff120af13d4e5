package tools_test

import (
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestADeletedFileComesBackToWhereItWas(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"Work/Plan.md": "work\r\n", "Home/Plan.md": "home", "pic.png": "\x89PNG\x00", "Index.md": "[[Work/Plan]]\n"}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("trash_list", `{}`).Want("files", "[]").Want("total", "0")
		v.Call("note_delete", `{"path":"Work/Plan"}`)
		v.Call("note_delete", `{"path":"Home/Plan"}`)
		v.Call("file_delete", `{"path":"pic.png","confirm":true}`)
		v.Call("trash_list", `{}`).Want("files.*.path", "pic.png", "Plan 1.md", "Plan.md").
			Want("files.*.from", "pic.png", "Home/Plan.md", "Work/Plan.md").Want("files.*.size", "5", "4", "6")

		trashed := v.Snapshot()
		v.Call("trash_restore", `{"path":"Plan 1.md","dryRun":true}`).Want("changes.*.path", "Home/Plan.md")
		v.WantFiles(trashed)
		restored := v.Call("trash_restore", `{"path":"Plan 1"}`).Want("path", "Home/Plan.md").Want("changes.*.op", "create")
		v.Call("vault_search", `{"query":"home"}`).Want("results.*.path", "Home/Plan.md")
		v.Call("change_undo", vaulttest.Args{"changeId": restored.Get("changeId")})
		v.WantFiles(trashed)

		v.Call("batch_apply", `{"operations":[{"tool":"trash_restore","arguments":{"path":"Plan.md"}},
			{"tool":"trash_restore","arguments":{"path":".trash/Plan 1.md"}},{"tool":"trash_restore","arguments":{"path":"pic.png"}},
			{"tool":"note_delete","arguments":{"path":"Index"}},{"tool":"trash_restore","arguments":{"path":"Index.md"}}]}`)
		for path, content := range files {
			v.Want(path, content)
		}
		v.Fail("trash_restore", `{"path":"Plan.md"}`, "not_found", "trash_list")
	})
}

func TestRestoringNeverReplacesOrGuesses(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"A/Note.md": "[b](../B/b.md) [[#Top]]\n", "B/b.md": "", ".trash/Old/By Obsidian.md": "old", ".trash/.DS_Store": ""}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("trash_list", `{}`).Want("files.*.path", "Old/By Obsidian.md").Want("files.*.from")
		v.Fail("trash_restore", `{"path":"Old/By Obsidian.md"}`, "invalid_argument", `"to"`)
		v.Fail("trash_restore", `{"path":"../A/Note.md","to":"x"}`, "invalid_argument")
		v.Fail("trash_restore", `{"path":"Old/By Obsidian.md","to":".obsidian/"}`, "denied")
		v.Call("trash_restore", `{"path":"Old/By Obsidian.md","to":"B"}`).Want("path", "B/By Obsidian.md")

		v.Call("note_delete", `{"path":"A/Note"}`)
		v.Call("note_create", `{"path":"A/Note","content":"new"}`)
		v.Fail("trash_restore", `{"path":"Note.md"}`, "exists", "A/Note.md")
		v.Call("trash_restore", `{"path":"Note.md","to":"A/Deep/Old note"}`)
		v.Want("A/Deep/Old note.md", "[b](../../B/b.md) [[#Top]]\n")

		// Obsidian has emptied the trash since, and put another file of that name there.
		v.Call("note_delete", `{"path":"B/b"}`)
		v.Write(".trash/b.md", "another")
		v.Fail("trash_restore", `{"path":"b.md"}`, "invalid_argument", `"to"`)
	})
}

func TestTheTrashIsOnlyForALocalCallerWithoutPathRules(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{".trash/Diary.md": "secret"}
	ruled := vaulttest.New(t, "files", files, func(c *server.Config) { c.Paths.Deny = []string{"Private"} })
	ruled.Fail("trash_list", `{}`, "denied", "path rules")
	ruled.Fail("trash_restore", `{"path":"Diary.md","to":"/"}`, "denied", "path rules")
	remote := vaulttest.New(t, "files", files).As("ann", "")
	remote.Fail("batch_apply", `{"operations":[{"tool":"trash_restore","arguments":{"path":"Diary.md","to":"/"}}]}`, "denied")
}
