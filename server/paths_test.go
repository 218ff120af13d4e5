package server_test

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// wantUnreachable tries path as the source and the destination of each kind of call.
func wantUnreachable(v *vaulttest.Vault, path, code string) {
	v.T.Helper()
	v.Fail("note_read", vaulttest.Args{"path": path}, code)
	v.Fail("file_read_binary_metadata", vaulttest.Args{"path": path}, code)
	v.Fail("note_create", vaulttest.Args{"path": path, "overwrite": true}, code)
	v.Fail("note_append", vaulttest.Args{"path": path, "content": "x"}, code)
	v.Fail("file_delete", vaulttest.Args{"path": path, "confirm": true}, code)
	v.Fail("file_move", vaulttest.Args{"path": path, "to": "Out/"}, code)
	v.Fail("file_move", vaulttest.Args{"path": "Plan.md", "to": path}, code)
}

func TestBadPathsAreRefusedAndChangeNothing(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"Plan.md": "plan", ".obsidian/app.json": "{}", ".git/n.md": "zebra", "a/Trash/n.md": "zebra", "Cafe\u0301/n.md": "zebra"}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		for _, path := range []string{
			"", " ", "..", "../n.md", "a/../Plan.md", `a\..\..\n.md`, filepath.Join(v.Dir, "Plan.md"), `C:\n.md`, `\\host\share\n.md`, "~/n.md",
			"n\x00.md", "a\nb.md", strings.Repeat("a/", 600) + "n.md",
		} {
			wantUnreachable(v, path, "invalid_argument")
		}
		for _, path := range []string{
			".obsidian/app.json", ".OBSIDIAN/app.json", "./.obsidian//app.json", `.obsidian\app.json`, ".Git/n.md", "a/.git/n.md", "\u200c.git/n.md",
			".trash/n.md", ".mcp.json", ".claude/n.md", "a/.DS_Store", "a/TRASH/n.md", "Caf\u00e9/n.md", "CAFE\u0301/n.md", "Caf\u00e9/absent.md",
		} {
			wantUnreachable(v, path, "denied")
		}
		v.Fail("note_read", `{"path":"[[../n]]"}`, "invalid_argument")
		v.Fail("note_read", `{"path":"[[.git/n]]"}`, "denied")
		v.Fail("note_create", `{"name":"n","folder":".git"}`, "denied")
		v.Fail("note_create", `{"name":"n","template":".git/n"}`, "denied")
		v.Fail("note_rename", `{"path":"Plan","name":".hidden"}`, "denied")
		v.Fail("folder_create", `{"path":"a/.git"}`, "denied")
		v.Fail("note_list", `{"folder":".obsidian"}`, "denied")
		v.Call("note_list", `{"extension":"*"}`).Want("notes.*.path", "Plan.md")
	}, func(c *server.Config) { c.Paths.Deny = []string{"Caf\u00e9"} })
}

func TestASymlinkIsJudgedByItsNameAndWhereItLeads(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"Plan.md": "plan\n", "Open/n.md": "open\n", "Private/n.md": "zebra", "Kept/n.md": "kept", ".obsidian/n.md": "zebra"}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		v.Write("../Vault2/n.md", "zebra")
		outside := filepath.Join(filepath.Dir(v.Dir), "Vault2")
		for link, target := range map[string]string{
			"out.md": "../Vault2/n.md", "Out2": outside, "gone.md": "../Vault2/new.md", "loop.md": "loop.md", "settings": ".obsidian",
			"peek.md": "Private/n.md", "Private/back.md": "../Plan.md", "kept.md": "Kept/n.md", "Kept/plan.md": "../Plan.md", "Door": "Open",
		} {
			storetest.Symlink(t, target, filepath.Join(v.Dir, link))
		}
		for _, path := range []string{"out.md", "Out2/n.md", "Out2/new.md", "Out2/n.md/x.md", "gone.md", "loop.md", "settings/n.md", "settings/new.md", "peek.md", "Private/back.md"} {
			wantUnreachable(v, path, "denied")
		}
		if left, _ := vaulttest.ReadFolder(outside); !maps.Equal(left, vaulttest.Files{"n.md": "zebra"}) {
			t.Errorf("outside the vault: %v", left)
		}
		v.Call("vault_search", `{"query":"zebra"}`).Want("total", "0")

		v.Call("note_read", `{"path":"kept"}`).Want("content", "kept")
		v.Fail("note_append", `{"path":"kept","content":"x"}`, "denied", "read-only")
		v.Fail("note_append", `{"path":"Kept/plan","content":"x"}`, "denied", "read-only")
		v.Call("note_append", `{"path":"Door/n","content":"x"}`).Want("path", "Open/n.md")
		v.Call("note_create", `{"path":"Door/Deep/new"}`).Want("path", "Open/Deep/new.md")
		v.Want("Open/n.md", "open\nx")
	}, func(c *server.Config) { c.Paths.Deny, c.Paths.ReadOnly = []string{"Private"}, []string{"Kept"} })
}

func TestTheServersOwnFilesAreHiddenInsideTheVault(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"Plan.md": "plan", "Own/settings.md": "zebra", "Own/token.md": "zebra", "Own/log.md.1": "zebra", "Own/Note.md": "note"}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		own := filepath.Join(v.Dir, "Own")
		// The settings name the folder by way of a symlink, as they would under /tmp on a Mac.
		alias := filepath.Join(filepath.Dir(v.Dir), "alias")
		storetest.Symlink(t, own, alias)
		v.Config.Audit.Path = filepath.Join(alias, "log.md")
		v.Config.HTTP.Tokens = []server.TokenConfig{{Name: "phone", File: filepath.Join(alias, "token.md")}}
		v.Config.Imports.AllowedRoots = []string{filepath.Dir(v.Dir)}
		v.Server.Close()
		var err error
		if v.Server, err = server.New(v.Config, server.Options{StateDir: own, Private: []string{filepath.Join(own, "settings.md")}}); err != nil {
			t.Fatal(err)
		}
		v.Call("note_append", `{"path":"Plan","content":"x"}`)
		v.Call("note_list", `{"extension":"*"}`).Want("notes.*.path", "Own/Note.md", "Plan.md")

		for path := range v.Snapshot() {
			if path == "Plan.md" || path == "Own/Note.md" {
				continue
			}
			for _, call := range []struct {
				tool string
				args vaulttest.Args
			}{
				{"file_read_binary_metadata", vaulttest.Args{"path": strings.ToUpper(path)}},
				{"file_delete", vaulttest.Args{"path": path, "confirm": true}},
				{"file_import", vaulttest.Args{"sourcePath": filepath.Join(v.Dir, path), "path": "copy"}},
			} {
				if _, failure := v.Try(call.tool, call.args); !strings.HasPrefix(failure, "denied: ") {
					t.Errorf("%s %v: %q", call.tool, call.args, failure)
				}
			}
		}
		v.Call("file_move", `{"path":"Own","to":"Moved"}`).Want("changes.*.path", "Moved/Note.md")
		v.Want("Own/token.md", "zebra")
	})
}

func TestWithNoVaultYetToolsAreListedAndEachCallLooksAgain(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", nil, func(c *server.Config) { c.Vault, c.Preset = filepath.Join(c.Vault, "Later"), "full" })
	if listed := toolNames(v); len(listed) != 42 {
		t.Errorf("%d tools are listed", len(listed))
	}
	v.Fail("note_read", `{"path":"Plan"}`, "app_unavailable", "Later")
	v.Fail("note_read", `{"pth":"Plan"}`, "invalid_argument")
	v.Write("Later/Plan.md", "plan")
	v.Call("note_read", `{"path":"Plan"}`).Want("content", "plan")
}

func TestARuleWrittenAsAPathOfThisMachineStopsTheStart(t *testing.T) {
	t.Parallel()
	config := server.DefaultConfig()
	config.Paths.Deny = []string{"/Work/Clients/Private"}
	config.Profiles = map[string]server.Profile{"guest": {Paths: policy.Paths{Deny: []string{filepath.Join(t.TempDir(), "Private")}}}}
	if _, err := server.New(config, server.Options{StateDir: t.TempDir()}); err == nil || !strings.HasPrefix(err.Error(), "profiles.guest.paths") {
		t.Errorf("got %v", err)
	}
}
