package tools_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func undoOf(change vaulttest.Result) vaulttest.Args {
	return vaulttest.Args{"changeId": change.Get("changeId")}
}

func TestChangesAreListedAndUndoneNewestFirst(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"a.md": "1", "x/b.md": "b"}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		first := v.Call("note_append", `{"path":"a","content":"2"}`)
		second := v.Call("note_rename", `{"path":"a","name":"c"}`)
		v.Call("note_delete", `{"path":"x/b"}`)
		v.Restart()
		v.Call("change_list", `{}`).Want("changes.*.tool", "note_delete", "note_rename", "note_append").Want("changes.1.files.*", "a.md", "c.md")
		v.Call("change_list", `{"path":"X"}`).Want("changes.*.files.*", "x/b.md")
		page := v.Call("change_list", `{"path":"a","limit":1}`).Want("total", "2")
		v.Call("change_list", vaulttest.Args{"path": "a", "limit": 1, "cursor": page.Get("nextCursor")}).Want("changes.*.id", first.Get("changeId"))

		v.Fail("change_undo", undoOf(first), "conflict", "a.md")
		v.Fail("change_undo", `{"changeId":"../open"}`, "not_found")
		v.Fail("change_undo", `{"changeId":" "}`, "invalid_argument", "change_list")
		for range 3 {
			if _, err := v.Server.Undo(t.Context(), "", false); err != nil {
				t.Fatal(err)
			}
		}
		v.WantFiles(files)
		if _, err := v.Server.Undo(t.Context(), "", false); err == nil {
			t.Fatal("undid more than was done")
		}
		v.Fail("change_undo", undoOf(second), "conflict")
		v.Call("change_list", `{"path":"x"}`).Want("changes.*.state", "applied", "undone")
	})
}

func TestUndoNeverDestroysLaterWork(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"a.md": "A", "n.md": "[[a]]"}, func(_ *testing.T, v *vaulttest.Vault) {
		created := v.Call("note_create", `{"path":"new","content":"1"}`)
		v.Write("new.md", "typed")
		v.Fail("change_undo", undoOf(created), "conflict", "new.md")

		folder := v.Call("folder_create", `{"path":"box"}`)
		v.Write("box/kept.md", "typed")
		v.Call("change_undo", undoOf(folder))
		v.Want("box/kept.md", "typed")

		renamed := v.Call("note_rename", `{"path":"a","name":"b"}`)
		v.Write("n.md", "[[b]] typed")
		v.Fail("change_undo", undoOf(renamed), "conflict", "n.md")
		v.Write("n.md", "[[b]]")
		v.Call("note_create", `{"path":"later","content":"[[b]]"}`)
		wantWarning(v, v.Call("change_undo", undoOf(renamed)), "later.md")

		deleted := v.Call("note_delete", `{"path":"a"}`)
		v.Write("a.md", "another")
		v.Fail("change_undo", undoOf(deleted), "conflict", "a.md")
	})
}

func TestADeleteIsUndoneAfterTheTrashIsEmptied(t *testing.T) {
	t.Parallel()
	large := strings.Repeat("x", 5000)
	vaulttest.Each(t, vaulttest.Files{"a.md": "A", "i.png": "\x00\xff", "large.pdf": large}, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("change_undo", undoOf(v.Call("file_delete", `{"path":"large.pdf","confirm":true}`)))
		v.Want("large.pdf", large)
		note, image := v.Call("note_delete", `{"path":"a"}`), v.Call("file_delete", `{"path":"i.png","confirm":true}`)
		uncopied := v.Call("file_delete", `{"path":"large.pdf","confirm":true}`)
		if err := os.RemoveAll(filepath.Join(v.Dir, ".trash")); err != nil {
			t.Fatal(err)
		}
		v.Write(".trash/a.md", "another")
		v.Call("change_undo", undoOf(note))
		v.Call("change_undo", undoOf(image))
		v.Fail("change_undo", undoOf(uncopied), "conflict", "large.pdf")
		v.WantFiles(vaulttest.Files{"a.md": "A", "i.png": "\x00\xff", ".trash/a.md": "another"})
	}, func(c *server.Config) { c.Limits.NoteBytes, c.Imports.MaxBytes = 4096, 4096 })
}

func TestUndoWorksAfterTheSizeLimitsAreLowered(t *testing.T) {
	t.Parallel()
	large := strings.Repeat("x", 5000)
	vaulttest.Each(t, vaulttest.Files{"a.md": large}, func(_ *testing.T, v *vaulttest.Vault) {
		change := v.Call("note_append", `{"path":"a","content":"more"}`)
		v.Config.Limits.NoteBytes, v.Config.Imports.MaxBytes = 4096, 4096
		v.Restart()
		v.Call("change_undo", undoOf(change))
		v.Want("a.md", large)
	})
}

func TestAHardDeleteErasesTheJournalsCopies(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"a.md": "SECRET 1", "other.md": "plain"}, func(t *testing.T, v *vaulttest.Vault) {
		edit := v.Call("note_append", `{"path":"a","content":"SECRET 2"}`)
		other := v.Call("note_append", `{"path":"other","content":"x"}`)
		v.Call("batch_apply", batchOf("a > b", `note_append {"path":"b","content":"SECRET 3"}`))
		deleted := v.Call("note_delete", `{"path":"b"}`).Want("changes.0.op", "delete")
		wantWarning(v, deleted, "cannot be undone")
		state, err := vaulttest.ReadFolder(v.StateDir)
		for path, content := range state {
			if strings.Contains(content, "SECRET") {
				t.Errorf("%s still holds the note's text", path)
			}
		}
		if err != nil || len(state) < 4 {
			t.Fatalf("the state folder holds %d files (%v)", len(state), err)
		}
		v.Call("change_list", `{}`).Want("changes.*.state", "permanent", "permanent", "applied", "permanent")
		v.Fail("change_undo", undoOf(deleted), "conflict", "hard delete")
		v.Fail("change_undo", undoOf(edit), "conflict", "hard delete")
		v.Call("change_undo", undoOf(other))
		v.WantFiles(vaulttest.Files{"other.md": "plain"})
	}, func(c *server.Config) { c.Delete.Mode = "hard" })
}

func TestAHardDeleteFollowsTheFileAndNotItsName(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"Untitled.md": "plain", "a.md": "SECRET", "b.md": "HIDDEN"}, func(c *server.Config) { c.Delete.Mode = "hard" })
	edit := v.Call("note_append", `{"path":"Untitled","content":"x"}`)
	renamed := v.Call("note_rename", `{"path":"Untitled","name":"Plan"}`)
	v.Call("batch_apply", batchOf("a > t", "b > a", "t > b"))
	v.Call("note_rename", `{"path":"b","name":"Untitled"}`)
	for _, c := range [][2]string{{"Untitled", "SECRET"}, {"a", "HIDDEN"}} {
		v.Call("note_delete", vaulttest.Args{"path": c[0]})
		if state, err := vaulttest.ReadFolder(v.StateDir); err != nil || strings.Contains(fmt.Sprint(state), c[1]) {
			t.Fatalf("the journal still holds %s (%v)", c[1], err)
		}
	}
	v.Call("change_undo", undoOf(renamed))
	v.Call("change_undo", undoOf(edit))
	v.WantFiles(vaulttest.Files{"Untitled.md": "plain"})
}

func TestTheJournalIsPrunedByAgeAndSize(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"a.md": strings.Repeat("x", 20_000), "huge.md": strings.Repeat("x", 200_000)},
		func(c *server.Config) { c.Journal.MaxBytes = 100_000 })
	v.Fail("note_delete", `{"path":"huge"}`, "too_large", "journal.maxBytes")
	v.Fail("note_append", vaulttest.Args{"path": "a", "content": strings.Repeat("x", 200_000)}, "too_large", "journal.maxBytes")
	oldest := v.Call("note_append", `{"path":"a","content":"x"}`)
	for _, letter := range "abcdefghijkl" {
		v.Call("note_append", vaulttest.Args{"path": "a", "content": strings.Repeat(string(letter), 12_000)})
	}
	v.Fail("change_undo", undoOf(oldest), "not_found", "pruned")
	v.Call("change_list", `{}`).Want("total", "4")

	entries, _ := filepath.Glob(filepath.Join(v.StateDir, "journal", "*", "*.change"))
	for _, entry := range entries[:3] {
		if err := os.Chtimes(entry, time.Time{}, time.Now().Add(-v.Config.Journal.MaxAge-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	v.Restart()
	v.Call("note_create", `{"path":"b"}`)
	v.Call("change_list", `{}`).Want("changes.*.tool", "note_create", "note_append")
}

func TestNoteDiffInAllItsForms(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"x/a.md": "1\n2\n", "b.md": "1\n3\n"}, func(t *testing.T, v *vaulttest.Vault) {
		const head, hunk = "--- a/x/a.md\n+++ b/x/a.md\n", "@@ -1,2 +1,2 @@\n 1\n-2\n+3\n"
		v.Call("note_diff", `{"path":"[[a]]","content":"1\n3\n"}`).Want("diff", head+hunk)
		v.Call("note_diff", `{"path":"a","content":"1\n2\n"}`).Want("diff", "")
		v.Call("note_diff", `{"path":"a","otherPath":"b"}`).Want("diff", "--- a/x/a.md\n+++ b/b.md\n"+hunk)
		v.Fail("note_diff", `{"path":"a"}`, "not_found", "content")
		v.Fail("note_diff", `{"path":"a","content":"","from":1}`, "invalid_argument", "only one")
		if v.App != nil {
			v.App.Snapshot("x/a.md")
		}
		v.Call("note_replace", `{"path":"x/a","find":"2","content":"3"}`)
		v.Write("x/a.md", "1\n4\n")
		v.Call("note_diff", `{"path":"a"}`).Want("diff", head+hunk)
		if v.App == nil {
			v.Fail("note_diff", `{"path":"a","from":1}`, "app_unavailable")
		} else if diff := v.Call("note_diff", `{"path":"a","from":1}`).Get("diff"); !strings.Contains(diff, "-2\n+4\n") {
			t.Fatalf("against File Recovery: %q", diff)
		}

		args, whole := vaulttest.Args{"path": "b", "content": "1\n3\n" + strings.Repeat("é\n", 20_000)}, ""
		for more := true; more; more = args["cursor"] != "" {
			page := v.Call("note_diff", args)
			whole, args["cursor"] = whole+page.Get("diff"), page.Get("nextCursor")
		}
		if n := strings.Count(whole, "+é\n"); n != 20_000 {
			t.Fatalf("the pages hold %d added lines", n)
		}
	})
}
