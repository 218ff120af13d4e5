package server_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/tools"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// twins are a vault and the same vault with its hidden files deleted, as one restricted caller sees them.
type twins struct {
	*testing.T
	both      [2]*vaulttest.Vault
	start     [2]vaulttest.Files
	owners    [2]string // a change that someone else made
	brief     bool      // only the first three of each placeholder's values are tried
	succeeded map[string]bool
}

func newTwins(t *testing.T, backend string, rules policy.Paths, topLevel bool) *twins {
	w := &twins{T: t, succeeded: map[string]bool{}}
	whole := maps.Clone(shownFiles)
	maps.Copy(whole, hiddenFiles)
	for i, files := range []vaulttest.Files{whole, shownFiles} {
		v := vaulttest.New(t, backend, files, func(c *server.Config) {
			profile := server.Profile{Paths: rules, Tools: policy.Tools{Enable: []string{"file_import", "attachment_import", "app_view", "file_open"}}}
			if c.Eval.Enabled = !topLevel; topLevel {
				c.Paths, profile.Paths = rules, policy.Paths{}
				c.Paths.Blocked = append([]string{"Trash"}, rules.Blocked...)
			}
			c.Profiles = map[string]server.Profile{"guest": profile}
			c.Imports.AllowedRoots = []string{filepath.Dir(c.Vault)}
			c.Workflow.States = map[string]server.WorkflowState{"filed": {Folder: "Work/Sub"}, "buried": {Folder: "Private"}}
		})
		for link, target := range hiddenLinks {
			storetest.Symlink(t, target, filepath.Join(v.Dir, link))
		}
		w.owners[i] = v.Call("note_append", `{"path":"Work/Loner","content":"more\n"}`).Get("changeId")
		for path := range files {
			then := time.Date(2020, 1, len(path), 0, 0, 0, 0, time.UTC)
			if err := os.Chtimes(filepath.Join(v.Dir, path), then, then); err != nil {
				t.Fatal(err)
			}
		}
		v.Restart()
		w.both[i], w.start[i] = v.As("ann", "guest"), v.Snapshot()
	}
	return w
}

func (w *twins) expand(arguments string) []string {
	for name, values := range placeholders {
		if strings.Contains(arguments, name) {
			if w.brief {
				values = values[:3]
			}
			var all []string
			for _, value := range values {
				all = append(all, strings.ReplaceAll(arguments, name, value))
			}
			return all
		}
	}
	return []string{arguments}
}

// What differs between any two runs: times, ids, and the app's address in commands.
var accidental = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]+|"(changeId|undoes)":"[^"]*"|"id":"[^"]*","time"|"commands":\[\[.*?\]\],"warnings"`)

// same asks both vaults, and fails the test if the answers differ.
func (w *twins) same(what string, ask func(i int, v *vaulttest.Vault) string) {
	w.Helper()
	var answers [2]string
	for i, v := range w.both {
		answers[i] = strings.NewReplacer(filepath.ToSlash(v.Dir), "VAULT", w.owners[i], "ID").Replace(ask(i, v))
		answers[i] = accidental.ReplaceAllString(answers[i], "…")
	}
	if answers[0] != answers[1] {
		w.Errorf("%s\nwith hidden files: %s\nwithout:           %s", what, answers[0], answers[1])
	}
}

func (w *twins) call(tool, arguments string) (changes [2]string) {
	w.Helper()
	w.same(tool+" "+arguments, func(i int, v *vaulttest.Vault) string {
		result, failure := v.Try(tool, strings.NewReplacer("$VAULT", filepath.ToSlash(v.Dir), "$OWNERS", w.owners[i]).Replace(arguments))
		if strings.HasPrefix(failure, "internal") {
			w.Errorf("%s %s: %s", tool, arguments, failure)
		}
		w.succeeded[tool], changes[i] = w.succeeded[tool] || failure == "", result.Get("changeId")
		return cmp.Or(failure, string(result.JSON))
	})
	return changes
}

// change makes a change in both vaults, checks what it did, and undoes it.
func (w *twins) change(tool, arguments string) {
	w.Helper()
	changes := w.call(tool, arguments)
	if changes != [2]string{} {
		w.same("the files after "+tool+" "+arguments, func(i int, v *vaulttest.Vault) string {
			files := v.Snapshot()
			for path, content := range w.start[i] {
				_, hidden := hiddenFiles[path]
				if (hidden || strings.HasPrefix(path, "Work/Kept/")) && files[path] != content {
					w.Fatalf("%s %s changed %s", tool, arguments, path)
				}
			}
			maps.DeleteFunc(files, func(path, _ string) bool { return hiddenFiles[path] != "" || strings.HasSuffix(path, "/") })
			listing, _ := json.Marshal(files)
			return string(listing)
		})
		if strings.HasPrefix(tool, "file_") || tool == "folder_create" {
			for _, folder := range w.expand(`{"folder":"$FOLDER"}`) {
				w.call("note_list", folder)
			}
		}
		w.same("undoing "+tool+" "+arguments, func(i int, v *vaulttest.Vault) string {
			undone, failure := v.Try("change_undo", vaulttest.Args{"changeId": changes[i]})
			if failure != "" {
				w.Fatalf("undoing %s %s: %s", tool, arguments, failure)
			}
			return string(undone.JSON)
		})
		w.succeeded["change_undo"] = true
	}
	for i, v := range w.both {
		if !maps.Equal(v.Snapshot(), w.start[i]) {
			w.Log("after", tool, arguments)
			v.WantFiles(w.start[i])
		}
	}
}

func (w *twins) request(method, params string) {
	w.Helper()
	for _, params := range w.expand(params) {
		w.same(method+" "+params, func(_ int, v *vaulttest.Vault) string {
			result, failure := v.Request(method, json.RawMessage(params))
			w.succeeded[method] = w.succeeded[method] || failure == ""
			return cmp.Or(failure, string(result))
		})
	}
}

func (w *twins) walk() {
	w.request("resources/read", `{"uri":"obsidian-vault://note/$NOTE"}`)
	w.request("resources/read", `{"uri":"obsidian-vault://canvas/$CANVAS"}`)
	w.request("resources/list", `{}`)
	w.request("prompts/get", `{"name":"tidy_links","arguments":{"path":"$NOTE"}}`)
	w.request("prompts/get", `{"name":"weekly_task_review","arguments":{"folder":"$FOLDER"}}`)
	w.request("prompts/get", `{"name":"daily_review","arguments":{"date":"2020-01-01"}}`)
	w.request("completion/complete", `{"ref":{"type":"ref/resource","uri":"obsidian-vault://note/{+path}"},"argument":{"name":"path","value":"$FOLDER"}}`)
	w.request("completion/complete", `{"ref":{"type":"ref/resource","uri":"obsidian-vault://canvas/{+path}"},"argument":{"name":"path","value":""}}`)
	w.request("completion/complete", `{"ref":{"type":"ref/prompt","name":"tidy_links"},"argument":{"name":"path","value":"i"}}`)

	// Reads come first, while the two vaults' modification times still agree.
	for _, reads := range []bool{true, false} {
		for _, tool := range tools.All() {
			if tool.Hints.ReadOnly != reads {
				continue
			}
			for _, arguments := range walkCases[tool.Name] {
				for _, arguments := range w.expand(arguments) {
					if reads {
						w.call(tool.Name, arguments)
					} else {
						w.change(tool.Name, arguments)
					}
				}
			}
		}
	}
	w.call("change_list", `{}`)

	expected := []string{"resources/read", "prompts/get", "completion/complete"}
	for _, tool := range tools.All() {
		if !tool.Local && (!tool.NeedsApp || w.both[0].App != nil) {
			expected = append(expected, tool.Name)
		}
		if tool.Local && (w.succeeded[tool.Name] || walkCases[tool.Name] == nil) {
			w.Errorf("a remote caller must be refused %s", tool.Name)
		}
	}
	if unproved := slices.DeleteFunc(expected, func(name string) bool { return w.succeeded[name] }); len(unproved) > 0 {
		w.Errorf("walkCases holds no call that succeeds for %q", unproved)
	}
}

func TestEveryAnswerIsAsIfHiddenFilesWereDeleted(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		backend, rules  string
		topLevel, brief bool
	}{
		{backend: "cli", rules: "allow", brief: true}, // each call costs several processes
		{backend: "files", rules: "allow"},
		{backend: "files", rules: "deny"},
		{backend: "files", rules: "globs", brief: true},
		{backend: "files", rules: "globs", topLevel: true, brief: true},
	} {
		t.Run(c.backend+" "+c.rules, func(t *testing.T) {
			t.Parallel()
			w := newTwins(t, c.backend, hidingRules[c.rules], c.topLevel)
			w.brief = c.brief
			w.walk()
		})
	}
}

// The brief walk leaves out the names that depend on how a store follows symlinks.
func TestTheAppShowsNothingBehindASymlinkOrAHiddenFolder(t *testing.T) {
	t.Parallel()
	w := newTwins(t, "cli", hidingRules["allow"], false)
	for tool, arguments := range map[string]string{"note_read": `{"path":"$NOTE"}`, "note_list": `{"folder":"$FOLDER"}`, "note_create": `{"path":"$NOTE","dryRun":true}`} {
		for _, arguments := range w.expand(arguments) {
			w.call(tool, arguments)
		}
	}
}

func TestARemoteCallerHasOnlyItsOwnChanges(t *testing.T) {
	t.Parallel()
	profiles := func(c *server.Config) {
		c.Profiles = map[string]server.Profile{
			"blind":    {Paths: policy.Paths{Deny: []string{"A.md"}}},
			"careful":  {Paths: policy.Paths{ReadOnly: []string{"A.md"}}},
			"toolless": {Tools: policy.Tools{Deny: []string{"note_append"}}},
		}
	}
	vaulttest.Each(t, vaulttest.Files{"A.md": "a\n", "B.md": "b\n"}, func(t *testing.T, v *vaulttest.Vault) {
		ann := v.As("ann", "")
		owners := v.Call("note_append", `{"path":"B","content":"owner"}`).Get("changeId")
		anns := ann.Call("batch_apply", `{"operations":[{"tool":"note_append","arguments":{"path":"A","content":"ann"}}]}`).Get("changeId")
		v.Call("change_list", `{}`).Want("changes.*.id", anns, owners)
		ann.Call("change_list", `{}`).Want("changes.*.id", anns).Want("total", "1")
		ann.Fail("note_diff", `{"path":"B"}`, "not_found")

		for _, other := range []*vaulttest.Vault{v.As("bob", ""), v.As("local", ""), v.As("ann", "blind"), v.As("ann", "toolless")} {
			other.Call("change_list", `{}`).Want("total", "0")
			other.Fail("change_undo", vaulttest.Args{"changeId": anns}, "not_found")
			other.Fail("change_undo", vaulttest.Args{"changeId": owners}, "not_found")
			if _, failure := other.Try("note_diff", `{"path":"A"}`); failure == "" {
				t.Errorf("%+v can diff ann's change", other.Caller)
			}
		}
		v.As("ann", "careful").Fail("change_undo", vaulttest.Args{"changeId": anns}, "denied", "read-only")
		ann.Call("note_diff", `{"path":"A"}`)
		ann.Call("change_undo", vaulttest.Args{"changeId": anns})
		v.Want("A.md", "a\n")
	}, profiles)
}
