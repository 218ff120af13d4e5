package doctor_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/doctor"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app/apptest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
)

type clinic struct {
	*testing.T
	doctor.Setup
	obsidian *apptest.App
}

func newClinic(t *testing.T) *clinic {
	c := &clinic{T: t, Setup: doctor.Setup{Backend: "auto", Vault: t.TempDir(), StateDir: t.TempDir()}}
	c.put("Plan.md", "[[Tea]] #plan\n\n- [ ] brew\n")
	c.obsidian = apptest.Start(t, c.Vault)
	c.obsidian.Install()
	c.Client = cli.New(cli.Options{Binary: c.obsidian.Binary})
	return c
}

func (c *clinic) put(name, text string) string {
	path, old := filepath.Join(c.Vault, name), time.Now().Add(-time.Hour)
	if err := errors.Join(os.WriteFile(path, []byte(text), 0o755), os.Chtimes(path, old, old)); err != nil {
		c.Fatal(err)
	}
	return path
}

func (c *clinic) paths() (paths []string) {
	if err := filepath.WalkDir(c.Vault, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}); err != nil {
		c.Fatal(err)
	}
	return paths
}

// reports checks that the doctor says these things, each as "status name: words",
// and finds no other fault.
func (c *clinic) reports(live bool, wanted ...string) {
	c.Helper()
	checks := doctor.Run(c.Context(), c.Setup, live)
	fits := func(check doctor.Check, want string) bool {
		head, words, _ := strings.Cut(want, ": ")
		return head == check.Status+" "+check.Name && strings.Contains(check.Detail+" "+check.Remedy, words)
	}
	for _, want := range wanted {
		if !slices.ContainsFunc(checks, func(check doctor.Check) bool { return fits(check, want) }) {
			c.Errorf("no %q among %q", want, checks)
		}
	}
	for _, check := range checks {
		if check.Status != doctor.OK && (check.Remedy == "" || !slices.ContainsFunc(wanted, func(want string) bool { return fits(check, want) })) {
			c.Errorf("unexpected, or without a remedy: %q", check)
		}
	}
}

func TestAHealthyMachine(t *testing.T) {
	c := newClinic(t)
	before := c.paths()
	c.reports(false, "ok app: installer", "ok vault in app: 1 files", "ok files: writable", "ok state folder")
	if writes := c.obsidian.Writes(); len(writes) > 0 {
		t.Errorf("wrote without --live: %.80q", writes)
	}
	c.reports(true, "ok live cli: trash", "ok live files: trash", "ok live metadata: 3 notes", "ok live editor", "ok live commands")
	if after := c.paths(); !slices.Equal(after, before) {
		t.Errorf("left behind: %q", after)
	}
}

func TestLiveReportsAndCleansUp(t *testing.T) {
	c := newClinic(t)
	c.Backend = "cli"
	c.put("Odd.md", "Text\n\n    #indented code, which the stand-in takes for a tag\n")
	before := c.paths()
	c.obsidian.Inject(apptest.Fault{Kind: apptest.ReadOnly, Writes: true, Skip: 3})
	c.reports(true, "fail live cli: edit: replace")
	c.reports(true, "ok live cli", `warn live metadata: tags of "Odd.md"`)
	if after := c.paths(); !slices.Equal(after, before) {
		t.Errorf("left behind: %q", after)
	}
	c.obsidian.Inject(apptest.Fault{Kind: apptest.QuitAfter, Writes: true})
	c.reports(true, "fail live cli: create", `fail live cli: delete the folder "obsidian-cli-mcp doctor`)
}

func TestLiveBesideAPlugin(t *testing.T) {
	c := newClinic(t)
	c.Backend = "cli"
	before := c.paths()
	c.obsidian.StartPlugin()
	c.obsidian.Select("Plan.md", "brew")
	c.reports(true, "ok live cli: delete and create", "ok live plugins", "ok live editor")
	if after := c.paths(); !slices.Equal(after, before) || !strings.Contains(c.obsidian.Screen(), `"path":"Plan.md","tabs":1`) {
		t.Errorf("left behind: %q, %s", after, c.obsidian.Screen())
	}
}

func TestLiveNamesAnAssumptionThatFails(t *testing.T) {
	c := newClinic(t)
	c.Backend = "cli"
	c.obsidian.Select("Plan.md", "brew")
	c.obsidian.Run("eval", "code=Object.getPrototypeOf(app.workspace.activeEditor).requestSave=null")
	c.reports(true, "warn live editor: typing")
}

func TestABrokenEvalAndAGuessedConfigFolder(t *testing.T) {
	c := newClinic(t)
	for _, folder := range []string{".obsidian", ".work"} {
		if err := os.Mkdir(filepath.Join(c.Vault, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	c.put(".work/workspace.json", "{}")
	c.reports(false, "ok config folder: .obsidian, as Obsidian says")
	c.obsidian.Inject(apptest.Fault{Kind: apptest.Throws, Evals: true, Times: apptest.Always})
	c.reports(false, "warn vault in app: eval", "warn config folder: .work, a guess")
}

func TestOnlyTheCLIBackendNeedsTheApp(t *testing.T) {
	for backend, status := range map[string]string{"auto": "warn", "cli": "fail"} {
		c := newClinic(t)
		c.Backend = backend
		c.obsidian.Open(t.TempDir())
		c.obsidian.Close(c.Vault)
		c.reports(false, status+" vault in app: open the vault")
		c.obsidian.Inject(apptest.Fault{Kind: apptest.Disabled})
		c.reports(false, status+" app: Settings > General > Advanced")
		c.obsidian.Quit()
		c.reports(true, status+" app: not running", "warn live cli: not tried")
		c.Client = cli.New(cli.Options{Binary: filepath.Join(c.StateDir, "missing")})
		c.reports(false, status+" obsidian: OBSIDIAN_CLI_BINARY")
		c.Backend = "files"
		c.reports(true, "ok live files")
	}
}

func TestABadCLI(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the wrappers are shell scripts")
	}
	c := newClinic(t)
	for i, bad := range []struct {
		script, want string
		timeout      time.Duration
	}{
		{`[ "$1" = version ] && echo '1.13.7 (installer 1.9.14)' || exec '` + c.obsidian.Binary + `' "$@"`, "warn app: reinstall", 0},
		{"echo 'usage: obsidian [options]'", "fail app: official CLI", 0},
		{"true", "fail app: Obsidian.com", 0},
		{"exec sleep 60", "fail app: restart", 50 * time.Millisecond},
	} {
		c.Client = cli.New(cli.Options{Binary: c.put(fmt.Sprint("wrapper", i), "#!/bin/sh\n"+bad.script), Timeout: bad.timeout})
		c.reports(false, bad.want)
	}
}

func TestBadFolders(t *testing.T) {
	c := newClinic(t)
	c.StateDir = filepath.Join(c.put(".Away.md.icloud", ""), "state")
	c.ImportRoots = []string{c.Vault, filepath.Join(c.Vault, "missing")}
	c.Autocommit = true
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(c.Vault))
	faults := []string{"fail state folder: OBSIDIAN_MCP_STATE_DIR", "ok import root", "warn import root: missing"}
	c.reports(false, append(faults, "warn files: iCloud", "warn git: git init")...)
	c.Vault = filepath.Join(c.Vault, "missing")
	c.reports(true, append(faults, "fail vault: does not exist", "warn live cli")...)
}

func TestWhatIsLeftOutIsCounted(t *testing.T) {
	c := newClinic(t)
	for _, link := range []string{"Linked.md", "Linked", ".hidden"} {
		storetest.Symlink(t, "Plan.md", filepath.Join(c.Vault, link))
	}
	c.reports(false, "warn files: not listed or searched: 2")
}
