package vault_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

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
