package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestExampleSettingsDoWhatTheySay(t *testing.T) {
	type step struct{ tool, arguments, failure string }
	examples := map[string]struct {
		tools int
		steps []step
		// made is a file that the steps leave, and holds is part of its text.
		made, holds string
	}{
		"read-only.yaml": {tools: 11, steps: []step{
			{"note_read", `{"path":"Private/Diary"}`, "denied"},
			{"note_append", `{"path":"Inbox/Idea","content":"x"}`, "note_append"},
		}, made: "Inbox/Idea.md", holds: "idea"},
		"safe-local.yaml": {tools: 28, steps: []step{
			{"note_append", `{"path":"Templates/Day","content":"x"}`, "denied"},
			{"note_delete", `{"path":"Inbox/Idea"}`, "note_delete"},
			{"note_append", `{"path":"Inbox/Idea","content":"more"}`, ""},
		}, made: "Inbox/Idea.md", holds: "more"},
		"trusted-full.yaml": {tools: 42, steps: []step{
			{"note_delete", `{"path":"Private/Diary"}`, ""},
		}, made: ".trash/Diary.md", holds: "diary"},
		"phone.yaml": {tools: 43, steps: []step{ // at the desk; the phone has a test of its own
			{"note_append", `{"path":"Inbox/Idea","content":"more"}`, ""},
		}, made: "Inbox/Idea.md", holds: "more"},
		"para.yaml": {tools: 43, steps: []step{
			{"note_transition", `{"path":"Inbox/Idea","to":"project"}`, ""},
			{"note_transition", `{"path":"Projects/Idea","to":"inbox"}`, "archived"},
		}, made: "Projects/Idea.md", holds: "status: project"},
		"zettelkasten.yaml": {tools: 44, steps: []step{
			{"note_transition", `{"path":"Inbox/Idea","to":"permanent"}`, ""},
			{"note_transition", `{"path":"Zettel/Idea","to":"fleeting"}`, "permanent"},
		}, made: "Zettel/Idea.md", holds: "type: permanent"},
	}
	dir, err := filepath.Abs("../../docs/examples")
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
	if len(paths) != len(examples) {
		t.Errorf("%d examples are tested, but docs/examples has %q", len(examples), paths)
	}
	for name, example := range examples {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			vault := folderWith(t, map[string]string{"Inbox/Idea.md": "idea\n", "Private/Diary.md": "diary\n", "Templates/Day.md": "day\n"})
			c := connectStdio(t, program(t, "--vault", vault, "--config", filepath.Join(dir, name)))
			if tools := c.tools(); len(tools) != example.tools || slices.Contains(tools, "obsidian_eval") {
				t.Errorf("want %d tools, got %d: %q", example.tools, len(tools), tools)
			}
			for i, s := range example.steps {
				if got := c.ask(callLine(i, s.tool, s.arguments)).failure(); (got == "") != (s.failure == "") || !strings.Contains(got, s.failure) {
					t.Errorf("%s %s gave the error %q, want %q", s.tool, s.arguments, got, s.failure)
				}
			}
			if files := folderContents(t, vault); !strings.Contains(files[example.made], example.holds) {
				t.Errorf("want %q in %s, but the vault is %q", example.holds, example.made, files)
			}
		})
	}
}
