//go:build unix

package cli

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func TestWhatCountsAsALauncher(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "opt/resources/app.asar"), "")
	for path, want := range map[string]bool{
		"Obsidian.app/Contents/MacOS/Obsidian":     true,
		"Obsidian.app/Contents/MacOS/obsidian-cli": false,
		"opt/obsidian":           true,
		"Obsidian-1.13.AppImage": true,
		"bin/obsidian":           false,
	} {
		if write(t, filepath.Join(dir, path), "\x7fELF"); IsLauncher(filepath.Join(dir, path)) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}

func TestAScriptIsRunOnlyOnProofOfLife(t *testing.T) {
	home := isolate(t)
	c := New(Options{Binary: script(t, filepath.Join(home, "bin/obsidian"), "echo started")})
	runs := func(when string, want bool) {
		t.Helper()
		if answer, err := c.Run(t.Context(), "version"); (err == nil) != want || !want && !errors.Is(err, ErrNotRun) {
			t.Errorf("%s: %q, %v", when, answer, err)
		}
	}
	runs("with no app", false)

	ended := exec.Command("true")
	if err := ended.Run(); err != nil {
		t.Fatal(err)
	}
	lock(t, ended.Process.Pid)
	runs("beside the lock of a killed app", false)

	socket, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(home, socketName)})
	if err != nil {
		t.Fatal(err)
	}
	runs("while the socket accepts", true)
	socket.SetUnlinkOnClose(false)
	socket.Close()
	runs("beside the socket of a killed app", false)

	lock(t, os.Getpid())
	runs("while the lock's process lives", true)
}

func TestALauncherThatBecameTheAppIsNotKilled(t *testing.T) {
	// The old app quits just as the launcher starts. The test and the script then talk through pipes.
	c := client(t, `find "$HOME" -name SingletonLock -delete; echo > "$DIR/up"; read line < "$DIR/ask"; echo alive > "$DIR/say"`)
	pipe := func(name string) string { return filepath.Join(filepath.Dir(c.options.Binary), name) }
	for _, name := range []string{"up", "ask", "say"} {
		if err := syscall.Mkfifo(pipe(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	ctx, giveUp := context.WithCancel(t.Context())
	go func() {
		_, _ = os.ReadFile(pipe("up"))
		giveUp()
	}()
	if _, err := c.Run(ctx, "version"); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	// Were it killed, these would wait until the test times out.
	if err := os.WriteFile(pipe("ask"), []byte("\n"), 0); err != nil {
		t.Fatal(err)
	}
	if said, err := os.ReadFile(pipe("say")); string(said) != "alive\n" {
		t.Errorf("it said %q, %v", said, err)
	}
}
