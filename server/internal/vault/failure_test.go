package vault_test

import (
	"maps"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app/apptest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestAFullDiskAtEachStepLeavesTheVaultAsItWas(t *testing.T) {
	t.Parallel()
	atEachStep(t, []int{101}, func(t *testing.T, notes, step int) {
		before := linkedNotes(notes, "Old")
		s := newScene(t, before)
		failWhile := func(full func(n int) bool) error {
			return moves(s.open(func(n int) error {
				if full(n) {
					return syscall.ENOSPC
				}
				return nil
			}), "Old.md", "to/New.md")
		}
		if err := failWhile(func(n int) bool { return n == step }); err == nil || !strings.Contains(err.Error(), "disk is full") || !strings.Contains(err.Error(), "Nothing was changed") {
			t.Fatalf("a disk full for one step gave %v", err)
		}
		s.WantFiles(before)

		// A disk that stays full stops the rollback too.
		if err := failWhile(func(n int) bool { return n >= step }); err == nil || step > 0 && !strings.Contains(err.Error(), "half made") {
			t.Fatalf("a disk that stays full gave %v", err)
		}
		s.wantHistory(s.open(nil))
		s.WantFiles(before)
	})
}

func TestAFailingCLIAtEachStepLeavesTheVaultWhole(t *testing.T) {
	t.Parallel()
	kinds := []apptest.Kind{apptest.QuitAfter, apptest.DiskFull, apptest.QuitBefore, apptest.ReadOnly, apptest.Dropped, apptest.Empty, apptest.Disabled}
	atEachStep(t, []int{14}, func(t *testing.T, notes, step int) {
		before, after := linkedNotes(notes, "Old"), linkedNotes(notes, "to/New")
		tried := kinds
		if notes > 3 {
			tried = kinds[step%len(kinds):][:1]
		} else if os.Getenv(everyStep) == "" {
			tried = []apptest.Kind{kinds[0], kinds[1+step]}
		}
		v := vaulttest.New(t, "cli", before)
		for _, kind := range tried {
			v.App.Inject(apptest.Fault{Kind: kind, Writes: true, Skip: step})
			result, failure := v.Try("note_move", vaulttest.Args{"path": "Old.md", "to": "to/New.md"})
			v.App.Quit()
			v.App.Launch()
			v.Restart()
			v.Call("note_read", vaulttest.Args{"path": "f0/n000.md"})
			want := before
			if failure == "" {
				want = after
			}
			if !maps.Equal(v.Snapshot(), want) {
				t.Logf("%s gave %q", kind, failure)
				v.WantFiles(want)
			}
			if failure == "" && len(tried) > 1 {
				v.Call("change_undo", vaulttest.Args{"changeId": result.Get("changeId")})
			}
		}
	})
}

func TestAnEditDuringAChangeIsKept(t *testing.T) {
	t.Parallel()
	before := linkedNotes(3, "Old")
	s := newScene(t, before)
	edits := vaulttest.Files{"f0/n000.md": "typed after its rewrite", "f2/n002.md": "typed before its rewrite"}
	view := s.open(func(step int) error {
		for path, text := range edits {
			if step == 2 {
				s.Write(path, text)
			}
		}
		return nil
	})
	if err := moves(view, "Old.md", "New.md"); err == nil || !strings.HasPrefix(err.Error(), "conflict") || !strings.Contains(err.Error(), "f0/n000.md") {
		t.Fatalf("got %v", err)
	}
	s.WantFiles(with(before, edits))
	s.wantHistory(view, "interrupted f0/n000.md")
}
