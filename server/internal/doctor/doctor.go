// Package doctor checks that this machine can serve a vault, and says how to
// mend what it cannot.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/disk"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// The statuses of a Check. A warning leaves the server usable.
const (
	OK   = "ok"
	Warn = "warn"
	Fail = "fail"
)

// Check is one finding.
type Check struct{ Name, Status, Detail, Remedy string }

// Setup is what the server has been told to use.
type Setup struct {
	Backend     string
	Vault       string
	Client      *cli.Client // unused under the files backend
	StateDir    string
	ImportRoots []string
	Autocommit  bool
}

type examination struct {
	Setup
	checks []Check
}

func (e *examination) ok(name, format string, args ...any) {
	e.checks = append(e.checks, Check{Name: name, Status: OK, Detail: fmt.Sprintf(format, args...)})
}

func (e *examination) fault(name, status, detail, remedy string) {
	e.checks = append(e.checks, Check{name, status, detail, remedy})
}

// Run makes every check. Only with live does it write to the vault.
func Run(ctx context.Context, setup Setup, live bool) []Check {
	e := &examination{Setup: setup}
	if e.Backend == "files" {
		e.Client = nil
		e.ok("obsidian", "not used by the files backend")
	} else if !e.checkCLI(ctx) {
		e.Client = nil
	}

	var (
		viaApp  *app.Store
		viaDisk *disk.Store
	)
	target, err := app.Discover(ctx, e.Client, e.Vault)
	if err != nil {
		e.fault("vault", Fail, err.Error(), "open the vault in Obsidian, or pass --vault with the path of its folder")
	} else {
		e.ok("vault", "%s, at %s", target.Name, target.Root)
		if e.Client != nil {
			viaApp = e.checkApp(ctx, target)
		}
		if e.Backend != "cli" {
			viaDisk = e.checkFiles(ctx, target.Root, viaApp != nil)
		}
		e.checkConfigFolder(ctx, target.Root, viaApp)
		e.checkGit(ctx, target.Root)
	}
	e.checkState()
	e.checkImportRoots()

	if live && viaApp != nil {
		e.rehearse(ctx, "cli", viaApp)
	}
	if live && viaDisk != nil {
		e.rehearse(ctx, "files", viaDisk)
	}
	if live && viaApp == nil && e.Backend != "files" {
		e.fault("live cli", Warn, "not tried, since the app cannot be reached", "open the vault in Obsidian and run doctor --live again")
	}
	return e.checks
}

// probeTime bounds the look at the vault's folder, which macOS may leave hanging.
const probeTime = 5 * time.Second

func (e *examination) checkFiles(ctx context.Context, root string, appWorks bool) *disk.Store {
	limited, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	var (
		files   *disk.Store
		entries []store.Entry
	)
	resolved, err := filepath.EvalSymlinks(root)
	if err == nil {
		files = disk.New(resolved)
		err = files.Probe(limited)
	}
	if err == nil {
		entries, err = files.List(ctx)
	}
	if err != nil {
		status, remedy := Fail, "give this user access to the folder"
		if runtime.GOOS == "darwin" {
			remedy = privacyRemedy(program())
		}
		if appWorks {
			status, remedy = Warn, "it works only while Obsidian is open; to change that, "+remedy
		}
		e.fault("files", status, "cannot read the vault's folder: "+err.Error(), remedy)
		return nil
	}

	if check, guarded := Privacy(root, program()); guarded {
		e.checks = append(e.checks, check)
	}
	count := tally(entries)
	if err := writable(resolved); err != nil {
		e.fault("files", Warn, fmt.Sprintf("%d files, which this user can read but not change: %v", count[store.File], err),
			"give this user write access to the folder, or use the read-only preset")
	} else {
		e.ok("files", "%d files, readable and writable", count[store.File])
	}
	if n := count[store.Foreign]; n > 0 {
		e.fault("files", Warn, fmt.Sprintf("folders that cannot be read, and are left out: %d", n), "give this user access to them")
	}
	omitted := files.Omissions()
	if n := count[store.Evicted] + omitted.Dataless; n > 0 {
		e.fault("files", Warn, fmt.Sprintf("files that are only in iCloud or OneDrive, and are not searched: %d", n),
			"for the vault's folder, choose Keep Downloaded in Finder, or Always keep on this device in Explorer")
	}
	if omitted.Special > 0 {
		e.fault("files", Warn, fmt.Sprintf("symlinks, junctions and special files, which are not listed or searched: %d", omitted.Special),
			"if they hold notes, move those into the vault")
	}
	return files
}

func tally(entries []store.Entry) map[store.Kind]int {
	count := map[store.Kind]int{}
	for _, entry := range entries {
		count[entry.Kind]++
	}
	return count
}

func (e *examination) checkState() {
	err := os.MkdirAll(e.StateDir, 0o700)
	var file *os.File
	if err == nil {
		file, err = os.CreateTemp(e.StateDir, "doctor")
	}
	if err == nil {
		_, err = file.WriteString("a full disk fails here")
		err = errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	if err != nil {
		e.fault("state folder", Fail, "no change can be journalled: "+err.Error(), "make the folder writable, or choose another with OBSIDIAN_MCP_STATE_DIR")
		return
	}
	e.ok("state folder", "%s", e.StateDir)
}

func (e *examination) checkImportRoots() {
	for _, root := range e.ImportRoots {
		folder, err := os.Open(root)
		var info fs.FileInfo
		if err == nil {
			info, err = folder.Stat()
			folder.Close()
		}
		switch {
		case errors.Is(err, fs.ErrNotExist), err == nil && !info.IsDir():
			e.fault("import root", Warn, root+" is missing or is not a folder", "make it, or take it out of imports.allowedRoots")
		case err != nil:
			e.fault("import root", Warn, err.Error(), "give this user access to it, or take it out of imports.allowedRoots")
		default:
			e.ok("import root", "%s", root)
		}
	}
}

func (e *examination) checkGit(ctx context.Context, root string) {
	if !e.Autocommit {
		return
	}
	limited, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	if err := exec.CommandContext(limited, "git", "-C", root, "rev-parse", "--show-toplevel").Run(); err != nil {
		e.fault("git", Warn, "git.autocommit is on, but git finds no repository there: "+err.Error(), "install git and run git init in the vault, or turn git.autocommit off")
		return
	}
	e.ok("git", "the vault is in a repository")
}
