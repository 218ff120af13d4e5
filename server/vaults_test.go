package server_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/tools"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// threeVaults serves home, the default; okapi; and away, whose folder is missing.
func threeVaults(t *testing.T) (home, okapi *vaulttest.Vault) {
	okapi = vaulttest.New(t, "files", vaulttest.Files{"Plan.md": "okapi plan\n", "Pay.md": "pay\n", "Law.md": "law\n", "Private/a.md": "a\n"})
	home = vaulttest.New(t, "files", vaulttest.Files{"Plan.md": "home plan\n", "Pay.md": "pay\n", "Private/a.md": "a\n"}, func(c *server.Config) {
		c.Vaults = map[string]string{"home": c.Vault, "okapi": okapi.Dir, "away": filepath.Join(filepath.Dir(c.Vault), "Unmounted")}
		c.Paths.Deny = []string{"Private"}
		c.VaultPaths = map[string]policy.Paths{"okapi": {ReadOnly: []string{"Law.md"}}}
		c.Imports.AllowedRoots = []string{okapi.Dir}
		c.Profiles = map[string]server.Profile{
			"plain": {},
			"work":  {Vaults: []string{"okapi"}},
			"both":  {Vaults: []string{"okapi", "home"}, VaultPaths: map[string]policy.Paths{"okapi": {Deny: []string{"Pay.md"}}}},
			"far":   {Vaults: []string{"okapi", "away"}},
		}
	})
	return home, okapi
}

func TestEachVaultHasItsOwnFilesRulesAndHistory(t *testing.T) {
	t.Parallel()
	v, okapi := threeVaults(t)
	v.Fail("note_read", `{"vault":"away","path":"Plan"}`, "app_unavailable", `the vault "away" is not there`)
	v.Call("note_read", `{"path":"Plan"}`).Want("content", "home plan\n")
	v.Call("vault_search", `{"vault":"okapi","query":"okapi"}`).Want("total", "1")
	v.Call("vault_search", `{"vault":null,"query":"okapi"}`).Want("total", "0")
	v.Fail("note_read", `{"vault":7,"path":"Plan"}`, "invalid_argument", "vault")
	change := v.Call("note_append", `{"vault":"okapi","path":"Plan","content":"more"}`).Want("vault", "okapi").Get("changeId")
	okapi.Want("Plan.md", "okapi plan\nmore")
	v.Call("change_list", `{}`).Want("total", "0")
	v.Fail("change_undo", vaulttest.Args{"changeId": change}, "not_found")
	v.Call("change_undo", vaulttest.Args{"changeId": change, "vault": "okapi"})
	v.Fail("batch_apply", `{"operations":[{"tool":"note_append","arguments":{"vault":"okapi","path":"Plan","content":"x"}}]}`, "invalid_argument")
	v.Fail("file_import", vaulttest.Args{"sourcePath": filepath.Join(okapi.Dir, "Plan.md"), "path": "Copy.md"}, "denied")

	both := v.As("ann", "both")
	both.Call("note_read", `{"path":"Pay"}`)
	both.Fail("note_read", `{"vault":"okapi","path":"Pay.md"}`, "denied")
	both.Fail("note_read", `{"vault":"okapi","path":"Private/a"}`, "denied")
	both.Fail("note_append", `{"vault":"okapi","path":"Law","content":"x"}`, "denied")
	v.As("bob", "work").Call("note_read", `{"path":"Plan"}`).Want("content", "okapi plan\n")
	v.As("eve", "far").Fail("note_read", `{"path":"Plan"}`, "invalid_argument", "away", "okapi")

	_ = os.Mkdir(v.Config.Vaults["away"], 0o700)
	v.Call("note_create", `{"vault":"away","path":"Back","content":"x"}`)
	if log, _ := os.ReadFile(filepath.Join(v.StateDir, "audit.jsonl")); !strings.Contains(string(log), `"vault":"okapi"`) {
		t.Errorf("the audit log names no vault:\n%s", log)
	}
}

func TestAStaleChangeIsAuditedWithItsVault(t *testing.T) {
	t.Parallel()
	v, _ := threeVaults(t)
	v.Config.Review = true
	v.Restart()
	id := hold(v.As("ann", "work"), "note_append", `{"path":"Plan","content":"x"}`)
	v.Config.Tools.Deny = []string{"note_append"}
	v.Restart()
	approve(v, id, "stale")
	log, _ := os.ReadFile(filepath.Join(v.StateDir, "audit.jsonl"))
	if _, rest, _ := strings.Cut(string(log), `"outcome":"stale"`); !strings.Contains(rest, `"vault":"okapi"`) {
		t.Errorf("%s", log)
	}
}

func TestACallerLearnsNothingOfAnotherVault(t *testing.T) {
	t.Parallel()
	v, _ := threeVaults(t)
	v.Call("note_append", `{"vault":"okapi","path":"Plan","content":"x"}`)
	if listed, _ := v.As("ann", "both").Request("tools/list", vaulttest.Args{}); strings.Contains(string(listed), `"away"`) ||
		strings.Count(string(listed), `"enum":["home","okapi"]`) != strings.Count(string(listed), `"inputSchema"`) {
		t.Errorf("not every tool offers just the caller's vaults: %.600s", listed)
	}
	for _, profile := range []string{"", "plain"} {
		guest := v.As("bob", profile)
		ask := func(method string, params vaulttest.Args) string {
			result, failure := guest.Request(method, params)
			if answer := string(result) + failure; strings.Contains(answer, "okapi") {
				t.Errorf("%s %v: %.300s", method, params, answer)
			}
			return string(result) + failure
		}
		for _, method := range []string{"initialize", "tools/list", "prompts/list", "resources/list", "resources/templates/list"} {
			ask(method, vaulttest.Args{})
		}
		ask("resources/read", vaulttest.Args{"uri": "obsidian-vault://note/Plan"})
		for _, tool := range tools.All() {
			in := func(vault string) string {
				return ask("tools/call", vaulttest.Args{"name": tool.Name, "arguments": vaulttest.Args{"vault": vault}})
			}
			if in("home"); in("okapi") != in("okapy") {
				t.Errorf("%s tells a vault of others from none", tool.Name)
			}
		}
	}
}

func TestOneVaultTakesNoVaultArgument(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"Plan.md": ""}, func(c *server.Config) {
		c.Vault, c.Vaults = "", map[string]string{"home": c.Vault}
	})
	v.As("ann", "").Call("note_read", `{"path":"Plan"}`)
	v.Fail("note_read", `{"path":"Plan","vault":"home"}`, "invalid_argument", "unknown argument")
}

func TestVaultSettingsThatStopTheStart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	hiding := map[string]policy.Paths{"b": {Deny: []string{"Private"}}}
	for want, change := range map[string]func(*server.Config){
		"neither a name":       func(c *server.Config) { c.Vault = "c" },
		"lies in the folder":   func(c *server.Config) { c.Vaults["c"] = filepath.Join(dir, "a", "inner") },
		"not the path":         func(c *server.Config) { c.Vaults["c"] = "" },
		"cannot be a vault's":  func(c *server.Config) { c.Vaults["x/y"] = filepath.Join(dir, "c") },
		"vaultPaths: unknown":  func(c *server.Config) { c.VaultPaths = map[string]policy.Paths{"bb": {}} },
		"vaultPaths.b.blocked": func(c *server.Config) { c.VaultPaths = map[string]policy.Paths{"b": {Blocked: []string{"x/y"}}} },
		"profiles.p.vaults":    func(c *server.Config) { c.Profiles = map[string]server.Profile{"p": {Vaults: []string{"c"}}} },
		"eval.enabled":         func(c *server.Config) { c.Eval.Enabled, c.VaultPaths = true, hiding },
		"there is no vault":    func(c *server.Config) { c.Vaults, c.VaultPaths = nil, hiding },
	} {
		config := server.DefaultConfig()
		config.Vaults = map[string]string{"a": filepath.Join(dir, "a"), "b": filepath.Join(dir, "b")}
		change(&config)
		if _, err := vaulttest.NewServer(config, filepath.Join(dir, "state")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAReloadedServerGoesByTheNewSettingsAlone(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"Plan.md": "word\n", "Private/Diary.md": "word\n", "new.token": "word\n"}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		reload := func(change func(*server.Config)) {
			old := *v
			change(&v.Config)
			next, err := v.Server.Reload(v.Config)
			if err != nil {
				t.Fatal(err)
			}
			v.Server = next
			old.Call("note_read", `{"path":"Plan"}`)
			if err := old.Server.Close(); err != nil {
				t.Fatal(err)
			}
		}
		found := func(v *vaulttest.Vault, total string) {
			t.Helper()
			v.Call("vault_search", `{"query":"word"}`).Want("total", total)
		}
		hiding := policy.Paths{Deny: []string{"Private"}}
		found(v, "2")
		reload(func(c *server.Config) { c.Profiles = map[string]server.Profile{"guest": {Paths: hiding}} })
		found(v.As("ann", "guest"), "1")
		found(v.As("bob", ""), "2")
		reload(func(c *server.Config) { c.Profiles = map[string]server.Profile{"guest": {}} })
		found(v.As("ann", "guest"), "2")
		reload(func(c *server.Config) { c.Paths = hiding })
		found(v, "1")
		reload(func(c *server.Config) { c.Paths = policy.Paths{} })
		found(v, "2")

		v.Call("file_read_binary_metadata", `{"path":"new.token"}`)
		reload(func(c *server.Config) {
			c.HTTP.Tokens = []server.TokenConfig{{Name: "new", File: filepath.Join(v.Dir, "new.token")}}
		})
		v.Fail("file_read_binary_metadata", `{"path":"new.token"}`, "denied")
		reload(func(c *server.Config) { c.Limits.NoteBytes = 20 })
		v.Fail("note_append", vaulttest.Args{"path": "Plan", "content": strings.Repeat("x", 30)}, "too_large")
	})
}
