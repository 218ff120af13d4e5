//go:build unix

package vault_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want an error with %q", err, words)
	}
}

// unmount leaves an empty folder in the vault's place, and returns what brings the vault back.
func unmount(t *testing.T, dir string) (mount func()) {
	t.Helper()
	must(t, os.Rename(dir, dir+" away"), os.Mkdir(dir, 0o777))
	return func() { must(t, os.RemoveAll(dir), os.Rename(dir+" away", dir)) }
}

func create(t *testing.T, view *vault.View) (*vault.Outcome, error) {
	return view.Change(t.Context(), "note_create", false, func(d *vault.Draft) error {
		_, err := d.Create(t.Context(), "new", vault.Note, nil, false)
		return err
	})
}

func (s scene) journalFile(pattern string) string {
	s.t.Helper()
	files, _ := filepath.Glob(filepath.Join(s.StateDir, "journal", "*", pattern))
	if len(files) == 0 {
		s.t.Fatalf("the journal has no %s", pattern)
	}
	return files[len(files)-1]
}

func TestRecoveryWaitsForAVaultThatIsAway(t *testing.T) {
	t.Parallel()
	for _, standIn := range []vaulttest.Files{{}, {"NOT MOUNTED": "", ".DS_Store": ""}} {
		before := linkedNotes(3, "Old")
		s := newScene(t, before)
		s.killRenameAt(4)
		mount := unmount(t, s.Dir)
		for path := range standIn {
			s.Write(path, "")
		}
		_, err := create(t, s.open(nil))
		wantError(t, err, "not mounted")
		s.WantFiles(standIn)
		mount()
		s.wantHistory(s.open(nil))
		s.WantFiles(before)
	}
}

func TestAVaultThatGoesDuringAChangeIsRolledBackWhenItIsBack(t *testing.T) {
	t.Parallel()
	before := linkedNotes(3, "Old")
	s := newScene(t, before)
	var mount func()
	view := s.open(func(step int) error {
		if step == 2 {
			mount = unmount(t, s.Dir)
		}
		return nil
	})
	wantError(t, moves(view, "Old.md", "to/New.md"), "half made")
	s.WantFiles(vaulttest.Files{})
	mount()
	_, err := create(t, view)
	must(t, err)
	s.WantFiles(with(before, vaulttest.Files{"new.md": ""}))
}

func TestAVaultThatVanishesIsAnErrorUntilItIsBack(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, nil, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("note_create", `{"path":"first"}`) // a new, empty vault works
		mount := unmount(t, v.Dir)
		v.Fail("note_create", `{"path":"a"}`, "conflict", "not mounted")
		v.Fail("note_list", `{}`, "conflict", "not mounted")
		v.Fail("note_read", `{"path":"first"}`, "conflict", "not mounted")
		mount()
		v.Call("note_create", `{"path":"a"}`)

		unmount(t, v.Dir) // and put back from a backup
		v.Write("first.md", "")
		v.Write("a.md", "")
		v.Call("note_create", `{"path":"b"}`)
	})
}

func TestADamagedOpenEntryIsSetAsideAndReported(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func([]byte) []byte{
		"first byte": func(data []byte) []byte { return append([]byte("x"), data[1:]...) },
		"a path":     func(data []byte) []byte { return bytes.Replace(data, []byte("n000.md"), []byte("n009.md"), 1) },
		"content":    func(data []byte) []byte { return bytes.Replace(data, []byte("note 0"), []byte("note 9"), 1) },
		"emptied":    func([]byte) []byte { return nil },
	} {
		s := newScene(t, with(linkedNotes(3, "Old"), vaulttest.Files{"x.md": ""}))
		must(t, moves(s.open(nil), "x.md", "y.md"))
		s.killRenameAt(2)
		half := s.Snapshot()
		data, err := os.ReadFile(s.journalFile("open"))
		must(t, err, os.WriteFile(s.journalFile("open"), damage(data), 0o600))

		view := s.open(func(int) error { return nil })
		_, err = view.Change(t.Context(), "change_undo", false, func(d *vault.Draft) error {
			return d.Undo(t.Context(), "", false, func(string) bool { return true })
		})
		wantError(t, err, "cannot be read")
		s.WantFiles(half)
		if kept, _ := os.ReadFile(s.journalFile("*.damaged")); !bytes.Equal(kept, damage(data)) {
			t.Fatalf("%s: the entry's bytes were not kept", name)
		}
		_, err = create(t, view)
		must(t, err)
		s.wantHistory(view, "applied", "damaged", "applied")
	}
}

const (
	childHome      = "VAULT_TEST_ORDINARY"
	user, ownGroup = 60001, 60002
	sharedGroup    = 60003
)

// asOrdinaryUser reruns the test in a process without root's rights, on files that prepare makes as root.
func asOrdinaryUser(t *testing.T, prepare func(s scene)) (s scene, inChild bool) {
	t.Helper()
	if home := os.Getenv(childHome); home != "" {
		must(t, syscall.Setgroups([]int{sharedGroup}), syscall.Setgid(ownGroup), syscall.Setuid(user))
		return sceneAt(t, home), true
	}
	if os.Getuid() != 0 {
		t.Skip("needs root, to become another user")
	}
	s = newScene(t, nil)
	prepare(s)
	must(t, os.Chmod(filepath.Dir(s.home), 0o755))
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childHome+"="+s.home)
	if output, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return s, false
}

func (s scene) giveAway() {
	must(s.t, filepath.Walk(s.home, func(path string, _ os.FileInfo, err error) error {
		return errors.Join(err, os.Lchown(path, user, ownGroup))
	}))
}

func TestRecoveryWaitsForAFolderThatItCannotRead(t *testing.T) {
	t.Parallel()
	before := linkedNotes(3, "Old")
	s, inChild := asOrdinaryUser(t, func(s scene) {
		for path, content := range before {
			s.Write(path, content)
		}
		s.killRenameAt(4)
		s.giveAway()
	})
	if !inChild {
		return
	}
	for _, mode := range []os.FileMode{0, 0o500} {
		must(t, os.Chmod(filepath.Join(s.Dir, "f1"), mode))
		_, err := create(t, s.open(nil))
		wantError(t, err, "denies access to \"f1/n001.md\"")
	}
	must(t, os.Chmod(filepath.Join(s.Dir, "f1"), 0o700))
	s.wantHistory(s.open(nil))
	s.WantFiles(before)
}

func TestAnEditKeepsTheGroupOfAFileThatTheUserDoesNotOwn(t *testing.T) {
	t.Parallel()
	s, inChild := asOrdinaryUser(t, func(s scene) {
		s.Write("Old.md", "")
		s.Write("n.md", "[[Old]]")
		s.giveAway()
		must(t, os.Chown(filepath.Join(s.Dir, "n.md"), 0, sharedGroup), os.Chmod(filepath.Join(s.Dir, "n.md"), 0o660))
	})
	if inChild {
		must(t, moves(s.open(nil), "Old.md", "New.md"))
	}
	s.Want("n.md", "[[New]]")
	info, err := os.Stat(filepath.Join(s.Dir, "n.md"))
	must(t, err)
	if stat, _ := info.Sys().(*syscall.Stat_t); stat.Gid != sharedGroup || info.Mode() != 0o660 {
		t.Fatalf("the note has group %d and mode %v", stat.Gid, info.Mode())
	}
}

func TestAKillAtEachStepOfEditsToLongNotesIsRolledBack(t *testing.T) {
	t.Parallel()
	padding := strings.Repeat("far more than a patch keeps\r\n", 1000)
	before := linkedNotes(3, "Old")
	for path, content := range before {
		before[path] = padding + content + "\n" + padding + content
	}
	for step := range 6 {
		s := newScene(t, before)
		s.killRenameAt(step)
		s.wantHistory(s.open(nil))
		s.WantFiles(before)
	}
	// The app writes in place, so a crash can leave a file to which no patch fits.
	s := newScene(t, before)
	s.killRenameAt(2)
	s.Write("f0/n000.md", "")
	s.wantHistory(s.open(nil), "interrupted f0/n000.md")
	if kept, _ := os.ReadFile(s.journalFile("*.change")); !bytes.Contains(kept, []byte(before["f0/n000.md"])) {
		t.Fatal("the journal lacks the earlier text of the file that was kept")
	}
}

func TestAPowerCutMayLeaveTheEntryUnderItsFirstName(t *testing.T) {
	t.Parallel()
	before := linkedNotes(3, "Old")
	for step, kept := range map[int]float64{4: 1, 0: 0.5} { // it can be cut short only before the first step
		s := newScene(t, before)
		s.killRenameAt(step)
		open := s.journalFile("open")
		data, err := os.ReadFile(open)
		must(t, err, os.Remove(open), os.WriteFile(open+"ing", data[:int(float64(len(data))*kept)], 0o600))
		s.wantHistory(s.open(nil))
		if left, _ := os.ReadDir(filepath.Dir(open)); len(left) > 0 {
			t.Fatalf("the journal holds %v", left)
		}
		if step > 0 {
			s.WantFiles(before)
		}
	}
}

func TestAChangeWaitsForTheFirstReleaseOnAVaultAroundOrInside(t *testing.T) {
	t.Parallel()
	for _, served := range []string{"", "..", "in"} {
		s := newScene(t, vaulttest.Files{"in/deep/a.md": ""})
		// The first release takes this one file, and no folder.
		lock := flock.New(filepath.Join(s.home, "locks", journal.Key(store.RealPath(filepath.Join(s.Dir, served)))+".lock"))
		must(t, os.MkdirAll(filepath.Dir(lock.Path()), 0o700), lock.Lock())
		view, done := s.open(nil), make(chan error, 1)
		go func() { done <- moves(view, "in/deep/a.md", "b.md") }()
		select {
		case err := <-done:
			t.Fatalf("with a server on %q the change went ahead, and gave %v", served, err)
		case <-time.After(100 * time.Millisecond):
		}
		must(t, lock.Unlock(), <-done)
		s.Want("b.md", "")
	}
}
