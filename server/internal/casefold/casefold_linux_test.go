package casefold

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// suites are the tests that depend on how a disk compares names.
var suites = map[string]string{
	"../vault/disk": ".",
	"../vault/app":  "^TestContract$",
	"../tools":      "Move|Renam|Undo|Git|Autocommit|Case",
}

func TestOnADiskThatIgnoresCase(t *testing.T) {
	disk := mount(t)
	for folder, pattern := range suites {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			// The binary is built first, so that only its scratch folders lie on the slow disk.
			binary := filepath.Join(t.TempDir(), "test")
			if output, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-o", binary, folder).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			run := exec.CommandContext(t.Context(), binary, "-test.run="+pattern, "-test.v", "-test.short", "-test.timeout=8m")
			run.Dir, run.Env = folder, append(os.Environ(), "GOTMPDIR="+disk) // where t.TempDir is
			output, err := run.CombinedOutput()
			passed := bytes.Count(output, []byte("--- PASS"))
			if err != nil || passed == 0 {
				t.Fatalf("%v\n%s", err, withoutProgress(output))
			}
			t.Logf("%d tests passed, and %d were skipped", passed, bytes.Count(output, []byte("--- SKIP")))
		})
	}
}

func withoutProgress(output []byte) (kept []byte) {
	for line := range bytes.Lines(output) {
		if !bytes.HasPrefix(line, []byte("=== ")) && !bytes.Contains(line, []byte("--- PASS")) {
			kept = append(kept, line...)
		}
	}
	return kept
}

// mount returns an empty folder on such a disk, or skips the test.
func mount(t *testing.T) string {
	program := os.Getenv("CASEFOLD_MOUNT")
	if program == "" {
		t.Skip("set CASEFOLD_MOUNT to a FUSE program that shows the folder STORE at MOUNT and ignores case")
	}
	store, disk := t.TempDir(), t.TempDir()
	var complaint bytes.Buffer
	fuse := exec.Command(program, store, disk)
	fuse.Stderr = &complaint
	if err := errors.Join(os.Mkdir(filepath.Join(store, "scratch"), 0o700), fuse.Start()); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_ = fuse.Wait() // its complaint says more than its status
		close(ended)
	}()
	t.Cleanup(func() {
		_ = fuse.Process.Signal(syscall.SIGTERM) // it may have ended already
		<-ended
	})
	for poll := time.Tick(10 * time.Millisecond); ; {
		select {
		case <-ended:
			t.Skipf("FUSE is missing here: %s", &complaint)
		case <-poll:
			if _, err := os.Stat(filepath.Join(disk, "SCRATCH")); err == nil {
				return filepath.Join(disk, "scratch")
			}
		}
	}
}
