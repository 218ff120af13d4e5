package clients

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestClaudeDesktopsPrivateCopyIsUsedButNeverStarted(t *testing.T) {
	packages := filepath.Join(t.TempDir(), "Packages [1]")
	install := func(name, file string) string {
		roaming := filepath.Join(packages, name, "LocalCache", "Roaming")
		path := filepath.Join(roaming, "Claude", file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
		return roaming
	}
	finds := func(want string) {
		t.Helper()
		if got, err := packagedOr("ordinary", packages); got != want || (err != nil) != (want == "") {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	finds("ordinary")
	install("Claude_pzs8sxrjxfjjc", "Preferences")
	finds("ordinary")
	finds(install("Claude_pzs8sxrjxfjjc", "claude_desktop_config.json"))
	install("Claude_other", "claude_desktop_config.json")
	finds("")
}

func TestGeminiIsGivenNoPathThatItWouldExpand(t *testing.T) {
	_, err := named(t, "gemini").Merge(nil, Entry{Name: "o", Env: map[string]string{"OBSIDIAN_MCP_VAULT": "/$work/Notes"}})
	if err == nil || !strings.Contains(err.Error(), "variable") {
		t.Errorf("got %v", err)
	}
}

func TestWhatAnEntryDisplaces(t *testing.T) {
	for old, want := range map[string]string{
		`{}`: "",
		`{"command": "old", "env": {"OBSIDIAN_MCP_VAULT": "/R&D"}}`:    "",
		`{"command": "old", "env": {"OBSIDIAN_MCP_VAULT": "/Home"}}`:   "the vault /Home",
		`{"command": "old", "args": ["--vault", "Home"]}`:              "the vault Home",
		`{"command": "old", "env": {"OBSIDIAN_MCP_CONFIG": "/a.yml"}}`: "the vault of /a.yml",
		`{"command": "npx"}`: "whichever vault npx chose",
	} {
		if got := named(t, "cursor").displaced([]byte(`{"mcpServers": {"obsidian": `+old+`}}`), entry); got != want {
			t.Errorf("%s: got %q, want %q", old, got, want)
		}
	}
}
