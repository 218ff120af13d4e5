package vault_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// The fixture is never regenerated: every release must read what the first one wrote.
const fixtureID = "20260102-030405-000006-abcd"

var (
	beforeFixture = vaulttest.Files{"Old.md": "é\r\n", "n.md": "[[Old]]\n", "other/": ""}
	afterFixture  = vaulttest.Files{"x/New.md": "é\r\n", "n.md": "[[New]]\n", "made.md": "made"}
)

// plantFixture puts the fixture, with one replacement, in the vault's journal.
func plantFixture(t *testing.T, v *vaulttest.Vault, name, old, replacement string) {
	t.Helper()
	v.Call("folder_create", `{"path":"other"}`)
	folders, _ := filepath.Glob(filepath.Join(v.StateDir, "journal", "*"))
	entry, err := os.ReadFile("journal/testdata/version1.change")
	if err == nil {
		err = os.WriteFile(filepath.Join(folders[0], name), []byte(strings.Replace(string(entry), old, replacement, 1)), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnEntryOfVersion1IsListedDiffedAndUndone(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, afterFixture, func(t *testing.T, v *vaulttest.Vault) {
		plantFixture(t, v, fixtureID+".change", "", "")
		v.Call("change_list", `{"path":"n"}`).Want("changes.*.id", fixtureID).Want("changes.0.files.*", "Old.md", "made.md", "n.md", "x/New.md")
		v.Call("note_diff", `{"path":"n"}`).Want("diff", "--- a/n.md\n+++ b/n.md\n@@ -1 +1 @@\n-[[Old]]\n+[[New]]\n")
		v.Call("change_undo", vaulttest.Args{"changeId": fixtureID})
		v.WantFiles(beforeFixture)
	})
}

func TestAnOpenEntryOfVersion1IsRolledBack(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, afterFixture, func(t *testing.T, v *vaulttest.Vault) {
		plantFixture(t, v, "open", "", "")
		v.Restart()
		v.Call("note_read", `{"path":"Old"}`)
		v.WantFiles(beforeFixture)
	})
}

func TestAnEntryThatCannotBeTrustedIsNeverWrittenToTheVault(t *testing.T) {
	t.Parallel()
	damaged := vaulttest.New(t, "files", afterFixture)
	plantFixture(t, damaged, fixtureID+".change", "[[Old]]", "[[Odd]]")
	damaged.Fail("change_undo", vaulttest.Args{"changeId": fixtureID}, "conflict", "n.md")

	newer := vaulttest.New(t, "files", afterFixture)
	plantFixture(t, newer, "open", `"version":1`, `"version":3`)
	newer.Fail("note_create", `{"path":"a"}`, "internal", "upgrade")

	torn := vaulttest.New(t, "files", afterFixture)
	plantFixture(t, torn, "open", "Newmade", "")
	torn.Call("note_create", `{"path":"a"}`)
	torn.WantFiles(with(afterFixture, vaulttest.Files{"a.md": "", "other/": ""}))
}

// Each folder is a whole journal, as a built program left it when it was killed
// in a rename: testdata/release by the first release, in format 1.
func plantJournal(t *testing.T, backend, name string) (v *vaulttest.Vault, before vaulttest.Files) {
	t.Helper()
	before = vaulttest.Files{"Old.md": "é\r\n", "n.md": "[[Old]]\n", "gone.md": "gone\n", "d/x.md": "x\n", "log.md": prose(120)}
	killed := vaulttest.Files{
		"Old.md": "é\r\n", "n.md": "[[New]]\n", "x/": "", ".trash/gone.md": "gone\n", "e/x.md": "x\n", "log.md": prose(120) + "added\n",
	}
	if name != "release" {
		before["d/.dot"], killed["e/.dot"] = "dot\n", "dot\n"
	}
	v = vaulttest.New(t, backend, killed)
	folder := journal.New(v.StateDir, store.RealPath(v.Dir), journal.Limits{}).Folder()
	if err := os.CopyFS(folder, os.DirFS(filepath.Join("testdata", name))); err != nil {
		t.Fatal(err)
	}
	return v, before
}

func TestAJournalOfEachFormatIsRecoveredListedAndUndone(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{{"files", "release"}, {"cli", "release"}, {"files", "format2"}} {
		v, before := plantJournal(t, c[0], c[1])
		v.Call("change_list", `{}`).
			Want("changes.*.tool", "change_undo", "note_create", "file_rename", "note_delete", "note_append").
			Want("changes.*.state", "applied", "undone", "applied", "applied", "applied")
		v.Want("n.md", "[[Old]]\n")
		v.Write("log.md", "typed\n"+v.Read("log.md"))
		for range 3 {
			if _, err := v.Server.UndoMerging(t.Context(), "", false); err != nil {
				t.Fatal(err)
			}
		}
		v.WantFiles(with(before, vaulttest.Files{"log.md": "typed\n" + prose(120)}))
	}
}

func TestAnOpenEntryOfTheReleaseWaitsForAVaultThatIsAway(t *testing.T) {
	t.Parallel()
	v, _ := plantJournal(t, "files", "release")
	if err := errors.Join(os.Rename(v.Dir, v.Dir+" away"), os.Mkdir(v.Dir, 0o777)); err != nil {
		t.Fatal(err)
	}
	v.Fail("note_create", `{"path":"a"}`, "conflict", "not mounted")
	if checks := fmt.Sprint(v.Server.Diagnose(t.Context(), false)); !strings.Contains(checks, "journal fail a change was interrupted") {
		t.Fatalf("doctor says %s", checks)
	}
	if err := errors.Join(os.Remove(v.Dir), os.Rename(v.Dir+" away", v.Dir)); err != nil {
		t.Fatal(err)
	}
	v.Call("note_create", `{"path":"a"}`)
	v.Want("n.md", "[[Old]]\n")
}
