// Package clients adds a server's entry to the settings of desktop MCP clients.
// It splices the text, so that comments, order and layout survive.
package clients

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cmd/obsidian-cli-mcp/internal/settings"
)

// Client is one program that can start an MCP server.
type Client struct {
	Name, Title string
	// folder and file locate the settings that hold for all projects.
	folder func() (string, error)
	file   string
	// section is the key under which the servers are listed.
	section string
	toml    bool
	// typed clients want "type": "stdio".
	typed bool
	// check, if set, refuses an entry that the client would misread.
	check func(Entry) error
}

// Entry says how to start the server.
type Entry struct {
	Name    string
	Command string
	Args    []string
	Env     map[string]string
}

func all() []Client {
	return []Client{
		{Name: "claude-desktop", Title: "Claude Desktop", folder: claudeDesktopFolder, file: claudeDesktopFile, section: "mcpServers"},
		{Name: "claude-code", Title: "Claude Code", folder: envOrHome("CLAUDE_CONFIG_DIR", ""), file: ".claude.json", section: "mcpServers", typed: true},
		{Name: "cursor", Title: "Cursor", folder: os.UserHomeDir, file: ".cursor/mcp.json", section: "mcpServers"},
		{Name: "vscode", Title: "VS Code", folder: os.UserConfigDir, file: "Code/User/mcp.json", section: "servers", typed: true},
		{Name: "codex", Title: "Codex", folder: envOrHome("CODEX_HOME", ".codex"), file: "config.toml", section: "mcp_servers", toml: true},
		{Name: "gemini", Title: "Gemini CLI", folder: envOrHome("GEMINI_CLI_HOME", ""), file: ".gemini/settings.json", section: "mcpServers", check: checkForGemini},
	}
}

func envOrHome(variable, underHome string) func() (string, error) {
	return func() (string, error) {
		if dir := os.Getenv(variable); dir != "" {
			return dir, nil
		}
		home, err := os.UserHomeDir()
		return filepath.Join(home, underHome), err
	}
}

// Names lists the clients.
func Names() []string {
	var names []string
	for _, c := range all() {
		names = append(names, c.Name)
	}
	return names
}

// Named returns the client that Names calls name.
func Named(name string) (Client, error) {
	for _, c := range all() {
		if strings.EqualFold(c.Name, name) {
			return c, nil
		}
	}
	return Client{}, fmt.Errorf("unknown client %q; choose one of %s", name, strings.Join(Names(), ", "))
}

// File returns the path of the client's settings for all projects.
func (c Client) File() (string, error) {
	dir, err := c.folder()
	return filepath.Join(dir, filepath.FromSlash(c.file)), err
}

// Merge returns the client's settings with the entry in them. An entry of the
// same name gets the new command, arguments and variables, and keeps the rest.
func (c Client) Merge(data []byte, entry Entry) ([]byte, error) {
	if c.check != nil {
		if err := c.check(entry); err != nil {
			return nil, err
		}
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	body := bytes.TrimPrefix(data, []byte("\ufeff"))
	merge := c.mergeJSON
	if c.toml {
		merge = c.mergeTOML
	}
	text, err := merge(string(body), entry)
	if err != nil {
		return nil, err
	}
	return []byte(string(data[:len(data)-len(body)]) + text), nil
}

// existing is what a client's settings already say under the entry's name.
type existing struct {
	URL     string         `json:"url" toml:"url"`
	HTTPURL string         `json:"httpUrl" toml:"-"`
	Command string         `json:"command" toml:"command"`
	Args    []string       `json:"args" toml:"args"`
	Env     map[string]any `json:"env" toml:"env"`
}

// envAfter returns the entry's variables, with those that the user added.
func (old existing) envAfter(entry Entry) (map[string]any, error) {
	if old.URL+old.HTTPURL != "" {
		return nil, fmt.Errorf("it already has a remote server called %q; choose another --name", entry.Name)
	}
	env := map[string]any{}
	maps.Copy(env, old.Env)
	// These two choose what is served, so an old value must not outlive a new choice.
	delete(env, settings.EnvVault)
	delete(env, settings.EnvConfig)
	for name, value := range entry.Env {
		env[name] = value
	}
	return env, nil
}

// displaced says what the entry's name serves in these settings, which Merge has
// accepted, if that is not what the entry serves. Otherwise it returns "".
func (c Client) displaced(data []byte, entry Entry) string {
	var old existing
	if text := strings.TrimPrefix(string(data), "\ufeff"); c.toml {
		old, _ = c.readTOML(text, entry.Name)
	} else {
		_, old, _ = c.ensureEntry(text, entry.Name)
	}
	if old.Command == "" {
		return ""
	}
	vault, _ := old.Env[settings.EnvVault].(string)
	if i := slices.Index(old.Args, "--vault"); i >= 0 && i+1 < len(old.Args) {
		vault = old.Args[i+1]
	}
	config, _ := old.Env[settings.EnvConfig].(string)
	switch now := entry.Env[settings.EnvVault]; {
	case vault != "" && vault != now:
		return "the vault " + vault
	case vault == "" && config != "" && (now != "" || config != entry.Env[settings.EnvConfig]):
		return "the vault of " + config
	case vault+config == "" && (now+entry.Env[settings.EnvConfig] != "" || old.Command != entry.Command):
		return "whichever vault " + old.Command + " chose"
	}
	return ""
}

func lineEnding(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
