package disk_test

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/disk"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
)

func TestTheStoreContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T, dir string) store.Store {
		root, err := filepath.EvalSymlinks(dir)
		if err != nil {
			t.Fatal(err)
		}
		return disk.New(root)
	})
}

func TestAFolderThatIsBeingFilledStillRefusesTakenNames(t *testing.T) {
	dir := t.TempDir()
	files := disk.New(dir)
	apply := func(step store.Step, want error) {
		t.Helper()
		if _, err := files.Apply(t.Context(), step); !errors.Is(err, want) {
			t.Fatalf("%s %s %s gave %v, want %v", step.Op, step.Path, step.To, err, want)
		}
	}
	apply(storetest.Create("to/.far.md.icloud", "stub"), nil)
	for _, taken := range []string{"", "", "to/0.MD", "to/2.MD", "to/far.md", "to/late.md"} {
		entries, _ := os.ReadDir(filepath.Join(dir, "to"))
		apply(storetest.Create("next.md", "n"), nil)
		if taken == "to/late.md" {
			if err := os.WriteFile(filepath.Join(dir, taken), nil, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if taken != "" {
			apply(storetest.Move("next.md", taken, "n"), store.ErrExists)
		}
		name := "to/" + strconv.Itoa(len(entries)-1)
		apply(storetest.Move("next.md", name+".md", "n"), nil)
		apply(storetest.Create("next.md", "n"), nil)
		apply(storetest.Move("next.md", name+".txt", "n"), nil)
	}
}
