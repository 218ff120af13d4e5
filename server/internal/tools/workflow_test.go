package tools_test

import (
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func withThreeStates(c *server.Config) {
	c.Workflow.States = map[string]server.WorkflowState{"inbox": {Next: []string{"active"}}, "active": {}, "done": {Folder: "Archive"}}
}

func TestATransitionSetsTheStateAndMovesTheNote(t *testing.T) {
	t.Parallel()
	note := func(yaml string) string { return "---\nid: 012 # why\n" + yaml + "\n---\nbody" }
	vaulttest.Each(t, vaulttest.Files{"x/a.md": note("status: active"), "n.md": "[[x/a]]"}, func(_ *testing.T, v *vaulttest.Vault) {
		wantRoundTrip(v, "note_transition", `{"path":"x/a","to":"Done"}`,
			vaulttest.Files{"x/a.md": noFile, "x/": "", "Archive/a.md": note("status: done"), "n.md": "[[Archive/a]]"}).Want("path", "Archive/a.md")
		v.Call("note_transition", `{"path":"Archive/a","to":"done"}`).Want("changeId")
		for before, after := range map[string]string{
			"Status: inbox":                 "Status: active",
			"status: unheard of":            "status: active",
			"status:\n  - \"[[Inbox]]\"":    "status:\n  - \"[[active]]\"",
			"status: [urgent, inbox, home]": "status: [urgent, active, home]",
			"other: 1":                      "other: 1\nstatus: active",
		} {
			v.Write("b.md", note(before))
			v.Call("note_transition", `{"path":"b","to":"active"}`)
			v.Want("b.md", note(after))
		}
	}, withThreeStates)
}

func TestARefusedTransitionChangesNothing(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"a.md": "---\nstatus: \"[[inbox]]\"\n---\n", "b.md": "b", "Archive/b.md": "", "bad.md": "---\na: [\n---\n"}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		v.Fail("note_transition", `{"path":"a","to":"done"}`, "invalid_argument", "active")
		v.Fail("note_transition", `{"path":"a","to":"lost"}`, "invalid_argument", "active, done, inbox")
		v.Fail("note_transition", `{"path":"b","to":"done"}`, "exists", "Archive/b.md")
		v.Fail("note_transition", `{"path":"bad","to":"done"}`, "invalid_argument")
	}, withThreeStates)
}
