package server_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// heldFile holds an append, and returns its id and the file that it lies in.
func heldFile(v *vaulttest.Vault) (id, path string) {
	id = hold(v.As("ann", "phone"), "note_append", `{"path":"Log","content":"once"}`)
	paths, _ := filepath.Glob(filepath.Join(v.StateDir, "review", "*", "*", id+".review"))
	return id, paths[0]
}

func TestAnItemOfFormat1IsApproved(t *testing.T) {
	t.Parallel()
	fixture, err := os.ReadFile("testdata/review-format-1.review")
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) { // whose clock starts on the fixture's day
		v := vaulttest.New(t, "files", vaulttest.Files{"Log.md": "# Log\n- first\n- added since\n"}, reviewedPhone)
		_, path := heldFile(v)
		_, root, _ := v.Server.Vault(t.Context())
		quoted, _ := json.Marshal(root)
		put := func(id, text string) {
			if err := os.WriteFile(filepath.Join(filepath.Dir(path), id+".review"), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		text := strings.Replace(string(fixture), `"/Notes"`, string(quoted), 1)
		put("newer", strings.Replace(text, `"version":1`, `"version":2`, 1))
		put("torn", text[:40])
		for id, want := range map[string]string{"newer": "upgrade", "../torn": "no held change"} {
			if _, _, err := v.Server.Approve(t.Context(), id); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: %v", id, err)
			}
		}
		if _, _, err := v.Server.Approve(t.Context(), "torn"); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Error(err)
		}

		put("fixture001", text)
		shown, err := v.Server.Review(t.Context(), "fixture001")
		if err != nil || shown.Caller != "ann" || shown.Origin.Preset != "extended" || !strings.Contains(shown.Edits[0].Diff, "+- second") {
			t.Fatal(shown, err)
		}
		approve(v, "fixture001", "approved")
		v.Want("Log.md", "# Log\n- second\n- added since\n")
		if !strings.Contains(queueText(v), `"version":2`) {
			t.Error("a newer release's item was removed")
		}
	})
}

func TestAnInterruptedApprovalIsMadeOnce(t *testing.T) {
	t.Parallel()
	for name, made := range map[string]bool{"before the change": false, "after the change": true} {
		t.Run(name, func(t *testing.T) {
			v := vaulttest.New(t, "files", vaulttest.Files{"Log.md": "start\n"}, reviewedPhone)
			id, path := heldFile(v)
			pending, _ := os.ReadFile(path)
			want := "start\nlater\nonce"
			if made {
				approve(v, id, "approved")
				want = "start\nonce\nlater"
			}
			interrupt(path, pending)

			// The next write settles it, so the journal may forget the change.
			v.Restart()
			v.Call("note_append", `{"path":"Log","content":"later"}`)
			_ = os.RemoveAll(filepath.Join(v.StateDir, "journal"))
			v.Restart()
			outcome, decided, err := v.Server.Approve(t.Context(), id)
			if err != nil || outcome.State != "approved" || outcome.ChangeID == "" || decided == made {
				t.Error(outcome, decided, err)
			}
			v.Want("Log.md", want)
		})
	}
}

func TestAnApprovalThatTheJournalCannotConfirmIsNotRepeated(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"Log.md": ""}, reviewedPhone)
	id, path := heldFile(v)
	pending, _ := os.ReadFile(path)
	change := approve(v, id, "approved").ChangeID
	interrupt(path, pending)
	entries, _ := filepath.Glob(filepath.Join(v.StateDir, "journal", "*", change+".*"))
	_ = os.WriteFile(entries[0], []byte("damaged"), 0o600)
	if outcome, _, err := v.Server.Approve(t.Context(), id); err != nil || outcome.State != "stale" {
		t.Error(outcome, err)
	}
	v.Want("Log.md", "once")
}

// interrupt puts an item back as a process would leave it that died while approving it.
func interrupt(path string, pending []byte) {
	callerDir := filepath.Dir(path)
	_ = os.WriteFile(path, pending, 0o600)
	marker := filepath.Join(filepath.Base(callerDir), filepath.Base(path))
	_ = os.WriteFile(filepath.Join(callerDir, "..", "approving"), []byte(marker), 0o600)
}
