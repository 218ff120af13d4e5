package vault_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestSixWritersWithNestedVaultsAndOtherHomesLoseNothing(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"in/deep/Log.md": ""})
	var (
		want    []string
		servers sync.WaitGroup
	)
	for n := range 6 {
		depth := n % 3
		config, lines := v.Config, []string(nil)
		config.Vault = filepath.Join(v.Dir, []string{"", "in", "in/deep"}[depth])
		for i := range 40 {
			lines = append(lines, fmt.Sprintf("server %d line %d", n, i))
		}
		want = append(want, lines...)
		stateDir := filepath.Join(t.TempDir(), "state") // with a home folder of its own beside it
		servers.Go(func() {
			if err := appendThroughChild(t.Context(), config, stateDir, []string{"in/deep/", "deep/", ""}[depth]+"Log.md", lines); err != nil {
				t.Error(err)
			}
		})
	}
	servers.Wait()
	if got := strings.Split(v.Read("in/deep/Log.md"), "\n"); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Fatalf("the note holds %d lines, want each of %d once", len(got), len(want))
	}
}

func TestAPlanInProgressKeepsNoOtherWriterWaiting(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		dryRun    bool
		meanwhile []string
		plans     int
		want      vaulttest.Files
	}{
		"a dry run":     {true, []string{"x.md", "y.md"}, 1, vaulttest.Files{"Old.md": "", "n.md": "[[Old]]", "y.md": ""}},
		"a slow plan":   {false, []string{"x.md", "y.md"}, 1, vaulttest.Files{"New.md": "", "n.md": "[[New]]", "y.md": ""}},
		"one overtaken": {false, []string{"n.md", "m.md"}, 2, vaulttest.Files{"New.md": "", "m.md": "[[New]]", "x.md": ""}},
	} {
		s := newScene(t, vaulttest.Files{"Old.md": "", "n.md": "[[Old]]", "x.md": ""})
		view, other, plans := s.open(nil), s.open(nil), 0
		if !c.dryRun {
			view.YieldAtOnce()
		}
		_, err := view.Change(t.Context(), "note_move", c.dryRun, func(d *vault.Draft) error {
			if err := d.Move(t.Context(), "Old.md", vault.Note, "New.md"); err != nil {
				return err
			}
			if plans++; plans > 1 {
				return nil
			}
			return moves(other, c.meanwhile...)
		})
		if err != nil || plans != c.plans {
			t.Fatalf("%s was planned %d times, and gave %v", name, plans, err)
		}
		s.WantFiles(c.want)
	}
}

func TestASlowPlanSeesALinkThatWasWrittenMeanwhile(t *testing.T) {
	t.Parallel()
	s := newScene(t, vaulttest.Files{"Old.md": ""})
	view := s.open(nil)
	view.YieldAtOnce()
	linking := sync.OnceFunc(func() { s.Write("late.md", "[[Old]]") })
	_, err := view.Change(t.Context(), "note_move", false, func(d *vault.Draft) error {
		defer linking()
		err := d.Move(t.Context(), "Old.md", vault.Note, "New.md")
		if err == nil {
			err = moves(s.open(nil)) // returns once the lock has been given up
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	s.WantFiles(vaulttest.Files{"New.md": "", "late.md": "[[New]]"})
}

func TestAPlanStopsAtTheOperationThatPassesTheLimit(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"T.md": strings.Repeat("x", 30_000)}, func(c *server.Config) { c.Journal.MaxBytes = 100_000 })
	var operations []vaulttest.Args
	for i := range 500 {
		operations = append(operations, vaulttest.Args{"tool": "note_create", "arguments": vaulttest.Args{"path": fmt.Sprint(i), "template": "T.md"}})
	}
	v.Fail("batch_apply", vaulttest.Args{"operations": operations, "dryRun": true}, "too_large", "operation 4 ", "journal.maxBytes")
}

func TestTextThatWouldSwellIsRefusedBeforeItIsBuilt(t *testing.T) {
	const repeats = 4000
	long := strings.Repeat("n", 240)
	v := vaulttest.New(t, "files", vaulttest.Files{
		"Titles.md": strings.Repeat("{{title}}", repeats), "Commands.md": strings.Repeat("<% tp.file.title %>", repeats),
		"Links.md": strings.Repeat("[[a]]\n", repeats), "a.md": "", ".obsidian/community-plugins.json": `["templater-obsidian"]`,
	}, func(c *server.Config) { c.Limits.NoteBytes = 100_000 })
	for _, template := range []string{"Titles", "Commands"} {
		v.Fail("note_create", vaulttest.Args{"path": long, "template": template}, "too_large", "fills in to over 100000 bytes")
	}
	v.Fail("note_rename", vaulttest.Args{"path": "a", "name": long}, "too_large", "Links.md", "its links would make it too long")
}

func TestAHugeFileIsRefusedByItsSize(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"huge.md": ""}, func(t *testing.T, v *vaulttest.Vault) {
		if runtime.GOOS == "windows" || os.Truncate(filepath.Join(v.Dir, "huge.md"), 1<<40) != nil { // far too much to read
			t.Skip("the disk has no sparse files")
		}
		for tool, args := range map[string]string{
			"note_read": `{"path":"huge"}`, "note_append": `{"path":"huge","content":"x","ifRevision":"0123456789abcdef"}`,
			"note_create": `{"path":"huge","content":"x","overwrite":true}`,
		} {
			if _, failure := v.Try(tool, args); !strings.HasPrefix(failure, "too_large") || strings.Contains(failure, "out of time") {
				t.Errorf("%s gave %q", tool, failure)
			}
		}
	})
}

func TestPlanningAFolderMoveGrowsInStepWithIt(t *testing.T) {
	allocations := func(folders int) float64 {
		files := vaulttest.Files{}
		for i := range folders {
			files[fmt.Sprintf("a/Folder %d/n%d.md", i, i)] = "" // a capital, so that each folding of it allocates
		}
		v := vaulttest.New(t, "files", files)
		return testing.AllocsPerRun(1, func() { v.Call("file_rename", `{"path":"a","name":"b","dryRun":true}`) })
	}
	if small, large := allocations(60), allocations(600); large > 15*small {
		t.Fatalf("ten times the folders took %v allocations, against %v", large, small)
	}
}

func TestAnEmptyNoteWithTimeZeroIsOrdinary(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"empty.md": "", "a.md": "word"}, func(t *testing.T, v *vaulttest.Vault) {
		if err := os.Chtimes(filepath.Join(v.Dir, "empty.md"), time.Unix(0, 0), time.Unix(0, 0)); err != nil {
			t.Fatal(err)
		}
		if found := v.Call("vault_search", `{"query":"word"}`); strings.Contains(string(found.JSON), "iCloud") {
			t.Fatalf("the search gave %s", found.JSON)
		}
	})
}

func TestTwoNamesThatDifferOnlyInUnicodeFormAreReported(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"Caf\u00e9.md": "composed", "Cafe\u0301.md": "apart", "d/\u00e9/a.md": "a", "d/e\u0301/b.md": "b"}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		if names, _ := os.ReadDir(v.Dir); !slices.ContainsFunc(names, func(e os.DirEntry) bool { return e.Name() == "Caf\u00e9.md" }) ||
			!slices.ContainsFunc(names, func(e os.DirEntry) bool { return e.Name() == "Cafe\u0301.md" }) {
			t.Skip("the disk takes both forms for one name")
		}
		for _, call := range [][2]string{
			{"vault_search", `{"query":"apart"}`}, {"note_read", `{"path":"Cafe\u0301"}`}, {"note_read", `{"path":"d/\u00e9/a"}`},
			{"note_append", `{"path":"Cafe\u0301","content":"x","dryRun":true}`},
		} {
			if warnings := v.Call(call[0], call[1]).Get("warnings"); !strings.Contains(warnings, "Unicode form") {
				t.Errorf("%s warns %s", call, warnings)
			}
		}
		v.Fail("note_delete", `{"path":"Caf\u00e9"}`, "conflict", "Unicode form")
		v.Fail("note_rename", `{"path":"Caf\u00e9","name":"b"}`, "conflict", "Unicode form")
		v.Fail("file_rename", `{"path":"d","name":"e"}`, "conflict", "Unicode form")
	})
}
