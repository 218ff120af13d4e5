package vault_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func undoOf(change vaulttest.Result) vaulttest.Args {
	return vaulttest.Args{"changeId": change.Get("changeId")}
}

func mergeOf(change vaulttest.Result) vaulttest.Args {
	return vaulttest.Args{"changeId": change.Get("changeId"), "merge": true}
}

// entriesOf returns the journal's closed entries, oldest first, and their size.
func entriesOf(v *vaulttest.Vault) (files []string, size int64) {
	files, _ = filepath.Glob(filepath.Join(v.StateDir, "journal", "*", "*.change"))
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			size += info.Size()
		}
	}
	return files, size
}

func prose(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "Line %d of a long note, with some words in it.\n", i)
	}
	return text.String()
}

func TestAnEntryCostsAsMuchAsItsChange(t *testing.T) {
	t.Parallel()
	long := prose(20_000)
	v := vaulttest.New(t, "files", vaulttest.Files{"a.md": long})
	const appends = 5
	for i := range appends {
		v.Call("note_append", vaulttest.Args{"path": "a", "content": fmt.Sprint("added ", i)})
	}
	if diff := v.Call("note_diff", `{"path":"a"}`).Get("diff"); !strings.Contains(diff, "@@ -20001,4 +20001,5 @@\n added 0\n") {
		t.Fatalf("the last change is %q", diff)
	}
	if _, size := entriesOf(v); size > appends*6000 {
		t.Fatalf("%d appends take %d bytes", appends, size)
	}
	for range appends {
		if _, err := v.Server.Undo(t.Context(), "", false); err != nil {
			t.Fatal(err)
		}
	}
	v.Want("a.md", long)
}

func TestNoCallerPushesOutAnothersHistory(t *testing.T) {
	t.Parallel()
	const limit = 100_000
	v := vaulttest.New(t, "files", vaulttest.Files{"own.md": prose(300), "Inbox/log.md": ""}, func(c *server.Config) { c.Journal.MaxBytes = limit })
	owners := v.Call("note_delete", `{"path":"own"}`)
	token := v.As("phone", "")
	first := token.Call("note_append", `{"path":"Inbox/log","content":"first"}`)
	token.Call("note_create", vaulttest.Args{"path": "Inbox/large", "content": strings.Repeat("x", limit-5000)})
	var last vaulttest.Result
	for range 20 {
		last = token.Call("note_append", vaulttest.Args{"path": "Inbox/log", "content": prose(200)})
	}
	if _, size := entriesOf(v); size > limit {
		t.Fatalf("the journal holds %d bytes", size)
	}
	v.Fail("change_undo", undoOf(first), "not_found", "pruned")
	v.Call("change_undo", undoOf(last))
	v.Call("change_undo", undoOf(owners))
	v.Want("own.md", prose(300))
}

func TestUndoRefusesWhenTheLatestEntryCannotBeRead(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{`{"version"`, `x"version"`, "damaged"}, {`"to":"b.md"`, `"to":"a.md"`, "damaged"}, {`"version":2`, `"version":3`, "upgrade"},
	} {
		v := vaulttest.New(t, "files", vaulttest.Files{"a.md": "", "b.md": ""})
		earlier := v.Call("note_append", `{"path":"a","content":"1"}`)
		v.Call("note_append", `{"path":"b","content":"2"}`)
		files, _ := entriesOf(v)
		data, _ := os.ReadFile(files[1])
		if err := os.WriteFile(files[1], bytes.Replace(data, []byte(c[0]), []byte(c[1]), 1), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := v.Server.Undo(t.Context(), "", false); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Fatalf("after %s, undo gave %v", c[1], err)
		}
		v.WantFiles(vaulttest.Files{"a.md": "1", "b.md": "2"})
		v.Call("change_list", `{}`).Want("changes.*.state", "damaged", "applied")
		v.As("phone", "").Call("change_list", `{}`).Want("total", "0")
		if !slices.ContainsFunc(v.Server.Diagnose(t.Context(), false), func(check server.Check) bool {
			return check.Name == "journal" && strings.Contains(check.Detail, c[2])
		}) {
			t.Fatal("doctor does not report the entry")
		}
		v.Call("change_undo", undoOf(earlier))
	}
}

func TestOrderDoesNotDependOnTheClock(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"a.md": ""})
	v.Call("note_append", `{"path":"a","content":"1"}`)
	files, _ := entriesOf(v)
	if err := os.Rename(files[0], filepath.Join(filepath.Dir(files[0]), "29990101-000000-999999-abcd.change")); err != nil {
		t.Fatal(err)
	}
	v.Restart()
	v.Call("note_create", `{"path":"b"}`)
	v.Call("note_rename", `{"path":"b","name":"c"}`)
	v.Call("change_list", `{}`).Want("changes.*.tool", "note_rename", "note_create", "note_append")
	if _, err := v.Server.Undo(t.Context(), "", false); err != nil {
		t.Fatal(err)
	}
	v.WantFiles(vaulttest.Files{"a.md": "1", "b.md": ""})
}

func TestUndoMergesWithLaterEdits(t *testing.T) {
	t.Parallel()
	note := func(stamp, status, body string) string {
		return "---\r\nstatus: " + status + "\r\nupdated: " + stamp + "\r\n---\r\n" + body
	}
	files := vaulttest.Files{"a.md": note("1", "open", "text"), "n.md": "[[a]]\n"}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		edit := v.Call("note_set_frontmatter", `{"path":"a","properties":{"status":"done"}}`)
		v.Write("a.md", note("2", "done", "text\r\ntyped"))
		v.Fail("change_undo", undoOf(edit), "conflict", "a.md", "with merge")
		merged := v.Call("change_undo", mergeOf(edit))
		v.Want("a.md", note("2", "open", "text\r\ntyped"))
		v.Fail("change_undo", mergeOf(edit), "conflict", "undone already")
		v.Call("change_undo", undoOf(merged))
		v.Want("a.md", note("2", "done", "text\r\ntyped"))

		renamed := v.Call("note_rename", `{"path":"a","name":"b"}`)
		v.Write("b.md", note("3", "done", ""))
		v.Write("n.md", "[[b]] and more\n")
		v.Fail("change_undo", mergeOf(renamed), "conflict", "cannot be merged", "n.md")
		v.Write("n.md", "typed\n[[b]]\n")
		v.Call("change_undo", mergeOf(renamed))
		v.WantFiles(vaulttest.Files{"a.md": note("3", "done", ""), "n.md": "typed\n[[a]]\n"})
	})
}

func TestAMergeNeverTakesWhatIsNotTheChanges(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"a.md": "A", "other.md": "O", "p.md": "---\nk: 1\nx: 1\ny: 1\n---\n"})
	created := v.Call("note_create", `{"path":"new","content":"ours"}`)
	v.Write("new.md", "typed\nours")
	if failure := v.Fail("change_undo", undoOf(created), "conflict"); strings.Contains(failure, "merge") {
		t.Fatalf("offered a merge: %s", failure)
	}
	v.Fail("change_undo", mergeOf(created), "conflict", "new.md")

	renamed := v.Call("note_rename", `{"path":"a","name":"b"}`)
	v.Call("note_rename", `{"path":"b","name":"c"}`)
	v.Call("note_rename", `{"path":"other","name":"b"}`)
	v.Fail("change_undo", mergeOf(renamed), "conflict", "b.md")

	removed := v.Call("note_create", `{"path":"p","content":"---\nx: 1\ny: 1\n---\n","overwrite":true}`)
	v.Write("p.md", "---\nx: 1\ny: 1\nk: 2\n---\n")
	v.Fail("change_undo", mergeOf(removed), "conflict", "p.md")
}

func TestALongFileThatGoesOrComesBackHasAShortDiff(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"long.md": prose(100), "short.md": "1\n2"})
	deleted := v.Call("note_delete", `{"path":"long"}`)
	for _, change := range []vaulttest.Result{deleted, v.Call("change_undo", undoOf(deleted))} {
		want := fmt.Sprintf("Line 29 of a long note, with some words in it.\n\\ 70 more lines (%d bytes) left out\n", len(prose(100))-len(prose(30)))
		if diff := change.Want("warnings", "[]").Get("changes.0.diff"); !strings.HasSuffix(diff, want) {
			t.Fatalf("the diff is %q", diff)
		}
	}
	v.Call("note_delete", `{"path":"short"}`).
		Want("changes.0.diff", "--- a/short.md\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-1\n-2\n\\ No newline at end of file\n")
}
