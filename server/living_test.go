package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app/apptest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// These tests work beside an app that has a user, plugins and a file list of its own.

// besideTheApp runs test under both backends that use the app.
func besideTheApp(t *testing.T, files vaulttest.Files, test func(*testing.T, *vaulttest.Vault), options ...vaulttest.Option) {
	t.Helper()
	var backends apptest.Group
	defer backends.Wait()
	for _, backend := range []string{"auto", "cli"} {
		backends.Run(t, backend, func(t *testing.T) { test(t, vaulttest.New(t, backend, files, options...)) })
	}
}

// impatient sets a timeout that a test can wait out, and that a busy machine still meets.
func impatient(config *server.Config) { config.Obsidian.Timeout = apptest.Brief }

func touched(times int, body string) string {
	return fmt.Sprintf("---\ntouched: %d\n---\n%s", times, body)
}

func TestAPluginLeavesNoRenameHalfDone(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"Old.md": "[[Old#Top]]\n# Top\n", "Other.md": "[[Old]]\n"}
	besideTheApp(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		v.App.StartPlugin()
		renamed := v.Call("note_rename", `{"path":"Old","name":"New"}`)
		v.WantFiles(vaulttest.Files{"New.md": touched(1, "[[New#Top]]\n# Top\n"), "Other.md": touched(1, "[[New]]\n")})
		v.Call("note_read", `{"path":"New"}`).Want("revision", renamed.Get("revision"))
		v.Call("change_undo", vaulttest.Args{"changeId": renamed.Get("changeId")})
		v.WantFiles(vaulttest.Files{"Old.md": touched(1, files["Old.md"]), "Other.md": touched(1, files["Other.md"])})
	})
}

func TestAFailedChangeIsRolledBackThroughAPluginsTouch(t *testing.T) {
	t.Parallel()
	besideTheApp(t, vaulttest.Files{"A.md": "#old\n", "B.md": "#old\n"}, func(t *testing.T, v *vaulttest.Vault) {
		v.App.StartPlugin()
		v.App.Inject(apptest.Fault{Kind: apptest.ReadOnly, Writes: true, Skip: 1})
		if _, failure := v.Try("tag_rename", `{"from":"old","to":"new"}`); !strings.Contains(failure, "Nothing was changed") {
			t.Errorf("got %q", failure)
		}
		v.WantFiles(vaulttest.Files{"A.md": touched(1, "#old\n"), "B.md": "#old\n"})
	})
}

func TestTheRevisionIsOfWhatAPluginLeft(t *testing.T) {
	t.Parallel()
	besideTheApp(t, nil, func(t *testing.T, v *vaulttest.Vault) {
		v.App.StartPlugin()
		for name, text := range map[string]string{"By command": "a\n", "By script": `\nabla` + "\n"} {
			result := v.Call("note_create", vaulttest.Args{"path": name, "content": text})
			for _, line := range []string{"b\n", "c\n"} {
				if !strings.Contains(result.Get("warnings"), "plugin") {
					t.Errorf("no word of the touch in %s", result.JSON)
				}
				result = v.Call("note_append", vaulttest.Args{"path": name, "content": line, "ifRevision": result.Get("revision")})
			}
			v.Want(name+".md", touched(3, text+"b\nc\n"))
		}
		v.Call("vault_search", `{"query":"[touched:3]"}`).Want("total", "2")
	})
}

func TestUnsavedTypingSurvives(t *testing.T) {
	t.Parallel()
	const clean = "\ufeffa\r\nb\r\n"
	besideTheApp(t, vaulttest.Files{"A.md": "saved\n", "Clean.md": clean}, func(t *testing.T, v *vaulttest.Vault) {
		v.App.Select("Clean.md", "a")
		before := v.Call("note_read", `{"path":"A"}`).Get("revision")
		v.App.Type("A.md", "one\n")
		if _, failure := v.Try("note_append", vaulttest.Args{"path": "A", "content": "x", "ifRevision": before}); !strings.HasPrefix(failure, "conflict") {
			t.Errorf("a revision from before the typing gave %q", failure)
		}
		v.App.Type("A.md", "two\n")
		v.Call("note_append", `{"path":"A","content":"ours\n"}`)
		v.App.Autosave()
		v.Want("A.md", "saved\none\ntwo\nours\n")

		// Typing between the plan and the write stops the write.
		for _, tool := range []string{`note_append {"path":"A","content":"late"}`, `note_delete {"path":"A"}`} {
			v.App.Inject(apptest.Fault{Kind: apptest.Typing, Writes: true})
			tool, args, _ := strings.Cut(tool, " ")
			if _, failure := v.Try(tool, args); !strings.HasPrefix(failure, "conflict") {
				t.Errorf("%s gave %q", tool, failure)
			}
		}
		v.App.Autosave()
		v.WantFiles(vaulttest.Files{"A.md": "saved\none\ntwo\nours\ntypedtyped", "Clean.md": clean})
	})
}

func TestReadsThroughTheAppSeeUnsavedTyping(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "cli", vaulttest.Files{"A.md": "saved "})
	v.App.Type("A.md", "first ")
	v.Call("vault_search", `{"query":"first"}`).Want("total", "1")
	v.App.Type("A.md", "second")
	v.Call("note_read", `{"path":"A"}`).Want("content", "saved first second")
}

func TestALostReplyAndAPluginLeaveTheWriteThereOnce(t *testing.T) {
	t.Parallel()
	besideTheApp(t, vaulttest.Files{"A.md": "a\n"}, func(_ *testing.T, v *vaulttest.Vault) {
		v.App.StartPlugin()
		v.App.Inject(apptest.Fault{Kind: apptest.Lost, Writes: true})
		v.App.Inject(apptest.Fault{Kind: apptest.Empty, Writes: true})
		appended := v.Call("note_append", `{"path":"A","content":"once\n"}`)
		created := v.Call("note_create", `{"path":"B","content":"once\n"}`)
		v.WantFiles(vaulttest.Files{"A.md": touched(1, "a\nonce\n"), "B.md": touched(1, "once\n")})
		v.Call("note_read", `{"path":"A"}`).Want("revision", appended.Get("revision"))
		v.Call("note_read", `{"path":"B"}`).Want("revision", created.Get("revision"))
	}, impatient)
}

func TestABrokenEval(t *testing.T) {
	t.Parallel()
	for _, kind := range []apptest.Kind{apptest.Throws, apptest.Dropped, apptest.Empty} {
		besideTheApp(t, vaulttest.Files{"A.md": "a\n"}, func(t *testing.T, v *vaulttest.Vault) {
			v.App.Inject(apptest.Fault{Kind: kind, Evals: true, Times: apptest.Always})
			if v.Config.Backend == "cli" {
				v.Fail("note_append", `{"path":"A","content":"b\n"}`, "app_unavailable", "eval")
				return
			}
			result := v.Call("note_append", `{"path":"A","content":"b\n"}`).Want("backend", "files")
			if v.Want("A.md", "a\nb\n"); !strings.Contains(result.Get("warnings"), "eval") {
				t.Errorf("%s: no reason in %s", kind, result.JSON)
			}
		})
	}
}

func TestADeadRendererCostsOneCallItsTimeout(t *testing.T) {
	t.Parallel()
	besideTheApp(t, vaulttest.Files{"A.md": "", "Plan.md": ""}, func(t *testing.T, v *vaulttest.Vault) {
		v.App.Crash(v.Dir)
		const writes = 6
		for range writes {
			if v.Config.Backend == "cli" {
				v.Fail("note_append", `{"path":"A","content":"x\n"}`, "app_unavailable", "did not answer", "restart")
			} else {
				v.Call("note_append", `{"path":"A","content":"x\n"}`).Want("backend", "files")
			}
		}
		// One that timed out, one to make sure, and a try or two in the background.
		if calls := len(v.App.Calls()); calls > 4 {
			t.Errorf("%d writes made %d calls", writes, calls)
		}
		v.App.Heal()
		(&desk{T: t, server: v.Server}).awaitApp()
	}, impatient)
}

func TestTheDiskIsNotUsedWhileAWriteIsUnanswered(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "auto", vaulttest.Files{"A.md": "a\n"}, impatient)
	v.App.Inject(apptest.Fault{Kind: apptest.Late, Writes: true})
	v.App.Inject(apptest.Fault{Kind: apptest.Dropped, Skip: 1, Times: apptest.Always})
	v.Fail("note_append", `{"path":"A","content":"first\n"}`, "outcome_unknown")
	v.Restart()
	v.Fail("note_append", `{"path":"A","content":"second\n"}`, "app_unavailable")
	v.App.Quit()
	v.Restart()
	v.Call("note_append", `{"path":"A","content":"second\n"}`).Want("backend", "files")
	v.Want("A.md", "a\nsecond\n")
}

func TestALingeringClientDelaysNothing(t *testing.T) {
	t.Parallel()
	besideTheApp(t, vaulttest.Files{"A.md": "a\n"}, func(_ *testing.T, v *vaulttest.Vault) {
		v.App.Inject(apptest.Fault{Kind: apptest.Linger, Times: apptest.Always})
		v.Call("note_append", `{"path":"A","content":"b\n"}`).Want("backend", "cli")
		v.Call("note_create", `{"path":"B","content":"b\n"}`).Want("backend", "cli")
		v.WantFiles(vaulttest.Files{"A.md": "a\nb\n", "B.md": "b\n"})
	})
}

func dailyFolders(folders ...string) vaulttest.Files {
	files := vaulttest.Files{}
	for _, folder := range folders {
		files[folder+"/daily-notes.json"] = fmt.Sprintf(`{"folder":%q}`, "In "+folder[1:])
		files[folder+"/workspace.json"] = "{}"
		files["In "+folder[1:]+"/2026-01-02.md"] = ""
	}
	return files
}

func wantDailyIn(v *vaulttest.Vault, folder string) {
	v.T.Helper()
	v.Call("note_read", `{"date":"2026-01-02"}`).Want("path", folder+"/2026-01-02.md")
}

func age(t *testing.T, v *vaulttest.Vault, path string) {
	if err := os.Chtimes(filepath.Join(v.Dir, path), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
}

func TestTheAppNamesItsConfigFolder(t *testing.T) {
	t.Parallel()
	besideTheApp(t, dailyFolders(".obsidian", ".work"), func(t *testing.T, v *vaulttest.Vault) {
		age(t, v, ".work/workspace.json") // so that a guess would be wrong
		v.App.UseConfigFolder(".work")
		wantDailyIn(v, "In work")
		if v.Config.Backend == "cli" {
			return
		}
		v.App.Quit()
		for _, backend := range []string{"auto", "files"} {
			v.Config.Backend = backend
			v.Restart()
			wantDailyIn(v, "In work")
		}
	})
}

func TestWithNoAppTheConfigFolderIsTheLastOneUsed(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", dailyFolders(".obsidian", ".work"))
	age(t, v, ".obsidian/workspace.json")
	wantDailyIn(v, "In work")
}

func TestDeleteAndCreateWhileTheFileListLags(t *testing.T) {
	t.Parallel()
	besideTheApp(t, vaulttest.Files{"A.md": "0", "B.md": "b"}, func(t *testing.T, v *vaulttest.Vault) {
		v.App.Lag()
		for _, text := range []string{"by command", `by\nscript`} {
			v.Call("note_delete", `{"path":"A"}`)
			v.Call("note_create", vaulttest.Args{"path": "A", "content": text})
			v.Want("A.md", text)
		}
		for _, call := range []string{
			`note_create {"path":"A","content":"b"}`, `note_create {"path":"A","content":"b\\n"}`, `note_rename {"path":"B","name":"A"}`,
		} {
			if err := os.Remove(filepath.Join(v.Dir, "A.md")); err != nil { // as another program would
				t.Fatal(err)
			}
			tool, args, _ := strings.Cut(call, " ")
			v.Call(tool, args)
		}
		v.WantFiles(vaulttest.Files{"A.md": "b", ".trash/A.md": "0", ".trash/A 1.md": "by command"})
	})
}
