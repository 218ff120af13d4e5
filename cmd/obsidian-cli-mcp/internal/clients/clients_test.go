package clients

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var entry = Entry{Name: "obsidian", Command: `C:\bin\mcp.exe`, Args: []string{}, Env: map[string]string{"OBSIDIAN_MCP_VAULT": "/R&D"}}

func named(t testing.TB, name string) Client {
	t.Helper()
	client, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

const (
	jsonEntry = `"obsidian": {
      "command": "C:\\bin\\mcp.exe",
      "args": [],
      "env": {
        "OBSIDIAN_MCP_VAULT": "/R&D"
      }
    }`
	tomlKeys = "command = 'C:\\bin\\mcp.exe'\nargs = []\nenv = {OBSIDIAN_MCP_VAULT = '/R&D'}\n"
)

var merges = []struct{ name, client, before, after string }{
	{"no file", "cursor", "", "{\n  \"mcpServers\": {\n    " + jsonEntry + "\n  }\n}\n"},
	{"null section", "cursor", "{\n  \"mcpServers\": null\n}", "{\n  \"mcpServers\": {\n    " + jsonEntry + "\n  }\n}"},
	{
		"comments, order and numbers", "cursor",
		"// mine\n{\n  \"z\": 1.50,\n  \"mcpServers\": {\n    \"other\": {\"command\": \"x\"} // keep\n  },\n  \"a\": 12345678901234567890\n} // end",
		"// mine\n{\n  \"z\": 1.50,\n  \"mcpServers\": {\n    \"other\": {\"command\": \"x\"}, // keep\n    " + jsonEntry + "\n  },\n  \"a\": 12345678901234567890\n} // end",
	},
	{
		"trailing comma", "cursor",
		"{\n  \"mcpServers\": {\n    \"other\": {},\n  },\n}\n",
		"{\n  \"mcpServers\": {\n    \"other\": {},\n    " + jsonEntry + ",\n  },\n}\n",
	},
	{
		"own entry keeps what the user added", "cursor",
		`{"mcpServers": {"obsidian": {"timeout": 5, /* old */ "command": "a", "args": ["b"], "env": {"TZ": "UTC", "OBSIDIAN_MCP_CONFIG": "old"}}}}`,
		`{"mcpServers": {"obsidian": {"timeout": 5, /* old */ "command": "C:\\bin\\mcp.exe", "args": [], "env": {` + "\n    \"OBSIDIAN_MCP_VAULT\": \"/R&D\",\n    \"TZ\": \"UTC\"\n  }}}}",
	},
	{"no file", "codex", "", "[mcp_servers.obsidian]\n" + tomlKeys},
	{
		"other settings", "codex",
		"# mine\nmodel = \"m\"\nnote = '''\n[mcp_servers.obsidian]\n'''\n\n[mcp_servers.other]\ncommand = \"x\" # keep",
		"# mine\nmodel = \"m\"\nnote = '''\n[mcp_servers.obsidian]\n'''\n\n[mcp_servers.other]\ncommand = \"x\" # keep\n\n[mcp_servers.obsidian]\n" + tomlKeys,
	},
	{
		"own entry keeps what the user added", "codex",
		"[ mcp_servers.\"obsidian\" ] # notes\n  command = \"a\" # old\nargs = [\n  \"b\",\n]\nenabled = true\n[mcp_servers.obsidian.env]\nTZ = \"UTC\"\n\n# next\n[z]\ncommand = 1\n",
		"[ mcp_servers.\"obsidian\" ] # notes\n" + strings.Replace(tomlKeys, "}", ", TZ = 'UTC'}", 1) + "# old\nenabled = true\n\n# next\n[z]\ncommand = 1\n",
	},
}

func TestMergeChangesOnlyTheEntry(t *testing.T) {
	for _, c := range merges {
		check := func(form, before, after string) {
			if got, err := named(t, c.client).Merge([]byte(before), entry); err != nil || string(got) != after {
				t.Errorf("%s, %s, %s: error %v, text\n%s\nwant\n%s", c.client, c.name, form, err, got, after)
			}
		}
		check("plain", c.before, c.after)
		check("again", c.after, c.after)
		if strings.Contains(c.before, "\n") {
			windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
			check("BOM and CRLF", windows(c.before), windows(c.after))
		}
	}
}

func TestMergeFollowsTheClientAndTheFile(t *testing.T) {
	got, err := named(t, "vscode").Merge([]byte("{\n\t\"inputs\": []\n}"), Entry{Name: "o", Command: "c"})
	want := "{\n\t\"inputs\": [],\n\t\"servers\": {\n\t\t\"o\": {\n\t\t\t\"type\": \"stdio\",\n\t\t\t\"command\": \"c\",\n\t\t\t\"args\": []\n\t\t}\n\t}\n}"
	if err != nil || string(got) != want {
		t.Errorf("error %v, text\n%s", err, got)
	}
}

func TestWriteRefusesWhatItCannotUnderstand(t *testing.T) {
	for _, c := range []struct{ client, text, want string }{
		{"cursor", `{"mcpServers": {`, "not valid JSON"},
		{"cursor", `[]`, "top level is not a JSON object"},
		{"cursor", `{"mcpServers": []}`, "mcpServers is not a JSON object"},
		{"cursor", `{"mcpServers": {"obsidian": {"url": "https://example.com"}}}`, "another --name"},
		{"cursor", `{"mcpServers": {"obsidian": {"args": 1}}}`, "another --name"},
		{"cursor", "\xff\xfe{\x00}\x00", "not UTF-8"},
		{"gemini", `{"mcpServers": {"obsidian": {"httpUrl": "https://example.com"}}}`, "another --name"},
		{"codex", "a = 1\nb =\n", "not valid TOML (line 2"},
		{"codex", "mcp_servers = 1", "not a table"},
		{"codex", "mcp_servers = {other = {command = 'x'}}", "by hand"},
		{"codex", "[mcp_servers]\nobsidian = {command = 'x'}", "by hand"},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "settings")
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := named(t, c.client).Write(path, entry)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: error = %v, want one with %q", c.text, err, c.want)
		}
		now, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(dir); string(now) != c.text || len(files) != 1 {
			t.Errorf("%q: a refusal left %q and %v", c.text, now, files)
		}
	}
}

func TestWriteKeepsLinkModeAndBackup(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix modes and links")
	}
	target, link := filepath.Join(t.TempDir(), "real.json"), filepath.Join(t.TempDir(), "mcp.json")
	for _, err := range []error{os.WriteFile(target, []byte("{}"), 0o600), os.Chmod(target, 0o640), os.Symlink(target, link)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	outcome, err := named(t, "cursor").Write(link, entry)
	if err != nil {
		t.Fatal(err)
	}
	if backup, _ := os.ReadFile(outcome.Backup); string(backup) != "{}" {
		t.Errorf("backup = %q", backup)
	}
	if text, _ := os.ReadFile(target); !strings.Contains(string(text), "mcp.exe") {
		t.Errorf("the link's target holds %q", text)
	}
	if info, err := os.Stat(link); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("file = %v, %v", info, err)
	}
	if again, err := named(t, "cursor").Write(link, entry); err != nil || again != (Outcome{}) {
		t.Errorf("second write = %+v, %v", again, err)
	}
}

// FuzzMerge holds that a merge gives a file that parses and needs no second one.
func FuzzMerge(f *testing.F) {
	for _, c := range merges {
		f.Add(c.before)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"cursor", "codex"} {
			once, err := named(t, name).Merge([]byte(text), entry)
			if err != nil {
				continue
			}
			if twice, err := named(t, name).Merge(once, entry); err != nil || string(twice) != string(once) {
				t.Errorf("%s: first %q, then %q, %v", name, once, twice, err)
			}
		}
	})
}
