package server_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app/apptest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func allowCommands(globs ...string) vaulttest.Option {
	return func(c *server.Config) { c.Commands.Allow = globs }
}

func wantScreen(v *vaulttest.Vault, want string) {
	v.T.Helper()
	if got := v.App.Screen(); got != want {
		v.T.Fatalf("on screen: %s, want %s", got, want)
	}
}

func TestTheScreenToolsNeedTheApp(t *testing.T) {
	t.Parallel()
	for _, backend := range []string{"files", "auto"} {
		v := vaulttest.New(t, backend, vaulttest.Files{"A.md": ""}, allowCommands("*"))
		if v.App != nil {
			v.App.Quit()
		}
		v.Fail("app_view", `{}`, "app_unavailable")
		v.Fail("file_open", `{"path":"A"}`, "app_unavailable")
		v.Fail("app_command", `{}`, "app_unavailable")
		v.Fail("app_command", `{"id":"app:reload"}`, "app_unavailable")
	}
}

func TestTheNoteOnScreenIsReadInTwoCalls(t *testing.T) {
	t.Parallel()
	besideTheApp(t, vaulttest.Files{"A.md": "a\n", "B.md": "saved ", "Later.md": ""}, func(_ *testing.T, v *vaulttest.Vault) {
		v.Call("app_view", `{}`).Want("activeNote", "").Want("selection", "").Want("openFiles", "[]").Want("recentFiles", "[]")
		v.Call("file_open", `{"path":"A"}`)
		v.Call("file_open", `{"path":"B"}`)
		v.App.Defer("Later.md")
		v.App.Type("B.md", "typed")
		screen := v.Call("app_view", `{}`).Want("openFiles.*", "B.md", "Later.md").Want("recentFiles.*", "A.md")
		v.Call("note_read", vaulttest.Args{"path": screen.Get("activeNote")}).Want("content", "saved typed")
	})
}

func TestASelectionIsRewrittenInTwoCalls(t *testing.T) {
	t.Parallel()
	cases := []struct{ note, selected, want string }{
		{"twice\nand twice over\n", "twice", "twice\nand NEW over\n"},
		{"\ufeff🙂 é one\r\n🙂 two three\r\nend", "one\n🙂 two", "\ufeff🙂 é NEW three\r\nend"},
		{"a\nwhole line\nb\n", "whole line\n", "a\nNEW\nb\n"},
		{"a\nlast line\n", "last line\n", "a\nNEW\n"},
		{"a\nno ending", "ending", "a\nno NEW"},
		{"a\n\nb\n", "\n\nb", "aNEW\n"},
		{"at the cursor ", "", "at the cursor NEW"},
	}
	files := vaulttest.Files{}
	for i, c := range cases {
		files[fmt.Sprint(i, ".md")] = c.note
	}
	v := vaulttest.New(t, "auto", files)
	for i, c := range cases {
		path := fmt.Sprint(i, ".md")
		v.App.Select(path, c.selected)
		screen := v.Call("app_view", `{}`).Want("selection", c.selected)
		at := func(field string) string { return screen.Get("selectionAt." + field) }
		v.Call("note_replace_range", vaulttest.Args{
			"path": at("path"), "ifRevision": at("revision"), "startLine": at("startLine"), "endLine": at("endLine"),
			"content": at("before") + "NEW" + at("after"),
		})
		v.Want(path, c.want)
	}
}

func TestASelectionThatDoesNotFitCannotBeRewrittenInPart(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("word ", 300)
	v := vaulttest.New(t, "auto", vaulttest.Files{"A.md": "a\n" + long + "end\n"}, func(c *server.Config) { c.Limits.ResultBytes = 1000 })
	for selected, warning := range map[string]string{"end": "2 to 2", long: "the selection is cut"} {
		v.App.Select("A.md", selected)
		screen := v.Call("app_view", `{}`).Want("selectionAt")
		if got := screen.Get("selection"); got == "" || !strings.HasPrefix(selected, got) || !strings.Contains(screen.Get("warnings"), warning) {
			t.Errorf("got %s", screen.JSON)
		}
	}
}

func TestWhatPolicyHidesIsNotOnScreen(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"Open.md": "open\n", "Private/Recent.md": "", "Private/Tab.md": "", "Private/Diary.md": "zebra\n"}
	besideTheApp(t, files, func(t *testing.T, v *vaulttest.Vault) {
		storetest.Symlink(t, "Private/Diary.md", filepath.Join(v.Dir, "Peek.md"))
		v.Call("file_open", `{"path":"Private/Recent"}`)
		v.Call("file_open", `{"path":"Open"}`)
		v.App.Defer("Private/Tab.md")
		v.App.Defer("Peek.md")
		v.App.Select("Private/Diary.md", "zebra")
		v.Call("app_view", `{}`).Want("selection", "zebra")

		ann := v.As("ann", "guest")
		const want = `{"activeNote":"","selection":"","openFiles":["Open.md"],"recentFiles":["Open.md"]}`
		if got := string(ann.Call("app_view", `{}`).JSON); got != want {
			t.Errorf("got %s", got)
		}
		ann.Fail("file_open", `{"path":"Private/Diary.md"}`, "denied")
		if _, failure := v.As("bob", "").Try("app_view", `{}`); !strings.Contains(failure, "not found") {
			t.Errorf("a remote caller with no profile got %q", failure)
		}
	}, func(c *server.Config) {
		c.Profiles = map[string]server.Profile{"guest": {
			Paths: policy.Paths{Deny: []string{"Private"}}, Tools: policy.Tools{Enable: []string{"app_view", "file_open"}},
		}}
	})
}

func TestFileOpen(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"In/Plan.md": "# Top\ntext ^b\n## Goals\n", "pic.gif": onePixel}
	besideTheApp(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		v.Call("file_open", `{"path":"Plan","line":2,"dryRun":true}`).Want("opened", "false").Want("path", "In/Plan.md")
		wantScreen(v, `{"tabs":0}`)
		v.Call("file_open", `{"path":"pic.gif"}`).Want("opened", "true").Want("commands.0.1", "open")
		wantScreen(v, `{"path":"pic.gif","tabs":1}`)
		for args, line := range map[string]int{
			`{"path":"Plan","heading":"Goals"}`: 3, `{"path":"[[Plan#^b]]"}`: 2, `{"path":"[[Plan#Top]]"}`: 1, `{"path":"Plan","line":2}`: 2,
		} {
			v.Call("file_open", args).Want("line", fmt.Sprint(line))
			wantScreen(v, fmt.Sprintf(`{"path":"In/Plan.md","line":%d,"tabs":1}`, line-1))
		}
		v.Call("file_open", `{"path":"Plan","line":1,"newTab":true}`)
		v.Call("file_open", `{"path":"pic.gif","newTab":true}`)
		wantScreen(v, `{"path":"pic.gif","tabs":3}`)

		v.Fail("file_open", `{"path":"Absent","line":1}`, "not_found")
		v.Fail("file_open", `{"path":"Plan","heading":"Aims"}`, "not_found", "Goals")
		v.Fail("file_open", `{"path":"Plan","line":4}`, "invalid_argument", "1 to 3")
		v.Fail("file_open", `{"path":"Plan","line":1,"heading":"Top"}`, "invalid_argument")
		v.Fail("file_open", `{"path":"pic.gif","line":1}`, "invalid_argument", "not a note")
		v.Fail("batch_apply", `{"operations":[{"tool":"file_open","arguments":{"path":"Plan"}}]}`, "invalid_argument")
		v.WantFiles(files)
	})
}

func TestOnlyAllowedCommandsRun(t *testing.T) {
	t.Parallel()
	const lint = `{"id":"linter:lint-file"}`
	besideTheApp(t, vaulttest.Files{"A.md": "  a  "}, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("app_command", `{}`).Want("available.*.id", "linter:lint-file").Want("available.0.name", "Linter: Lint the current file")
		v.Fail("app_command", `{"id":"app:reload"}`, "denied", "commands.allow")
		v.Fail("app_command", `{"id":"linter:lint-fil"}`, "not_found", `did you mean "linter:lint-file"`)
		v.Fail("app_command", lint, "conflict", "failed in Obsidian") // no file is open

		v.Call("file_open", `{"path":"A"}`)
		v.Call("app_command", `{"id":"linter:lint-file","dryRun":true}`).Want("commands.0.2", "id=linter:lint-file")
		v.Want("A.md", "  a  ")
		v.Call("vault_search", `{"query":"/  a/"}`).Want("total", "1")
		v.Call("app_command", lint)
		v.Want("A.md", "a\n")
		v.Call("vault_search", `{"query":"/  a/"}`).Want("total", "0")

		before := strings.Count(fmt.Sprint(v.App.Calls()), "id=linter")
		v.App.Inject(apptest.Fault{Kind: apptest.Empty, Match: "command id="})
		v.Fail("app_command", lint, "outcome_unknown")
		if sent := strings.Count(fmt.Sprint(v.App.Calls()), "id=linter") - before; sent != 1 {
			t.Errorf("a command that got no answer was sent %d times", sent)
		}
	}, allowCommands("linter:*"))
}

func TestCommandsAreRefusedByDefaultAndUnderRulesOrReview(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "auto", vaulttest.Files{"A.md": ""})
	v.Call("app_command", `{}`).Want("available", "[]")
	v.Fail("app_command", `{"id":"app:reload"}`, "denied")

	v.Config.Paths.Deny = []string{"Private"}
	v.Restart()
	v.Fail("app_command", `{}`, "denied", "path rules")

	v.Config.Paths.Deny, v.Config.Commands.Allow, v.Config.Review = nil, []string{"*"}, true
	v.Restart()
	v.Fail("app_command", `{"id":"app:reload"}`, "denied", "review")
	v.Fail("file_open", `{"path":"A"}`, "denied", "review")
	v.Call("app_view", `{}`)
}
