package server_test

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/tools"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func reviewedPhone(c *server.Config) { c.Profiles = map[string]server.Profile{"phone": {Review: true}} }

// hold makes a call that must be held and leave the vault alone, and returns its id.
func hold(v *vaulttest.Vault, tool string, args any) string {
	v.T.Helper()
	before := v.Snapshot()
	result := v.Call(tool, args).Want("pending", "true").Want("changeId")
	if !strings.Contains(result.Get("warnings.0"), "Nothing has been changed yet") {
		v.T.Fatalf("the caller is not told: %s", result.JSON)
	}
	v.WantFiles(before)
	return result.Get("reviewId")
}

// approve fails unless the held change ends in this state. One that is not made must change nothing.
func approve(v *vaulttest.Vault, id, state string) server.Review {
	v.T.Helper()
	before := v.Snapshot()
	outcome, decided, err := v.Server.Approve(context.Background(), id)
	if err != nil || !decided || outcome.State != state || (outcome.Reason != "") != (state == "stale") {
		v.T.Fatalf("want %s, got %+v, %v, %v", state, outcome, decided, err)
	}
	if state != "approved" {
		v.WantFiles(before)
	}
	return outcome
}

func queueText(v *vaulttest.Vault) string {
	files, _ := vaulttest.ReadFolder(filepath.Join(v.StateDir, "review"))
	var all strings.Builder
	for _, text := range files {
		all.WriteString(text)
	}
	return all.String()
}

// walkCases names every tool, so a new one is covered as soon as it exists.
func TestEveryToolThatWritesIsHeldAndThenDoesWhatItWouldHave(t *testing.T) {
	t.Parallel()
	files := maps.Clone(shownFiles)
	maps.Copy(files, vaulttest.Files{"Private/Diary.md": "day {{date}}\n", ".trash/Diary.md": "old\n"})
	start := func(review bool) *vaulttest.Vault {
		return vaulttest.New(t, "files", files, func(c *server.Config) {
			c.Review, c.Eval.Enabled, c.Imports.AllowedRoots = review, true, []string{filepath.Dir(c.Vault)}
		})
	}
	direct, reviewed := start(false), start(true)
	untouched := reviewed.Snapshot()
	for _, tool := range tools.All() {
		if tool.Hints.ReadOnly || tool.Name == "change_undo" { // which has a test of its own
			continue
		}
		covered := false
		for _, arguments := range walkCases[tool.Name] {
			for name, values := range placeholders {
				arguments = strings.ReplaceAll(arguments, name, values[0])
			}
			in := func(v *vaulttest.Vault) string {
				return strings.ReplaceAll(arguments, "$VAULT", filepath.ToSlash(v.Dir))
			}
			if tool.NeedsApp {
				reviewed.Fail(tool.Name, in(reviewed), "denied", "review")
				covered = true
				continue
			}
			made, _ := direct.Try(tool.Name, in(direct))
			if made.Get("changeId") == "" {
				if got, _ := reviewed.Try(tool.Name, in(reviewed)); got.Get("pending") != "" {
					t.Errorf("%s %s is held, although it changes nothing", tool.Name, arguments)
				}
				reviewed.WantFiles(untouched)
				continue
			}
			outcome := approve(reviewed, hold(reviewed, tool.Name, in(reviewed)), "approved")
			reviewed.WantFiles(direct.Snapshot())
			for v, id := range map[*vaulttest.Vault]string{direct: made.Get("changeId"), reviewed: outcome.ChangeID} {
				if _, err := v.Server.Undo(t.Context(), id, false); err != nil {
					t.Fatal(err)
				}
				v.WantFiles(untouched)
			}
			covered = true
		}
		if !covered && walkCases[tool.Name] != nil { // the walk itself reports a tool with no cases
			t.Errorf("no first case of %s changes anything", tool.Name)
		}
	}
}

func TestApprovalMakesOnlyTheEditsShown(t *testing.T) {
	t.Parallel()
	const plan = "# Plan\n\n## Now\n- [ ] water\n- [ ] weed\n\n## Later\n- [ ] water\nlast"
	edit := func(old, fresh string) string { return strings.Replace(plan, old, fresh, 1) }
	for name, test := range map[string]struct {
		tool, arguments, meanwhile string
		want                       string // "" is stale
	}{
		"an append after other text": {"note_append", `"content":"x"`, plan + "\nmine\n", plan + "\nmine\nx"},
		"an append to a section":     {"note_append", `"content":"- x","heading":"Now"`, edit("weed\n", "weed\n- y\n"), edit("weed\n", "weed\n- y\n- x\n")},
		"an append that repeats":     {"note_append", `"content":"- [ ] weed","heading":"Now"`, edit("weed\n", "weed\n- y\n"), edit("weed\n", "weed\n- y\n- [ ] weed\n")},
		"an inline append":           {"note_append", `"content":"!","inline":true`, plan + "?", plan + "?!"},
		"other line endings":         {"note_replace", `"find":"weed","content":"hoe"`, strings.ReplaceAll(plan, "\n", "\r\n"), strings.ReplaceAll(edit("weed", "hoe"), "\n", "\r\n")},
		"both neighbours edited":     {"note_replace", `"find":"weed","content":"hoe"`, edit("water\n- [ ] weed\n\n## Later", "a\n- [ ] weed\nb"), edit("water\n- [ ] weed\n\n## Later", "a\n- [ ] hoe\nb")},
		"frontmatter made meanwhile": {"note_set_frontmatter", `"properties":{"b":2}`, "---\na: 1\n---\n" + plan, "---\na: 1\nb: 2\n---\n" + plan},

		"its line was edited":        {"note_replace", `"find":"weed","content":"hoe"`, edit("weed", "weed twice"), ""},
		"another line is now last":   {"note_append", `"content":"!","inline":true`, plan + "\nmine", ""},
		"its text has gone":          {"note_replace", `"find":"weed","content":"hoe"`, edit("weed", "dig"), ""},
		"one more match":             {"note_replace", `"find":"water","all":true,"content":"x"`, plan + "\nwater", ""},
		"a range that slipped":       {"note_replace_range", `"startLine":5,"endLine":5,"content":"x"`, "new\n" + plan, ""},
		"a line that slipped":        {"note_insert_at", `"line":5,"content":"x"`, "new\nnew too\n" + plan, ""},
		"a slip onto its twin":       {"note_replace_range", `"startLine":8,"endLine":8,"content":"x"`, "a\nb\nc\nd\n" + plan, ""},
		"an overwrite of more":       {"note_create", `"content":"x","overwrite":true`, plan + "\nmine", ""},
		"an overwrite of a blank":    {"note_create", `"content":"x","overwrite":true`, "\n" + plan, ""},
		"a section that has grown":   {"note_replace", `"heading":"Now","content":"x"`, edit("weed\n", "weed\nmine\n"), ""},
		"a delete of other text":     {"note_delete", `"dryRun":false`, plan + "\nmine", ""},
		"a property set meanwhile":   {"note_set_frontmatter", `"properties":{"b":2}`, "---\nb: 1\n---\n" + plan, ""},
		"nothing left to be changed": {"note_set_frontmatter", `"properties":{"b":2}`, "---\nb: 2\n---\n" + plan, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := vaulttest.New(t, "files", vaulttest.Files{"Plan.md": plan}, reviewedPhone)
			id := hold(v.As("ann", "phone"), test.tool, `{"path":"Plan",`+test.arguments+`}`)
			v.Write("Plan.md", test.meanwhile)
			if test.want == "" {
				approve(v, id, "stale")
				return
			}
			approve(v, id, "approved")
			v.Want("Plan.md", test.want)
		})
	}
}

func TestADateForTheLastTaskLandsOnNoOther(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"Plan.md": "# Plan\n- [ ] water\n"}, reviewedPhone)
	id := hold(v.As("ann", "phone"), "task_update", `{"path":"Plan","line":2,"due":"2030-01-01"}`)
	v.Write("Plan.md", "# Plan\n- [ ] pay\n")
	approve(v, id, "stale")
}

func TestNoByteKeepsANotesDiffFromTheOwner(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"Plan.md": "mine\n", "Old.md": "caf\xe9\n"}, reviewedPhone)
	ann := v.As("ann", "phone")
	for id, want := range map[string]string{
		hold(ann, "note_create", `{"path":"Plan","content":"theirs\u0000\n","overwrite":true}`): "-mine\n+theirs\x00\n",
		hold(ann, "note_delete", `{"path":"Old"}`):                                              "-caf\ufffd\n",
	} {
		if shown, err := v.Server.Review(t.Context(), id); err != nil || !strings.HasSuffix(shown.Edits[0].Diff, want) {
			t.Errorf("%+v, %v", shown, err)
		}
		approve(v, id, "approved")
	}
}

func TestHeldChangesLandAsTheirCallersOwn(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"Log.md": "start", "Map.canvas": "{}", "Index.md": "[[Log]]\n"}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		ann, bob := v.As("ann", "phone"), v.As("bob", "phone")
		revision := ann.Call("note_read", `{"path":"Log"}`).Get("revision")
		first := hold(ann, "note_append", vaulttest.Args{"path": "Log", "content": "one", "ifRevision": revision})
		second := hold(ann, "note_append", vaulttest.Args{"path": "Log", "content": "two", "ifRevision": revision})
		rename, unwanted := hold(bob, "note_rename", `{"path":"Log","name":"Diary"}`), hold(ann, "note_delete", `{"path":"Index"}`)
		ann.Fail("note_append", `{"path":"Log","content":"x","ifRevision":"0000000000000000"}`, "conflict")
		ann.Fail("file_delete", `{"path":"Map.canvas"}`, "invalid_argument", "confirm")
		ann.Fail("canvas_open", `{"path":"Map"}`, "denied", "review")
		ann.Call("note_append", `{"path":"Log","content":"x","dryRun":true}`).Want("pending")

		v.Restart()
		ann, bob = v.As("ann", "phone"), v.As("bob", "phone")
		approve(v, second, "approved")
		change := approve(v, first, "approved").ChangeID
		v.Want("Log.md", "start\ntwo\none")
		if _, decided, err := v.Server.Reject(t.Context(), unwanted); !decided || err != nil {
			t.Fatal(decided, err)
		}
		for _, id := range []string{first, unwanted} {
			if _, decided, err := v.Server.Approve(t.Context(), id); decided || err != nil {
				t.Fatal("decided twice", err)
			}
		}
		ann.Call("review_list", `{}`).Want("reviews.*.reviewId", unwanted, second, first).
			Want("reviews.*.state", "rejected", "approved", "approved").Want("reviews.2.changeId", change)
		bob.Call("review_list", `{}`).Want("reviews.*.reviewId", rename)
		ann.Call("change_list", `{}`).Want("changes.*.caller", "ann", "ann")

		approve(v, hold(ann, "change_undo", vaulttest.Args{"changeId": change}), "approved")
		approve(v, rename, "approved") // it takes the note as it is now
		v.WantFiles(vaulttest.Files{"Diary.md": "start\ntwo", "Map.canvas": "{}", "Index.md": "[[Diary]]\n"})

		rename = hold(bob, "note_rename", `{"path":"Diary","name":"Log"}`)
		v.Write("Other.md", "[[Diary]]")
		if reason := approve(v, rename, "stale").Reason; !strings.Contains(reason, "Other.md") {
			t.Error(reason)
		}

		hold(ann, "daily_open", `{"date":"2020-01-01"}`)
		v.Write("2020-01-02.md", "there")
		if got := ann.Call("daily_open", `{"date":"2020-01-02"}`).Want("opened", "false"); got.Get("commands") != "[]" {
			t.Errorf("it was shown: %s", got.JSON)
		}

		log, _ := os.ReadFile(filepath.Join(v.StateDir, "audit.jsonl"))
		for outcome, want := range map[string]int{"held": 7, "approved": 4, "rejected": 1, "stale": 1} {
			if got := strings.Count(string(log), `"outcome":"`+outcome+`"`); got != want {
				t.Errorf("%d lines say %s, want %d", got, outcome, want)
			}
		}
	}, reviewedPhone)
}

func TestApprovalGoesByThePresentPolicy(t *testing.T) {
	t.Parallel()
	for name, profile := range map[string]server.Profile{
		"path":   {Paths: policy.Paths{ReadOnly: []string{"Log.md"}}},
		"tool":   {Tools: policy.Tools{Deny: []string{"note_append"}}},
		"batch":  {Tools: policy.Tools{Deny: []string{"batch_apply"}}},
		"vaults": {Vaults: []string{}},
	} {
		t.Run(name, func(t *testing.T) {
			v := vaulttest.New(t, "files", vaulttest.Files{"Log.md": ""}, reviewedPhone)
			id := hold(v.As("ann", "phone"), "batch_apply", `{"operations":[{"tool":"note_append","arguments":{"path":"Log","content":"x"}}]}`)
			v.Config.Profiles["phone"] = profile
			v.Restart()
			approve(v, id, "stale")
		})
	}
}

func TestAnImportIsMadeOnlyWithTheBytesShown(t *testing.T) {
	t.Parallel()
	drop := t.TempDir()
	v := vaulttest.New(t, "files", nil, func(c *server.Config) {
		c.Review, c.Imports.AllowedRoots = true, []string{drop, filepath.Dir(c.Vault)}
	})
	source := filepath.Join(drop, "a.gif")
	_ = os.WriteFile(source, []byte(onePixel), 0o600)
	id := hold(v, "file_import", vaulttest.Args{"sourcePath": source, "path": "a.gif"})
	queued, _ := filepath.Glob(filepath.Join(v.StateDir, "review", "*", "*", "*"))
	v.Fail("file_import", vaulttest.Args{"sourcePath": queued[0], "path": "queue.md"}, "denied")
	_ = os.WriteFile(source, []byte(onePixel+"more"), 0o600)
	approve(v, id, "stale")
}

func TestOnlyTheOwnerDecidesAndOnlyOnce(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"Log.md": ""}, reviewedPhone)
	ann := v.As("ann", "phone")
	id := hold(ann, "note_append", `{"path":"Log","content":"once"}`)
	for _, caller := range []policy.Caller{ann.Caller, v.Caller} {
		if _, _, err := v.Server.Approve(policy.WithCaller(t.Context(), caller), id); err == nil {
			t.Fatalf("%+v approved", caller)
		}
	}

	// While the vault is away the change goes on waiting.
	v.Restart()
	_ = os.Rename(v.Dir, v.Dir+" away")
	if _, decided, err := v.Server.Approve(t.Context(), id); decided || err == nil {
		t.Fatal("approved into nowhere")
	}
	_ = os.Rename(v.Dir+" away", v.Dir)

	var terminals sync.WaitGroup
	decisions := make(chan bool, 6)
	for range cap(decisions) {
		terminal, err := vaulttest.NewServer(v.Config, v.StateDir)
		if err != nil {
			t.Fatal(err)
		}
		terminals.Go(func() {
			defer terminal.Close()
			outcome, decided, err := terminal.Approve(t.Context(), id)
			if err != nil || outcome.State != "approved" {
				t.Error(outcome, err)
			}
			if decided {
				decisions <- true
			}
		})
	}
	terminals.Wait()
	if v.Want("Log.md", "once"); len(decisions) != 1 {
		t.Errorf("%d terminals made it", len(decisions))
	}
}

func TestAFullQueueRefusesOnlyItsCaller(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"Log.md": ""}, reviewedPhone, func(c *server.Config) { c.Limits.ResultBytes = 1000 })
	const call = `{"path":"Log","content":"x"}`
	ann, id := v.As("ann", "phone"), ""
	for range 100 {
		id = ann.Call("note_append", call).Get("reviewId")
	}
	ann.Fail("note_append", call, "too_large", "queue is full", "obsidian-cli-mcp review")
	hold(v.As("bob", "phone"), "note_append", call)
	approve(v, id, "approved")
	hold(ann, "note_append", vaulttest.Args{"path": "Log", "content": strings.Repeat("long\n", 500)})
}

func TestAHardDeleteErasesTheFileFromTheQueue(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"A.md": "okapi\n", "B.md": "# quagga\n", "C.md": "tapir\n", "D.md": "dugong\n", "Kept.md": "zebra\n"}
	v := vaulttest.New(t, "files", files, reviewedPhone, func(c *server.Config) { c.Delete.Mode = "hard" })
	ann := v.As("ann", "phone")
	for _, name := range []string{"A", "C", "D"} {
		hold(ann, "note_append", vaulttest.Args{"path": name, "content": "more"})
	}
	kept := hold(ann, "note_append", `{"path":"Kept","content":"more"}`)
	deletion := hold(v.As("bob", "phone"), "note_delete", `{"path":"D"}`)
	hold(v.As("bob", "phone"), "note_create", `{"path":"Copy","template":"A"}`)
	v.Write("B.md", "# quagga\n# Gone\n")
	quoting := hold(ann, "note_append", `{"path":"B","heading":"Gone","content":"more"}`)
	v.Write("B.md", files["B.md"])
	approve(v, quoting, "stale")
	if !strings.Contains(queueText(v), "quagga") || !strings.Contains(queueText(v), "dugong") {
		t.Fatal("the queue was expected to quote the notes")
	}

	v.Call("note_rename", `{"path":"A","name":"Renamed"}`)
	v.Call("note_append", `{"path":"Renamed","content":"edited"}`)
	_ = os.Rename(filepath.Join(v.Dir, "C.md"), filepath.Join(v.Dir, "Moved by hand.md"))
	for _, name := range []string{"Renamed", "B", "Moved by hand"} {
		v.Call("note_delete", vaulttest.Args{"path": name})
	}
	if !approve(v, deletion, "approved").Permanent {
		t.Error("the owner would be told how to undo it")
	}
	for _, word := range []string{"okapi", "quagga", "tapir", "dugong"} {
		if strings.Contains(queueText(v), word) {
			t.Errorf("the queue still holds %q", word)
		}
	}
	ann.Call("review_list", `{}`).Want("reviews.*.state", "stale", "pending", "stale", "stale", "stale")
	approve(v, kept, "approved")
}
