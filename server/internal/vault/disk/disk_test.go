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

func TestWhatIsStagedYieldsToWhatHappensMeanwhile(t *testing.T) {
	dir := t.TempDir()
	files, at := disk.New(dir), func(name string) string { return filepath.Join(dir, name) }
	var steps []store.Step
	for _, name := range []string{"plain", "chmod", "edited", "unused"} {
		if err := os.WriteFile(at(name), []byte("old"), 0o644); err != nil {
			t.Fatal(err)
		}
		steps = append(steps, store.Step{Op: store.Replace, Path: name, Hash: store.Hash([]byte("old")), After: []byte("new")})
	}
	discard := files.Stage(steps)
	if err := errors.Join(os.Chmod(at("chmod"), 0o600), os.WriteFile(at("edited"), []byte("typed"), 0o644)); err != nil {
		t.Fatal(err)
	}
	strict, _ := os.Stat(at("chmod"))
	for i, want := range []error{nil, nil, store.ErrChanged} {
		if _, err := files.Apply(t.Context(), steps[i]); !errors.Is(err, want) {
			t.Fatalf("%s gave %v", steps[i].Path, err)
		}
	}
	discard()
	for name, want := range map[string]string{"plain": "new", "chmod": "new", "edited": "typed", "unused": "old"} {
		if got, _ := os.ReadFile(at(name)); string(got) != want {
			t.Errorf("%s holds %q", name, got)
		}
	}
	left, _ := os.ReadDir(dir)
	if now, _ := os.Stat(at("chmod")); len(left) != 4 || now.Mode() != strict.Mode() {
		t.Errorf("the folder holds %v, and the mode is %v", left, now.Mode())
	}
}
