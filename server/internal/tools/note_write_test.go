package tools_test

import (
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestCreateAppendReadAndUndo(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"Notes/Old.md": "last"}, func(t *testing.T, v *vaulttest.Vault) {
		before := v.Snapshot()
		v.Call("note_create", `{"name":"Plan","content":"a\\nabla\n","dryRun":true}`).Want("changes.*.op", "create").Want("changeId")
		v.WantFiles(before)
		created := v.Call("note_create", `{"path":"notes/Deep/Plan","content":"a\\nabla\n"}`).Want("path", "Notes/Deep/Plan.md")
		v.Call("note_read", `{"path":"[[plan]]"}`).Want("content", "a\\nabla\n").Want("revision", created.Get("revision"))
		v.Fail("note_create", `{"path":"Notes/deep/PLAN.md"}`, "exists")
		v.Fail("note_append", `{"path":"Old","content":"x"}`, "not_found", "Notes/Old.md")
		v.Fail("note_append", `{"path":"Notes/Old","content":"x","ifRevision":"0123"}`, "conflict")
		appended := v.Call("note_append", `{"path":"Notes/Old","content":"x"}`)
		v.Want("Notes/Old.md", "last\nx")
		v.Call("change_undo", vaulttest.Args{"changeId": appended.Get("changeId")})
		v.Call("change_undo", vaulttest.Args{"changeId": created.Get("changeId")})
		v.WantFiles(before)
	})
}

func TestCreateWarnsOfFrontmatterThatObsidianCannotRead(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"T.md": "---\ntitle: {{title}}\n---\n"}, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("note_create", `{"name":"Plain","template":"T"}`).Want("warnings.*")
		if warnings := v.Call("note_create", `{"name":"@home","template":"T"}`).All("warnings.*"); len(warnings) != 1 {
			t.Errorf("got the warnings %q, want one about the properties", warnings)
		}
		v.Want("@home.md", "---\ntitle: @home\n---\n")
	})
}
