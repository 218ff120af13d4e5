// Package apptest runs the stand-in for Obsidian, cli/internal/standin, for tests.
package apptest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// App is a running stand-in with a home folder of its own.
type App struct {
	// Binary is the obsidian command that reaches this app and no other.
	Binary string
	// Home holds the command and the app's registry of vaults.
	Home string

	t       testing.TB
	process *exec.Cmd
	stdin   io.Closer
}

// Start launches an app with this vault open, until the test ends. It is safe
// in parallel tests. The code under test finds the app by Binary and does not
// see its registry, unless the test also calls Install.
func Start(t testing.TB, vaultDir string) *App {
	t.Helper()
	a := install(t)
	a.launch(exec.Command(program(a.Home, "standin"), "standin:launch", vaultDir))
	return a
}

// StartOnNode is Start with the app on the real Node.js, which must be on PATH.
// That app has one vault, no registry and no faults.
func StartOnNode(t testing.TB, vaultDir string) *App {
	t.Helper()
	a := install(t)
	a.launch(exec.Command("node", filepath.Join(moduleRoot(), "cli", "internal", "standin", "node", "app.js"), a.Home, vaultDir))
	return a
}

func install(t testing.TB) *App {
	t.Helper()
	built, err := build()
	if err != nil {
		t.Fatal(err)
	}
	// A socket's path is limited to about 100 bytes, which t.TempDir can exceed.
	home, err := os.MkdirTemp(tempDir, "obsidian")
	if err != nil {
		t.Fatal(err)
	}
	a := &App{Binary: program(home, "obsidian"), Home: home, t: t}
	t.Cleanup(func() {
		a.Quit()
		os.RemoveAll(home)
	})
	for name, link := range map[string]string{"thin": a.Binary, "standin": program(home, "standin")} {
		if os.Link(program(built, name), link) != nil {
			a.check(os.Symlink(program(built, name), link))
		}
	}
	a.check(os.WriteFile(filepath.Join(home, "standin-home"), nil, 0o600))
	return a
}

// Env returns the variables under which this app is the installed Obsidian: on
// PATH, with its registry in the home folder.
func (a *App) Env() []string {
	env := []string{"HOME=" + a.Home, "XDG_CONFIG_HOME=", "XDG_RUNTIME_DIR=" + a.Home, "PATH=" + a.Home + string(os.PathListSeparator) + os.Getenv("PATH")}
	if runtime.GOOS == "windows" {
		env = append(env, "USERPROFILE="+a.Home, "APPDATA="+filepath.Join(a.Home, "AppData", "Roaming"))
	}
	return env
}

// Install sets Env for the rest of the test, which cannot be a parallel one.
func (a *App) Install() {
	for _, entry := range a.Env() {
		name, value, _ := strings.Cut(entry, "=")
		a.t.Setenv(name, value)
	}
}

// Launch starts the app again, with the vaults that were open and no faults.
func (a *App) Launch() {
	a.t.Helper()
	a.Quit()
	a.launch(exec.Command(program(a.Home, "standin"), "standin:launch"))
}

func (a *App) launch(cmd *exec.Cmd) {
	a.t.Helper()
	cmd.Env = append(os.Environ(), "STANDIN_ENDS_WITH_STDIN=1")
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	stdin, err := cmd.StdinPipe()
	a.check(err)
	stdout, err := cmd.StdoutPipe()
	a.check(err)
	a.check(cmd.Start())
	a.process, a.stdin = cmd, stdin
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		a.Quit()
		a.t.Fatalf("the stand-in did not start: %s", &complaint)
	}
}

// Quit ends the app, if it is running.
func (a *App) Quit() {
	if a.process != nil {
		a.stdin.Close()
		_ = a.process.Wait() // a fault may have ended it already
		a.process = nil
	}
}

// Open opens another vault, or a closed one, and brings it to the front.
func (a *App) Open(vaultDir string) { a.t.Helper(); a.control("standin:open", "path="+vaultDir) }

// Close closes a vault's window. The vault stays, or is put, in the registry.
func (a *App) Close(vaultDir string) { a.t.Helper(); a.control("standin:close", "path="+vaultDir) }

// Snapshot makes a file's present text its File Recovery version 1.
func (a *App) Snapshot(path string) { a.t.Helper(); a.control("standin:snapshot", "path="+path) }

// Run gives the CLI these arguments, as a person would, and returns its output.
func (a *App) Run(args ...string) string {
	a.t.Helper()
	output, err := exec.Command(a.Binary, args...).CombinedOutput()
	if err != nil {
		a.t.Fatalf("obsidian %s: %v: %s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

func (a *App) control(args ...string) {
	a.t.Helper()
	if output := a.Run(args...); output != "ok\n" {
		a.t.Fatalf("obsidian %s: %s", strings.Join(args, " "), output)
	}
}

// Calls returns the arguments of every call so far, the app running or not.
func (a *App) Calls() [][]string {
	a.t.Helper()
	log, err := os.ReadFile(filepath.Join(a.Home, "obsidian-calls.jsonl"))
	if !os.IsNotExist(err) {
		a.check(err)
	}
	var calls [][]string
	for line := range bytes.Lines(log) {
		var call []string
		if bytes.HasSuffix(line, []byte("\n")) { // else it is still being written
			a.check(json.Unmarshal(line, &call))
			calls = append(calls, call)
		}
	}
	return calls
}

func (a *App) check(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}
