package disk_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/disk"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
)

// settle lets the clock pass the tick of the last change, so that a folder's listing may be reused.
func settle() { time.Sleep(25 * time.Millisecond) }

func listed(t *testing.T, files *disk.Store) []store.Entry {
	t.Helper()
	entries, err := files.List(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return slices.SortedFunc(slices.Values(entries), func(a, b store.Entry) int { return strings.Compare(a.Path, b.Path) })
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestALaterListingEqualsAFirst(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(3, 4))
	folders := []string{".", "wide", "a", "a/b", "a/b/c", "d", "d/b"}
	anyFolder := func() string { return filepath.Join(dir, folders[random.IntN(len(folders))]) }
	for i := range 600 {
		write(t, filepath.Join(dir, "wide", fmt.Sprintf("%d.md", i)), "")
	}
	files := disk.New(dir)
	for step := range 60 {
		before, err := files.List(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		kept := slices.Clone(before)
		for range random.IntN(3) {
			some := filepath.Join(dir, before[random.IntN(len(before))].Path)
			switch random.IntN(7) { // a change that the disk refuses is one fewer
			case 0, 1:
				write(t, filepath.Join(anyFolder(), fmt.Sprintf("new %d.md", step)), "text")
			case 2, 3:
				_ = os.WriteFile(some, []byte(strings.Repeat("x", step)), 0o600)
			case 4:
				_ = os.Remove(some)
			case 5:
				_ = os.Rename(anyFolder(), anyFolder())
			case 6:
				_ = os.RemoveAll(filepath.Join(dir, "a/b"))
			}
		}
		settle()
		if got, want := listed(t, files), listed(t, disk.New(dir)); !slices.Equal(got, want) {
			t.Fatalf("step %d: got %v\nwant %v", step, got, want)
		}
		if !slices.Equal(before, kept) {
			t.Fatalf("step %d changed a list that had been handed out", step)
		}
	}
}

func TestAFolderThatBecomesASymlinkLeavesTheListing(t *testing.T) {
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "moved")
	write(t, filepath.Join(dir, "a/b/note.md"), "text")
	settle()
	files := disk.New(dir)
	if got := listed(t, files); len(got) != 3 {
		t.Fatalf("at first: %v", got)
	}
	if err := os.Rename(filepath.Join(dir, "a"), outside); err != nil {
		t.Fatal(err)
	}
	storetest.Symlink(t, outside, filepath.Join(dir, "a"))
	if got := listed(t, files); len(got) != 0 {
		t.Errorf("still listed: %v", got)
	}
}
