package cache

import (
	"bufio"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
)

func write(t *testing.T, f *Folder, during func() error) (*File, error) {
	t.Helper()
	unlock, err := f.Lock()
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	file, err := f.Write(f.Epoch(), func(w *bufio.Writer) error {
		_, _ = w.WriteString("text")
		return during()
	})
	if err == nil {
		t.Cleanup(file.Close)
	}
	return file, err
}

func nothing() error { return nil }

func TestACacheIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there the profile folder's permissions apply")
	}
	root := filepath.Join(t.TempDir(), "cache")
	_, _ = write(t, ForVault(root, "/v").Open(""), nothing)
	err := filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAWriteThatFailsOrIsOvertakenLeavesNothing(t *testing.T) {
	vault := ForVault(t.TempDir(), "/v")
	f := vault.Open("")
	for name, during := range map[string]func() error{"full": func() error { return syscall.ENOSPC }, "erased": vault.Erase} {
		_, err := write(t, f, during)
		if left, _ := filepath.Glob(filepath.Join(f.dir, "*.*")); err == nil || len(left) > 0 {
			t.Errorf("%s: got %v, and left %v", name, err, left)
		}
	}
}

func TestOneWriterAtATime(t *testing.T) {
	f := ForVault(t.TempDir(), "/v").Open("")
	_, err := write(t, f, func() error { _, err := f.Lock(); return err })
	if !errors.Is(err, ErrBusy) {
		t.Errorf("got %v", err)
	}
}

// This is how a file is erased on Windows while another process has it mapped.
func TestAnOverwrittenFileIsNoLongerIntact(t *testing.T) {
	f := ForVault(t.TempDir(), "/v").Open("")
	file, err := write(t, f, nothing)
	if err != nil || string(file.Data) != "text" || !file.Intact() {
		t.Fatalf("writing: %v", err)
	}
	if err := overwrite(filepath.Join(f.dir, file.Name)); err != nil || string(file.Data) == "text" || file.Intact() {
		t.Errorf("%v; the file holds %q", err, file.Data)
	}
}

func TestUnusedCachesAreRemoved(t *testing.T) {
	root := t.TempDir()
	ours := ForVault(root, "/v").Open("")
	const day = 24 * time.Hour
	cases := []struct {
		dir  string
		age  time.Duration
		kept bool
	}{
		{string(ForVault(root, "/old")), 31 * day, false},
		{string(ForVault(root, "/recent")), 29 * day, true},
		{ours.vault.Open("old rules").Dir(), 31 * day, false},
		{ours.vault.Open("recent rules").Dir(), 29 * day, true},
		{filepath.Join(ours.Dir(), digest("old build")), 3 * day, false},
		{filepath.Join(ours.Dir(), digest("recent build")), day, true},
		{filepath.Join(ours.Dir(), "derived"), 99 * day, true},
		{filepath.Join(root, "vaults", "not ours"), 99 * day, true},
		{ours.dir, 99 * day, true},
	}
	for _, c := range cases {
		then := time.Now().Add(-c.age)
		if err := errors.Join(os.MkdirAll(c.dir, 0o700), os.Chtimes(c.dir, then, then)); err != nil {
			t.Fatal(err)
		}
	}
	ours.Tend()
	for i, c := range cases {
		if _, err := os.Stat(c.dir); (err == nil) != c.kept {
			t.Errorf("case %d, unused for %v: %v", i, c.age, err)
		}
	}
}

func TestOnlyAChangeOfBytesIsDamage(t *testing.T) {
	f := ForVault(t.TempDir(), "/v").Open("")
	file, err := write(t, f, nothing)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Link(file.path(), filepath.Join(t.TempDir(), "backup")); err != nil {
		t.Skip(err)
	}
	if file.Verify(); !file.Check() || file.Damaged() {
		t.Error("a file that has only been backed up was given up")
	}
	if err := overwrite(file.path()); err != nil {
		t.Fatal(err)
	}
	if file.Verify(); !file.Damaged() {
		t.Error("an overwritten file passed")
	}
}
