package vault_test

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// everyStep, if set in the environment, interrupts the large rename at each of its steps.
const everyStep = "VAULT_EVERY_STEP"

// linkedNotes returns a vault in which n notes, and the note itself, link to the note at name.
func linkedNotes(n int, name string) vaulttest.Files {
	link := filepath.Base(name)
	files := vaulttest.Files{name + ".md": "# Top\n[[" + link + "#Top]]\n"}
	for i := range n {
		files[fmt.Sprintf("f%d/n%03d.md", i%3, i)] = fmt.Sprintf("\ufeffnote %d\r\nsee [[%s]]", i, link)
	}
	return files
}

// atEachStep runs test for every step of a small rename, and for some or all
// of one that rewrites 200 notes. The step after the last is the flush.
func atEachStep(t *testing.T, sample []int, test func(t *testing.T, notes, step int)) {
	t.Helper()
	run := func(notes, step int) {
		t.Run(fmt.Sprintf("%d notes, step %d", notes, step), func(t *testing.T) {
			t.Parallel()
			test(t, notes, step)
		})
	}
	for step := range 3 + 3 {
		run(3, step)
	}
	if os.Getenv(everyStep) != "" {
		sample = nil
		for step := range 200 + 3 {
			sample = append(sample, step)
		}
	}
	for _, step := range sample {
		run(200, step)
	}
}

// scene is a vault with its state and lock folders beside it, opened without a
// server so that its disk can be made to fail.
type scene struct {
	*vaulttest.Vault
	t    *testing.T
	home string
}

func newScene(t *testing.T, files vaulttest.Files) scene {
	s := sceneAt(t, t.TempDir())
	for path, content := range files {
		s.Write(path, content)
	}
	return s
}

func sceneAt(t *testing.T, home string) scene {
	return scene{Vault: &vaulttest.Vault{T: t, Dir: filepath.Join(home, "Vault"), StateDir: filepath.Join(home, "state")}, t: t, home: home}
}

// open starts on the vault, as a server would. With a failure, it leaves recovery
// to the first write, and asks fail before each step and flush.
func (s scene) open(fail func(step int) error) *vault.View {
	s.t.Helper()
	guard, err := policy.NewGuard(policy.Paths{})
	if err != nil {
		s.t.Fatal(err)
	}
	opened, err := vault.Open(s.t.Context(), vault.Options{
		Named: s.Dir, Backend: vault.BackendFiles, Guard: guard, StateDir: s.StateDir, LockDir: filepath.Join(s.home, "locks"),
		Journal: journal.Limits{MaxAge: time.Hour, MaxBytes: 1 << 30}, NoteBytes: 1 << 20, ImportBytes: 1 << 20,
		ReadOnly: fail != nil, Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		s.t.Fatal(err)
	}
	if fail != nil {
		opened.WrapDisk(func(disk store.Store) store.Store { return &failingStore{Store: disk, fail: fail} })
	}
	return opened.View(policy.Caller{Name: "local", Transport: policy.TransportStdio}, guard)
}

// wantHistory fails the test unless the journal holds these changes, each as its state and kept files.
func (s scene) wantHistory(view *vault.View, want ...string) {
	s.t.Helper()
	history, err := view.History("", func(string) bool { return true })
	var got []string
	for _, past := range history {
		got = append(got, strings.Join(append([]string{past.State}, past.Kept...), " "))
	}
	if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Fatalf("history is %q (%v), want %q", got, err, want)
	}
}

type failingStore struct {
	store.Store
	fail  func(step int) error
	steps int
}

func (f *failingStore) next() error {
	f.steps++
	return f.fail(f.steps - 1)
}

func (f *failingStore) Apply(ctx context.Context, step store.Step) ([][]string, error) {
	if err := f.next(); err != nil {
		return nil, err
	}
	return f.Store.Apply(ctx, step)
}

func (f *failingStore) Stage(steps []store.Step) (discard func()) {
	return f.Store.(store.Stager).Stage(steps)
}

func (f *failingStore) Flush(ctx context.Context) error {
	if err := f.next(); err != nil {
		return err
	}
	return f.Store.Flush(ctx)
}

// moves makes one change of pairs of paths.
func moves(view *vault.View, pairs ...string) error {
	ctx := context.Background()
	_, err := view.Change(ctx, "file_move", false, func(d *vault.Draft) error {
		for i := 0; i < len(pairs); i += 2 {
			d.Begin("file_move", "")
			if err := d.Move(ctx, pairs[i], vault.AnyFile, pairs[i+1]); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

func with(files, more vaulttest.Files) vaulttest.Files {
	files = maps.Clone(files)
	maps.Copy(files, more)
	return files
}
