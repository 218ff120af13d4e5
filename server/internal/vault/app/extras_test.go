package app_test

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app/apptest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

func TestShow(t *testing.T) {
	t.Parallel()
	r := newRig(t, 0)
	if active, err := r.store.ActiveFile(t.Context()); active != "" || err != nil {
		t.Errorf("with nothing on screen: %q, %v", active, err)
	}
	r.put("In/é.md", "written behind the app's back")
	calls := r.calls(func() { r.must(r.store.Show(t.Context(), store.Place{Path: "In/é.md"})) })
	if last := calls[len(calls)-1]; !slices.Equal(last, r.store.ShowCommands(store.Place{Path: "In/é.md"})[0]) {
		t.Errorf("issued %q", last)
	}
	if active, err := r.store.ActiveFile(t.Context()); active != "In/é.md" {
		t.Errorf("on screen: %q, %v", active, err)
	}
	r.is(r.store.Show(t.Context(), store.Place{Path: "missing.md"}), fs.ErrNotExist)
}

func TestVersionDiff(t *testing.T) {
	t.Parallel()
	r := newRig(t, 0, "a.md", "Error: one\n---\nsame\n")
	_, err := r.store.VersionDiff(t.Context(), "a.md", 1, 0)
	r.is(err, fs.ErrNotExist)
	r.obsidian.Snapshot("a.md")
	r.put("a.md", "two\n---\nsame")
	r.obsidian.Snapshot("a.md")

	diff, err := r.store.VersionDiff(t.Context(), "a.md", 2, 0)
	if want := "--- a.md (version 2, 2026-08-16 02:38)\n+++ a.md\n@@ -1,3 +1,3 @@\n-Error: one\n+two\n ---\n same\n"; diff != want {
		t.Errorf("got %q, %v; want %q", diff, err, want)
	}
	if diff, err := r.store.VersionDiff(t.Context(), "a.md", 1, 0); diff != "" || err != nil {
		t.Errorf("the same text: %q, %v", diff, err)
	}
	_, err = r.store.VersionDiff(t.Context(), "a.md", 3, 1)
	r.is(err, fs.ErrNotExist)
}

func TestEval(t *testing.T) {
	t.Parallel()
	r := newRig(t, 0)
	for code, want := range map[string]string{
		"app.vault.getName()":          "Vault",
		"Promise.resolve('Error: no')": "Error: no",
		"undefined":                    "",
		"console.log('a'); console.log('Received CLI command [secret]'); '=> b'": "a\n=> b",
	} {
		if got, err := r.store.Eval(t.Context(), code); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", code, got, err, want)
		}
	}
	_, err := r.store.Eval(t.Context(), "console.log('a'); throw new Error('boom')")
	if thrown, ok := errors.AsType[store.ScriptError](err); !ok || !strings.Contains(string(thrown), "boom") {
		t.Errorf("an exception gives %v", err)
	}
	_, err = r.store.Eval(t.Context(), strings.Repeat("1;", 2000))
	r.is(err, store.ErrTooLarge)

	r.obsidian.Inject(apptest.Fault{Kind: apptest.Empty, Skip: 1})
	_, err = r.store.Eval(t.Context(), "window.runs = (window.runs ?? 0) + 1")
	r.is(err, store.ErrOutcomeUnknown)
	if runs, err := r.store.Eval(t.Context(), "window.runs"); runs != "1" {
		t.Errorf("the code ran %s times (%v)", runs, err)
	}
}
