package app_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app/apptest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/settings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
)

// A rig is a vault, the app that has it open, and a store over both.
type rig struct {
	*testing.T
	dir      string
	obsidian *apptest.App
	client   *cli.Client
	store    *app.Store
}

// newRig takes the vault's files as pairs of path and text.
func newRig(t *testing.T, timeout time.Duration, files ...string) *rig {
	r := &rig{T: t, dir: folder(t, "Vault")}
	for pair := range slices.Chunk(files, 2) {
		r.put(pair[0], pair[1])
	}
	r.obsidian = apptest.Start(t, r.dir)
	r.client = cli.New(cli.Options{Binary: r.obsidian.Binary, Timeout: timeout, LockDir: t.TempDir()})
	r.store = app.New(r.client, app.Target{Name: "Vault", Root: r.dir})
	r.must(r.store.Probe(t.Context()))
	return r
}

func folder(t *testing.T, name string) string {
	dir := filepath.Join(t.TempDir(), name)
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	return dir
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) is(err, want error) {
	r.Helper()
	if !errors.Is(err, want) {
		r.Fatalf("got %v, want %v", err, want)
	}
	// Callers act on these, so an error must never pass for two of them.
	for _, other := range []error{store.ErrUnavailable, store.ErrNoAnswer, store.ErrOutcomeUnknown} {
		if errors.Is(err, other) && !errors.Is(want, other) {
			r.Fatalf("%v is also %v", err, other)
		}
	}
}

func (r *rig) put(path, text string) {
	r.Helper()
	place := filepath.Join(r.dir, path)
	r.must(errors.Join(os.MkdirAll(filepath.Dir(place), 0o755), os.WriteFile(place, []byte(text), 0o644)))
}

// top describes the top of the vault, as in "a.md=text b/".
func (r *rig) top() string {
	entries, err := os.ReadDir(r.dir)
	r.must(err)
	var words []string
	for _, entry := range entries {
		if text, err := os.ReadFile(filepath.Join(r.dir, entry.Name())); err == nil {
			words = append(words, entry.Name()+"="+string(text))
		} else {
			words = append(words, entry.Name()+"/")
		}
	}
	return strings.Join(words, " ")
}

func (r *rig) holds(want string) {
	r.Helper()
	if got := r.top(); got != want {
		r.Fatalf("the vault holds %.100q, want %.100q", got, want)
	}
}

func (r *rig) apply(step store.Step) error {
	_, err := r.store.Apply(r.Context(), step)
	return err
}

// calls returns the calls that fn makes.
func (r *rig) calls(fn func()) [][]string {
	before := len(r.obsidian.Calls())
	fn()
	return r.obsidian.Calls()[before:]
}

func TestContract(t *testing.T) {
	t.Parallel()
	storetest.Run(t, func(t *testing.T, dir string) store.Store {
		obsidian := apptest.Start(t, dir)
		t.Cleanup(func() {
			for _, call := range obsidian.Calls() {
				if line := obsidian.Binary + " " + strings.Join(call, " "); len(line) >= 3000 {
					t.Errorf("a command line of %d bytes: %.80s", len(line), line)
				}
				if call[0] != "vault=Vault" && !slices.Equal(call, []string{"vault", "info=path"}) {
					t.Errorf("a command does not start with its vault: %.80q", call)
				}
			}
		})
		return app.New(cli.New(cli.Options{Binary: obsidian.Binary}), app.Target{Name: "Vault", Root: dir})
	})
}

func TestContractOnNode(t *testing.T) {
	if os.Getenv("TEST_ON_NODE") == "" {
		t.Skip("set TEST_ON_NODE=1 to run the snippets on Node.js as well")
	}
	t.Parallel()
	storetest.Run(t, func(t *testing.T, dir string) store.Store {
		return app.New(cli.New(cli.Options{Binary: apptest.StartOnNode(t, dir).Binary}), app.Target{Name: "Vault", Root: dir})
	})
}

func TestCommandsAreWhatApplyIssues(t *testing.T) {
	t.Parallel()
	r := newRig(t, 0)
	long, longPath := storetest.Prose(30_000), strings.Repeat(strings.Repeat("予", 80)+"/", 3)+"a.md"
	stamps := regexp.MustCompile(`\b\d{13}(\d{3})?\b|<(id|deadline|upload)>`)
	blank := func(commands [][]string) string { return stamps.ReplaceAllString(fmt.Sprintf("%q", commands), "#") }
	for _, c := range []struct {
		step   store.Step
		pieces bool
	}{
		{storetest.Create("a.md", "two\n\tlines, \"é\" = \\x"), false},
		{storetest.Create("b.md", `\nabla`), false},
		{storetest.Create("long.md", long), true},
		{storetest.Replace("long.md", long, "a"+long[:15_000]+"b"+long[15_000:]+"c"), false},
		{storetest.Move("b.md", longPath, `\nabla`), false},
		{storetest.Remove(longPath, `\nabla`), false},
		{store.Step{Op: store.MakeFolder, Path: "New"}, false},
	} {
		_, err := r.store.Find(t.Context(), c.step.Path, store.Want{})
		r.must(err)
		var planned, used [][]string
		if calls := r.calls(func() { planned = r.store.Commands(c.step) }); len(calls) > 0 {
			t.Errorf("Commands made %d calls", len(calls))
		}
		issued := r.calls(func() { used, err = r.store.Apply(t.Context(), c.step) })
		r.must(err)
		if !slices.EqualFunc(used, issued, slices.Equal) || blank(planned) != blank(issued) {
			t.Errorf("%s %s: planned %.99q, reported %.99q, issued %.99q", c.step.Op, c.step.Path, planned, used, issued)
		}
		if cost := r.store.Cost(c.step); (cost > 0) != c.pieces || c.step.Path == "long.md" && (len(issued) > 1) != c.pieces {
			t.Errorf("%s %s costs %d and took %d calls", c.step.Op, c.step.Path, cost, len(issued))
		}
	}
	want := []string{"vault=Vault", "create", "path=a.md", "content=two\n\tlines, \"é\" = \\x"}
	if first := r.obsidian.Writes()[0]; !slices.Equal(first, want) {
		t.Errorf("a short note was written by %.80q", first)
	}
}

func TestCallBudgets(t *testing.T) {
	t.Parallel()
	const notes = 1200
	r, text := newRig(t, time.Minute), storetest.Prose(5000)
	var paths []string
	for i := range notes {
		paths = append(paths, fmt.Sprintf("Проект %d/Meeting notes %d.md", i%60, i))
		r.put(paths[i], text)
	}
	ctx := t.Context()
	for _, c := range []struct {
		name   string
		budget int
		run    func() error
	}{
		{"Probe", 1, func() error { return r.store.Probe(ctx) }},
		{"Settings", 1, func() error { _, err := r.store.Settings(ctx, settings.Files()); return err }},
		{"Find", 1, func() error {
			_, err := r.store.Find(ctx, paths[0], store.Want{Bytes: 1 << 20, Hash: true})
			return err
		}},
		{"a small edit", 1, func() error { return r.apply(storetest.Replace(paths[0], text, text+strings.Repeat("word ", 100))) }},
		{"List", 1, func() error { _, err := r.store.List(ctx); return err }},
		{"ReadAll", notes * 40 / 6000, func() error {
			return r.store.ReadAll(ctx, paths, 1<<20, func(i int, data []byte, err error) {
				if err != nil || !strings.HasPrefix(string(data), text) {
					t.Errorf("%s: %d bytes, %v", paths[i], len(data), err)
				}
			})
		}},
	} {
		calls := len(r.calls(func() { r.must(c.run()) }))
		if t.Logf("%s: %d calls", c.name, calls); calls > c.budget {
			t.Errorf("%s may take only %d", c.name, c.budget)
		}
	}
}

func TestReadAllOutlivesTheAppsListing(t *testing.T) {
	t.Parallel()
	for _, reloads := range []int{1, apptest.Always} {
		r := newRig(t, 0, "a.md", "a", "b.md", "b", "c.md", "c")
		_, err := r.store.List(t.Context())
		r.must(errors.Join(err, os.Remove(filepath.Join(r.dir, "b.md"))))
		r.obsidian.Inject(apptest.Fault{Kind: apptest.Reload, Times: reloads})
		got := make([]string, 2)
		r.must(r.store.ReadAll(t.Context(), []string{"c.md", "a.md"}, 10, func(i int, data []byte, _ error) { got[i] += string(data) }))
		if !slices.Equal(got, []string{"c", "a"}) {
			t.Errorf("after %d reloads: %q", reloads, got)
		}
	}
}

func TestFilesThatTheAppHasNotNoticed(t *testing.T) {
	t.Parallel()
	r := newRig(t, 0)
	future := time.Now().Add(time.Hour) // the stand-in notices a file when it is old enough
	for _, path := range []string{"a.md", "b.md", "c.md"} {
		r.put(path, "old")
		r.must(os.Chtimes(filepath.Join(r.dir, path), future, future))
	}
	if answer := r.obsidian.Run("read", "path=a.md"); !strings.Contains(answer, "not found") {
		t.Fatalf("the app knows the file already: %q", answer)
	}
	r.must(r.apply(storetest.Replace("a.md", "old", "new")))
	r.must(r.apply(storetest.Move("b.md", "d.md", "old")))
	r.must(r.apply(storetest.Remove("c.md", "old")))
	r.holds("a.md=new d.md=old")
}

func TestBadPathsNeverReachTheApp(t *testing.T) {
	t.Parallel()
	r := newRig(t, 0, "a.md", "a")
	calls := r.calls(func() {
		for _, path := range []string{"", ".", "..", "../out.md", "x/../../out.md", "/out.md", "x//a.md", "a\x00.md"} {
			_, findErr := r.store.Find(t.Context(), path, store.Want{})
			for _, err := range []error{findErr, r.apply(storetest.Create(path, "x")), r.apply(storetest.Move("a.md", path, "a")), r.store.Show(t.Context(), store.Place{Path: path})} {
				if err == nil {
					t.Errorf("%q was accepted", path)
				}
			}
		}
	})
	if len(calls) > 0 {
		t.Errorf("the app was given %.80q", calls)
	}
}
