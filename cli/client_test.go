//go:build unix

package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// script writes a shell script that plays the CLI. It can keep notes in $DIR.
func script(t *testing.T, path, body string) string {
	t.Helper()
	write(t, path, "#!/bin/sh\nDIR='"+filepath.Dir(path)+"'\n"+body+"\n")
	return path
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
}

// client plays the CLI by a script, which is run only beside a living app.
func client(t *testing.T, body string) *Client {
	isolate(t)
	lock(t, os.Getpid())
	return New(Options{Binary: script(t, filepath.Join(t.TempDir(), "obsidian"), body)})
}

func isolate(t *testing.T) (home string) {
	home, err := os.MkdirTemp("", "home") // short, since a socket's path is limited
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(home) })
	t.Setenv("HOME", home)
	t.Setenv("XDG_RUNTIME_DIR", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	return home
}

// lock leaves the single-instance lock of an app with this process id.
func lock(t *testing.T, pid int) {
	t.Helper()
	host, _ := os.Hostname()
	path := filepath.Join(settingsDirs()[0], "SingletonLock")
	write(t, path+".folder", "")
	if err := errors.Join(os.RemoveAll(path), os.Symlink(fmt.Sprint(host, "-", pid), path)); err != nil {
		t.Fatal(err)
	}
}

func TestArgumentsArriveUntouched(t *testing.T) {
	args := []string{"vault=My Vault", "create", `content=$(echo no) "a" 'b' \n *`}
	answer, err := client(t, `printf '[%s]' "$@"`).Run(t.Context(), args...)
	if want := "[" + strings.Join(args, "][") + "]"; err != nil || answer != want {
		t.Errorf("got %q, %v; want %q", answer, err, want)
	}
}

// TestAProbeOfStdin says "open" if a read would wait, which one of a closed pipe or the null device would not.
func TestAProbeOfStdin(t *testing.T) {
	if os.Getenv("STDIN_PROBE") == "" {
		t.Skip("runs as a child of TestSurroundings")
	}
	if err := syscall.SetNonblock(0, true); err != nil {
		t.Fatal(err)
	}
	if _, err := syscall.Read(0, make([]byte, 1)); errors.Is(err, syscall.EAGAIN) {
		fmt.Print("open ")
	}
	syscall.Exit(0) // before the test runner prints its verdict
}

func TestSurroundings(t *testing.T) {
	t.Setenv("ELECTRON_RUN_AS_NODE", "1")
	t.Setenv("OBSIDIAN_MCP_TOKEN", "secret")
	self, _ := os.Executable()
	c := client(t, `STDIN_PROBE=1 '`+self+`' -test.run=^TestAProbeOfStdin$
		echo "$(pwd) [$ELECTRON_RUN_AS_NODE$OBSIDIAN_MCP_TOKEN] ${USER:+user}"`)
	t.Setenv("USER", "")
	answer, err := c.Run(t.Context(), "version")
	if want := "open / [] user"; err != nil || answer != want {
		t.Errorf("got %q, %v; want %q", answer, err, want)
	}
}

func TestAnswersAndFailures(t *testing.T) {
	for _, c := range []struct {
		name, body, answer string
		err                error
	}{
		{"the app's errors are answers", `echo 'Error: File "a.md" not found.'`, `Error: File "a.md" not found.`, nil},
		{"noise goes only from the start", `printf '2026-09-13 22:33:24 Loading updated app package a.asar\nReceived CLI command [1]\n\n  text\nIgnored: b\n\n'`, "  text\nIgnored: b\n", nil},
		{"nothing but noise", `echo 'Ignored: Error: x'`, "", ErrNoReply},
		{"silence", `true`, "", ErrNoReply},
		{"a crash", `echo partial; echo 'Broken pipe' >&2; exit 141`, "", ErrNoReply},
		{"not running", `echo 'The CLI is unable to find Obsidian. Please make sure Obsidian is running and try again.' >&2; exit 1`, "", ErrNotRun},
		{"switched off", `echo 'Command line interface is not enabled. Please turn it on in Settings > General > Advanced.'`, "", ErrNotRun},
		{"no vault", `echo 'Vault not found.'`, "", ErrNotRun},
		{"a cold start", `[ -e "$DIR/warm" ] && echo ok && exit; : >"$DIR/warm"; echo 'Error: Command "read" not found. Did you mean: daily:read?'`, "ok", nil},
		{"another command's absence", `echo 'Error: Command "x" not found.'`, `Error: Command "x" not found.`, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			if answer, err := client(t, c.body).Run(t.Context(), "vault=V", "read"); answer != c.answer || !errors.Is(err, c.err) {
				t.Errorf("got %q, %v; want %q, %v", answer, err, c.answer, c.err)
			}
		})
	}
}

func TestWaitsAreBounded(t *testing.T) {
	c := client(t, `exec sleep 60`)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := c.Run(ctx, "version"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("when the caller gives up: %v", err)
	}
	c.options.Timeout = 50 * time.Millisecond
	if _, err := c.Run(t.Context(), "version"); !errors.Is(err, ErrTimeout) {
		t.Errorf("when the CLI hangs: %v", err)
	}
	c = client(t, `echo 'Error: Command "diff" not found. It may require a plugin to be enabled.'`)
	c.options.Timeout = time.Second
	if _, err := c.Run(t.Context(), "diff"); !errors.Is(err, ErrNotRun) {
		t.Errorf("when the command never comes: %v", err)
	}
}

func TestLongCommandsAreRefused(t *testing.T) {
	c := client(t, "echo ran")
	fits := strings.Repeat("x", Room(""))
	if _, err := c.Run(t.Context(), fits); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	for _, arg := range []string{fits + "x", strings.Repeat("予", 1000), strings.Repeat("\n", 1500)} {
		if _, err := c.Run(t.Context(), arg); !errors.Is(err, ErrNotRun) {
			t.Errorf("%.9q…: %v", arg, err)
		}
	}
}

func TestClientsTakeTurns(t *testing.T) {
	options := client(t, `mkdir "$DIR/busy" || exit 1; ls "$DIR" >/dev/null; rmdir "$DIR/busy"; echo ok`).options
	options.LockDir = filepath.Join(t.TempDir(), "locks")
	clients := []*Client{New(options), New(options)}
	var callers sync.WaitGroup
	for i := range 10 {
		callers.Go(func() {
			if _, err := clients[i%2].Run(t.Context(), "version"); err != nil {
				t.Errorf("calls overlapped: %v", err)
			}
		})
	}
	callers.Wait()

	err := clients[0].Exclusive(t.Context(), func(ctx context.Context) error {
		for _, other := range clients {
			outside, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			if _, err := other.Run(outside, "version"); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("a call from outside got %v", err)
			}
			cancel()
		}
		_, err := clients[0].Run(ctx, "version")
		return err
	})
	if err != nil {
		t.Errorf("a call from inside got %v", err)
	}
}

func TestBinaryIsSoughtUntilFound(t *testing.T) {
	dir := t.TempDir()
	c := New(Options{Binary: "obsidian-under-test"})
	t.Setenv("PATH", dir)
	isolate(t)
	lock(t, os.Getpid())
	for range 2 {
		if _, err := c.Run(t.Context(), "version"); !errors.Is(err, ErrNotRun) {
			t.Fatalf("while it is missing: %v", err)
		}
		binary := script(t, filepath.Join(dir, "obsidian-under-test"), "echo here")
		if answer, err := c.Run(t.Context(), "version"); answer != "here" {
			t.Fatalf("once it is installed: %q, %v", answer, err)
		}
		os.Remove(binary)
	}
}

func TestALingeringClientIsNotWaitedFor(t *testing.T) {
	c := client(t, `printf 'log\nthe '; printf 'end\r\nmore\n'; exec cat`)
	answer, err := c.RunUntil(t.Context(), func(line string) bool { return line == "the end" }, "version")
	if answer != "log\nthe end\r" || err != nil {
		t.Errorf("got %q, %v", answer, err)
	}
}

func TestVaults(t *testing.T) {
	isolate(t)
	if vaults := Vaults(); len(vaults) != 0 {
		t.Errorf("with no registry: %v", vaults)
	}
	write(t, filepath.Join(settingsDirs()[0], "obsidian.json"), "\ufeff"+`{"cli": true, "vaults": {
		"a": {"path": "/old/", "ts": 1000, "open": true}, "b": {"path": "/new", "ts": 2000},
		"c": {"path": "relative"}, "d": {"path": "/odd", "ts": "never"}}}`)
	var got []string
	for _, vault := range Vaults() {
		got = append(got, fmt.Sprintf("%s %s %t", vault.ID, vault.Path, vault.Open))
	}
	if want := []string{"b /new false", "a /old true", "d /odd false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzRegistry(f *testing.F) {
	f.Add([]byte(`{"vaults":{"a":{"path":"/v","ts":1e300,"open":true},"b":null}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, vault := range parseRegistry(data) {
			if vault.ID == "" || !filepath.IsAbs(vault.Path) {
				t.Errorf("unusable vault %+v", vault)
			}
		}
	})
}

func FuzzInterpret(f *testing.F) {
	f.Add("2026-09-13 22:33:24 Loading updated app package a\n\nReceived CLI command []\n=> 1\n")
	f.Fuzz(func(t *testing.T, stdout string) {
		answer, err := interpret(stdout)
		if err == nil && (!strings.Contains(stdout, answer) || strings.HasPrefix(answer, "Received CLI command")) {
			t.Errorf("got %q", answer)
		}
	})
}
