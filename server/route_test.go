package server_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app/apptest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// A desk is a vault with Plan.md in it, the app, and a server over both.
type desk struct {
	*testing.T
	dir      string
	obsidian *apptest.App
	server   *server.Server
}

const plan = "The meeting is on Monday.\n"

func newDesk(t *testing.T) *desk {
	d := &desk{T: t, dir: filepath.Join(t.TempDir(), "Vault")}
	d.put("Plan.md", plan)
	d.obsidian = apptest.Start(t, d.dir)
	return d
}

// serve starts a server that is told where the vault and the CLI are.
func (d *desk) serve(backend string, timeout time.Duration) *desk {
	config := server.DefaultConfig()
	config.Backend, config.Vault = backend, d.dir
	config.Obsidian = server.ObsidianConfig{Binary: d.obsidian.Binary, Timeout: timeout}
	return d.start(config)
}

func (d *desk) start(config server.Config) *desk {
	var err error
	d.server, err = vaulttest.NewServer(config, d.TempDir())
	d.must(err)
	started := d.server
	d.Cleanup(func() { started.Close() })
	return d
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) put(path, text string) {
	place := filepath.Join(d.dir, path)
	d.must(errors.Join(os.MkdirAll(filepath.Dir(place), 0o755), os.WriteFile(place, []byte(text), 0o644)))
}

const absent = "(absent)"

func (d *desk) holds(path, want string) {
	d.Helper()
	got := absent
	if data, err := os.ReadFile(filepath.Join(d.dir, path)); err == nil {
		got = string(data)
	}
	if got != want {
		d.Fatalf("%s holds %.100q, want %.100q", path, got, want)
	}
}

type routeArgs map[string]any

type routeResult struct {
	Backend, Content, NextCursor string
	Commands                     [][]string
	Results                      []struct{ Path string }
}

func (d *desk) try(tool string, args routeArgs) (result routeResult, err error) {
	encoded, err := json.Marshal(args)
	d.must(err)
	answer, err := d.server.Call(policy.WithCaller(d.Context(), policy.Caller{Name: "local", Transport: "stdio"}), tool, encoded)
	if err == nil {
		err = json.Unmarshal(answer, &result)
	}
	return result, err
}

func (d *desk) call(tool string, args routeArgs) routeResult {
	d.Helper()
	result, err := d.try(tool, args)
	d.must(err)
	return result
}

func (d *desk) fails(code, tool string, args routeArgs) {
	d.Helper()
	if result, err := d.try(tool, args); err == nil || !strings.HasPrefix(err.Error(), code+": ") {
		d.Fatalf("%s: got %.200v, %v; want %s", tool, result, err, code)
	}
}

func line(text string) routeArgs { return routeArgs{"path": "Plan.md", "content": text + "\n"} }

func (d *desk) appendsVia(backend, text string) {
	d.Helper()
	if result := d.call("note_append", line(text)); result.Backend != backend || (len(result.Commands) > 0) != (backend == "cli") {
		d.Fatalf("went via %s with %d commands, want %s", result.Backend, len(result.Commands), backend)
	}
}

// awaitApp asks until the server has found that the app answers again.
func (d *desk) awaitApp() {
	poll := time.Tick(50 * time.Millisecond)
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); <-poll {
		if result, err := d.try("note_append", routeArgs{"path": "Plan", "content": "x", "dryRun": true}); err == nil && result.Backend == "cli" {
			return
		}
	}
	d.Fatal("the app was not tried again")
}

func TestTheMainJobNeedsNoSettings(t *testing.T) {
	d := newDesk(t)
	d.obsidian.Install()
	d.start(server.DefaultConfig())
	hits := d.call("vault_search", routeArgs{"query": "meeting", "limit": 10}).Results
	if len(hits) != 1 || d.call("note_read", routeArgs{"path": hits[0].Path}).Content != plan {
		t.Fatalf("found %v", hits)
	}

	args := routeArgs{"name": "MCP smoke note", "content": "Created after reviewing the plan.", "dryRun": true}
	shown := d.call("note_create", args).Commands
	if len(shown) != 1 || !strings.HasPrefix(shown[0][0], "vault=") ||
		!slices.Equal(shown[0][1:], []string{"create", "path=MCP smoke note.md", "content=Created after reviewing the plan."}) {
		t.Fatalf("the dry run shows %q", shown)
	}
	d.holds("MCP smoke note.md", absent)

	args["dryRun"] = false
	reported := d.call("note_create", args).Commands
	if issued := d.obsidian.Writes(); !slices.EqualFunc(issued, shown, slices.Equal) || !slices.EqualFunc(reported, shown, slices.Equal) {
		t.Errorf("issued %q, reported %q", issued, reported)
	}
	d.holds("MCP smoke note.md", "Created after reviewing the plan.")
}

func TestADryRunShowsTheScriptThatRuns(t *testing.T) {
	t.Parallel()
	d := newDesk(t).serve("cli", time.Minute)
	args := line(`\nabla`)
	args["dryRun"] = true
	shown := d.call("note_append", args).Commands
	d.call("note_append", line(`\nabla`))
	issued := regexp.MustCompile(`\(\d+,\d+\)"`).ReplaceAllString(fmt.Sprintf("%q", d.obsidian.Writes()), `(<id>,<deadline>)"`)
	if issued != fmt.Sprintf("%q", shown) {
		t.Errorf("shown %q\nissued %s", shown, issued)
	}
}

func TestTextRoundTripsOnBothRoutes(t *testing.T) {
	t.Parallel()
	for _, backend := range []string{"cli", "files"} {
		d := newDesk(t).serve(backend, time.Minute)
		texts := storetest.AwkwardTexts()
		texts["1 MB"] = storetest.Prose(1_000_000)
		for _, name := range []string{"backslashes", "emoji", "CRLF", "error", "answers", "code", "1 MB"} {
			d.call("note_create", routeArgs{"name": name, "content": texts[name]})
			d.holds(name+".md", texts[name])
			page := d.call("note_read", routeArgs{"path": name})
			pages := []string{page.Content}
			for page.NextCursor != "" {
				page = d.call("note_read", routeArgs{"path": name, "cursor": page.NextCursor})
				pages = append(pages, page.Content)
			}
			if read := strings.Join(pages, ""); read != texts[name] {
				t.Errorf("%s, %s: read %.100q", backend, name, read)
			}
		}
	}
}

func TestAutoFollowsTheApp(t *testing.T) {
	t.Parallel()
	d := newDesk(t).serve("auto", time.Minute)
	d.obsidian.Quit()
	d.appendsVia("files", "1")
	d.obsidian.Launch()
	d.appendsVia("cli", "2")
	d.obsidian.Quit()
	d.appendsVia("files", "3")
	d.obsidian.Launch()
	// The CLI is switched off between the probe and the write.
	d.obsidian.Inject(apptest.Fault{Kind: apptest.Disabled, Writes: true})
	d.appendsVia("files", "4")
	d.holds("Plan.md", plan+"1\n2\n3\n4\n")
}

func TestTheCLIBackendWaitsForTheApp(t *testing.T) {
	t.Parallel()
	d := newDesk(t).serve("cli", time.Minute)
	d.obsidian.Quit()
	d.fails("app_unavailable", "note_append", line("1"))
	d.fails("app_unavailable", "note_read", routeArgs{"path": "Plan.md"})
	d.fails("app_unavailable", "vault_search", routeArgs{"query": "meeting"})
	d.obsidian.Launch()
	d.appendsVia("cli", "2")
	if hits := d.call("vault_search", routeArgs{"query": "meeting"}).Results; len(hits) != 1 {
		t.Errorf("found %v", hits)
	}
	d.holds("Plan.md", plan+"2\n")
}

func TestAutoLeavesOtherVaultsAlone(t *testing.T) {
	twin := newDesk(t)
	twin.obsidian.Install()
	d := &desk{T: t, dir: filepath.Join(t.TempDir(), "Vault"), obsidian: twin.obsidian}
	d.put("Plan.md", plan)
	d.serve("auto", time.Minute).appendsVia("files", "unknown to the app")
	d.obsidian.Open(d.dir)
	d.obsidian.Open(twin.dir)
	d.appendsVia("cli", "open behind its twin")
	d.obsidian.Close(d.dir)
	calls := len(d.obsidian.Calls())
	d.appendsVia("files", "closed")
	if made := d.obsidian.Calls()[calls:]; len(made) > 0 {
		t.Errorf("a closed vault was addressed: %.80q", made)
	}
	twin.holds("Plan.md", plan)
}

func TestFaultsThroughTheTools(t *testing.T) {
	t.Parallel()
	// The cases mostly wait, so more run at once than t.Parallel allows.
	var cases apptest.Group
	defer cases.Wait()
	for _, backend := range []string{"auto", "cli"} {
		for _, c := range []struct {
			fault apptest.Fault
			code  string
		}{
			{apptest.Fault{Kind: apptest.Cold, Times: 2}, ""},
			{apptest.Fault{Kind: apptest.Banner, Times: apptest.Always}, ""},
			{apptest.Fault{Kind: apptest.Empty}, ""},
			{apptest.Fault{Kind: apptest.Empty, Writes: true}, ""},
			{apptest.Fault{Kind: apptest.Lost, Writes: true}, ""},
			{apptest.Fault{Kind: apptest.Late, Writes: true}, "app_unavailable"},
			{apptest.Fault{Kind: apptest.Hang, Times: apptest.Always}, "app_unavailable"},
			{apptest.Fault{Kind: apptest.QuitBefore, Writes: true}, "outcome_unknown"},
			{apptest.Fault{Kind: apptest.QuitAfter, Writes: true}, "outcome_unknown"},
		} {
			cases.Run(t, fmt.Sprint(backend, " ", c.fault), func(t *testing.T) {
				d, want := newDesk(t).serve(backend, apptest.Brief), plan
				d.obsidian.Inject(c.fault)
				switch {
				case c.code == "":
					d.appendsVia("cli", "first")
					want += "first\n"
				case backend == "auto" && c.fault.Kind == apptest.Hang:
					d.appendsVia("files", "first")
					want += "first\n"
				default:
					d.fails(c.code, "note_append", line("first"))
				}
				if writes := len(d.obsidian.Writes()); writes > 1 {
					t.Errorf("the write was issued %d times", writes)
				}
				if c.code == "outcome_unknown" {
					d.obsidian.Launch() // and recovery rolls the change back
				}
				d.obsidian.Heal()
				d.awaitApp()
				d.appendsVia("cli", "second")
				d.holds("Plan.md", want+"second\n")
			})
		}
	}
}

func TestALostRaceToCreateSaysExists(t *testing.T) {
	t.Parallel()
	d := newDesk(t).serve("auto", time.Minute)
	d.obsidian.Inject(apptest.Fault{Kind: apptest.Race, Writes: true})
	d.fails("exists", "note_create", routeArgs{"name": "New", "content": "mine"})
	d.holds("New.md", "the rival's text")
	d.holds("New 1.md", absent)
}

func TestALargeImportAvoidsTheApp(t *testing.T) {
	t.Parallel()
	d := newDesk(t).serve("cli", time.Minute)
	args := routeArgs{"name": "scan.png", "data": base64.StdEncoding.EncodeToString(make([]byte, 1<<20+1))}
	d.fails("too_large", "attachment_import", args)
	if result := d.serve("auto", time.Minute).call("attachment_import", args); result.Backend != "files" || len(d.obsidian.Writes()) > 0 {
		t.Errorf("went via %s", result.Backend)
	}
}

func TestCallBudgets(t *testing.T) {
	d := newDesk(t)
	d.obsidian.Install()
	const notes = 600
	for i := range notes {
		d.put(fmt.Sprintf("Folder %d/Note %d.md", i%20, i), storetest.Prose(5000))
	}
	within := func(budget int, tool string, args routeArgs) {
		t.Helper()
		before := len(d.obsidian.Calls())
		d.call(tool, args)
		calls := len(d.obsidian.Calls()) - before
		if t.Logf("%s: %d calls", tool, calls); calls > budget {
			t.Errorf("%s may take only %d", tool, budget)
		}
	}
	config := server.DefaultConfig()
	config.Backend = "cli"
	// Each new server has yet to find its vault.
	d.start(config)
	within(2, "note_read", routeArgs{"path": "Plan"})
	d.start(config)
	within(4, "note_append", line("A small edit."))
	d.start(config)
	within(5, "note_create", routeArgs{"name": "New", "content": "A short note."}) // the documented create cannot read back
	synctest.Test(t, func(inBubble *testing.T) {
		d.T = inBubble
		defer func() { d.T = t }()
		d.start(config)
		within(notes*100/6000, "vault_search", routeArgs{"query": "tea"})
		time.Sleep(1100 * time.Millisecond) // until the next query sweeps
		within(1, "vault_search", routeArgs{"query": "meeting"})
	})
	d.start(server.DefaultConfig())
	within(4, "note_append", line("Under auto."))
}
