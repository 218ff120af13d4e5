// Package vaulttest lets a test work in a scratch vault through a real server,
// as an MCP client would, on either store.
package vaulttest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app/apptest"
)

// Files maps paths to contents. A path that ends in "/" is a folder.
type Files map[string]string

// Args are a call's arguments.
type Args map[string]any

// Option changes the settings, which start as the defaults with the extended preset.
type Option func(*server.Config)

// T is what the helpers need of a test. A *rapid.T is one too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Backends are the two stores.
var Backends = []string{"files", "cli"}

// Vault is a scratch vault and its server.
type Vault struct {
	T        T
	Dir      string
	StateDir string
	Config   server.Config
	Server   *server.Server
	App      *apptest.App // nil on the files backend
	Caller   policy.Caller
	// PDFWorker, such as pdftest.Command, takes effect at a Restart. Without one no PDF is read.
	PDFWorker []string
}

// Main runs a package's tests with a scratch home folder, where the locks live.
func Main(m *testing.M) {
	home, err := os.MkdirTemp("", "vaulttest-home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		if err := os.Setenv(name, home); err != nil {
			panic(err)
		}
	}
	if err := os.Unsetenv("XDG_CACHE_HOME"); err != nil { // so that each server's cache lies in its own home
		panic(err)
	}
	m.Run()
}

// Each runs test once on each store, in parallel.
func Each(t *testing.T, files Files, test func(t *testing.T, v *Vault), options ...Option) {
	t.Helper()
	for _, backend := range Backends {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			test(t, New(t, backend, files, options...))
		})
	}
}

// New makes a vault of files and starts a server on it.
func New(t testing.TB, backend string, files Files, options ...Option) *Vault {
	t.Helper()
	scratch := t.TempDir()
	v := &Vault{T: t, Dir: filepath.Join(scratch, "Vault"), StateDir: filepath.Join(scratch, "state"), Config: server.DefaultConfig()}
	v.Caller = policy.Caller{Name: "local", Transport: policy.TransportStdio}
	v.Write("./", "")
	for path, content := range files {
		v.Write(path, content)
	}
	v.Config.Vault, v.Config.Backend, v.Config.Preset = v.Dir, backend, "extended"
	if backend != "files" {
		v.App = apptest.Start(t, v.Dir)
		v.Config.Obsidian.Binary = v.App.Binary
	}
	for _, option := range options {
		option(&v.Config)
	}
	v.Restart()
	t.Cleanup(func() { v.Server.Close() })
	return v
}

// Restart replaces the server, and so its index, with a fresh one.
func (v *Vault) Restart() {
	v.T.Helper()
	if v.Server != nil {
		v.Server.Close()
	}
	var err error
	if v.Server, err = NewServer(v.Config, v.StateDir, v.PDFWorker...); err != nil {
		v.T.Fatalf("starting the server: %v", err)
	}
}

var homeMu sync.Mutex

// NewServer makes a server whose locks lie beside stateDir. A user has one app,
// and so one lock on the CLI, for which tests with an app each need not queue.
func NewServer(config server.Config, stateDir string, pdfWorker ...string) (*server.Server, error) {
	homeMu.Lock()
	defer homeMu.Unlock()
	variable := "HOME"
	if runtime.GOOS == "windows" {
		variable = "USERPROFILE"
	}
	home := os.Getenv(variable)
	if err := os.Setenv(variable, filepath.Join(filepath.Dir(stateDir), "home")); err != nil {
		return nil, err
	}
	started, err := server.New(config, server.Options{Version: "test", StateDir: stateDir, PDFWorker: pdfWorker})
	return started, errors.Join(err, os.Setenv(variable, home))
}

// As returns the same vault for a remote caller with this profile.
func (v *Vault) As(name, profile string) *Vault {
	remote := *v
	remote.Caller = policy.Caller{Name: name, Transport: policy.TransportHTTP, Profile: profile}
	return &remote
}

// Write saves a file as an editor would, behind the server's back.
func (v *Vault) Write(path, content string) {
	v.T.Helper()
	folder, name := filepath.Split(v.Dir + "/" + path)
	err := os.MkdirAll(folder, 0o777)
	if err == nil && name != "" {
		err = os.WriteFile(folder+name, []byte(content), 0o666)
	}
	if err != nil {
		v.T.Fatalf("%v", err)
	}
}

// Read returns a file's bytes from the disk.
func (v *Vault) Read(path string) string {
	v.T.Helper()
	data, err := os.ReadFile(filepath.Join(v.Dir, path))
	if err != nil {
		v.T.Fatalf("%v", err)
	}
	return string(data)
}

// Want fails the test unless a file holds exactly content.
func (v *Vault) Want(path, content string) {
	v.T.Helper()
	if got := v.Read(path); got != content {
		v.T.Fatalf("%s holds\n%.2000q, want\n%.2000q", path, got, content)
	}
}

// Snapshot returns every file, and every empty folder.
func (v *Vault) Snapshot() Files {
	v.T.Helper()
	files, err := ReadFolder(v.Dir)
	if err != nil {
		v.T.Fatalf("%v", err)
	}
	return files
}

// WantFiles fails the test unless Snapshot gives exactly want.
func (v *Vault) WantFiles(want Files) {
	v.T.Helper()
	got := v.Snapshot()
	if maps.Equal(got, want) {
		return
	}
	var report strings.Builder
	for path, content := range got {
		if wanted, ok := want[path]; !ok || wanted != content {
			fmt.Fprintf(&report, "\n%s holds %.500q, want %.500q (expected: %t)", path, content, wanted, ok)
		}
	}
	for path := range want {
		if _, ok := got[path]; !ok {
			fmt.Fprintf(&report, "\n%s is missing", path)
		}
	}
	v.T.Fatalf("the vault differs:%s", report.String())
}

// ReadFolder is Snapshot for any folder. A symlink reads as "-> target".
func ReadFolder(dir string) (Files, error) {
	files := Files{}
	return files, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch absolute := filepath.Join(dir, path); {
		case err != nil:
		case entry.IsDir():
			if children, _ := os.ReadDir(absolute); len(children) == 0 && path != "." {
				files[path+"/"] = ""
			}
		case entry.Type()&fs.ModeSymlink != 0:
			files[path], err = os.Readlink(absolute)
			files[path] = "-> " + files[path]
		case entry.Type().IsRegular():
			var data []byte
			data, err = os.ReadFile(absolute)
			files[path] = string(data)
		}
		return err
	})
}

// Corpus returns the files of a folder of outside data, or skips the test.
func Corpus(t testing.TB, name string) Files {
	t.Helper()
	if os.Getenv("VAULT_CORPUS") == "" {
		t.Skip("set VAULT_CORPUS to the folder of outside test data")
	}
	files, err := ReadFolder(filepath.Join(os.Getenv("VAULT_CORPUS"), name))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

var requestID atomic.Int64

// Request sends one JSON-RPC request, and returns its result or its error's message.
func (v *Vault) Request(method string, params any) (result json.RawMessage, failure string) {
	v.T.Helper()
	message, err := json.Marshal(Args{"jsonrpc": "2.0", "id": requestID.Add(1), "method": method, "params": params})
	if err != nil {
		v.T.Fatalf("%v", err)
	}
	answer, err := json.Marshal(v.Server.MCP().HandleMessage(policy.WithCaller(context.Background(), v.Caller), message))
	var response struct {
		Result json.RawMessage
		Error  struct{ Message string }
	}
	if err = cmp.Or(err, json.Unmarshal(answer, &response)); err != nil {
		v.T.Fatalf("%v", err)
	}
	return response.Result, response.Error.Message
}

// Try calls a tool, and returns its result or its error's text. args may be Args or raw JSON.
func (v *Vault) Try(tool string, args any) (result Result, failure string) {
	v.T.Helper()
	if raw, ok := args.(string); ok {
		args = json.RawMessage(raw)
	}
	raw, failure := v.Request("tools/call", Args{"name": tool, "arguments": args})
	if failure != "" {
		return Result{}, failure
	}
	var reply struct {
		Content           []struct{ Text string }
		StructuredContent any
		IsError           bool
	}
	if err := json.Unmarshal(raw, &reply); err != nil {
		v.T.Fatalf("%v", err)
	}
	text := reply.Content[0].Text
	if reply.IsError {
		return Result{}, text
	}
	if len(text) > v.Config.Limits.ResultBytes {
		v.T.Fatalf("%s gave %d bytes, over the limit of %d", tool, len(text), v.Config.Limits.ResultBytes)
	}
	if err := checkSchema(tool, reply.StructuredContent); err != nil {
		v.T.Fatalf("%s does not match its output schema: %v", tool, err)
	}
	return Result{t: v.T, JSON: []byte(text)}, ""
}

// Call calls a tool that must succeed.
func (v *Vault) Call(tool string, args any) Result {
	v.T.Helper()
	result, failure := v.Try(tool, args)
	if failure != "" {
		v.T.Fatalf("%s %.300s: %s", tool, fmt.Sprint(args), failure)
	}
	return result
}

// Fail calls a tool that must fail with this code, mention each of words, and
// leave the vault byte-identical. It returns the error's text.
func (v *Vault) Fail(tool string, args any, code string, words ...string) string {
	v.T.Helper()
	before := v.Snapshot()
	result, failure := v.Try(tool, args)
	if !strings.HasPrefix(failure, code+": ") {
		v.T.Fatalf("%s %.300s: got %q %.500s, want %s", tool, fmt.Sprint(args), failure, result.JSON, code)
	}
	for _, word := range words {
		if !strings.Contains(failure, word) {
			v.T.Fatalf("%s %.300s: %q does not mention %q", tool, fmt.Sprint(args), failure, word)
		}
	}
	v.WantFiles(before)
	return failure
}
