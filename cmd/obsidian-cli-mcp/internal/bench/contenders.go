package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
)

const (
	mcpvaultPackage    = "@bitbonsai/mcpvault@0.16.0"
	obsidianMCPPackage = "obsidian-mcp@2.0.1"
	topResults         = 10
)

// A request is a tool call. Its arguments differ from server to server.
type request struct {
	Name      string    `json:"name"`
	Arguments arguments `json:"arguments"`
}

type arguments map[string]any

// A contender is a server, and how to ask it for the jobs that all of them can do.
type contender struct {
	name   string
	argv   func(vault string) []string
	env    []string
	cache  string // a folder that holds what it keeps between starts, or ""
	search func(query string) request
	append func(path, content string) request
	// found reads the paths out of a search's answer, best first.
	found func(answer) ([]string, error)
}

func (b *bench) prepareContenders(peerFolder string) (err error) {
	if b.binary == "" {
		if b.binary, err = b.build("./cmd/obsidian-cli-mcp", "obsidian-cli-mcp"); err != nil {
			return err
		}
	}
	if b.binary, err = filepath.Abs(b.binary); err != nil {
		return err
	}
	b.ours = b.ourServer("files", filepath.Join(b.work, "home"))
	if b.skipPeers || !b.wants("start", "search", "append", "cache", "relevance") {
		return nil
	}
	installed := filepath.Join(peerFolder, "installed")
	if marker, _ := os.ReadFile(installed); string(marker) != mcpvaultPackage+obsidianMCPPackage {
		log.Print("installing ", mcpvaultPackage, " and ", obsidianMCPPackage)
		if _, err := b.command("", "npm", "install", "--prefix", peerFolder, "--no-audit", "--no-fund", "--ignore-scripts", "--save-exact", mcpvaultPackage, obsidianMCPPackage); err != nil {
			return fmt.Errorf("%w; install Node.js 22, or pass -skip-peers", err)
		}
		if err := os.WriteFile(installed, []byte(mcpvaultPackage+obsidianMCPPackage), 0o644); err != nil {
			return err
		}
	}
	modules := filepath.Join(peerFolder, "node_modules")
	b.peers = []contender{mcpvault(modules), obsidianMCP(modules)}
	return nil
}

func (b *bench) build(pkg, name string) (string, error) {
	log.Print("building ", pkg)
	binary := filepath.Join(b.work, name)
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	_, err := b.command(b.module, "go", "build", "-o", binary, pkg)
	return binary, err
}

type searchResult struct {
	Total     int
	Partial   bool
	Corrected string
	Results   []struct {
		Path    string
		Matches []struct {
			Line int
			Text string
		}
	}
}

// ourServer gives the server a home of its own, which keeps the user's settings, vaults and state out of the run.
func (b *bench) ourServer(backend, home string) contender {
	caches := map[string]string{"darwin": "Library/Caches/obsidian-cli-mcp", "windows": "AppData/Local/obsidian-cli-mcp/cache"}
	cache := cmp.Or(caches[runtime.GOOS], ".cache/obsidian-cli-mcp")
	env := []string{"OBSIDIAN_MCP_STATE_DIR=" + filepath.Join(home, "state")}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"} {
		env = append(env, name+"="+home)
	}
	env = append(env, "XDG_CONFIG_HOME=", "XDG_STATE_HOME=", "XDG_CACHE_HOME=")
	return contender{
		name:  "obsidian-cli-mcp",
		env:   env,
		cache: filepath.Join(home, cache),
		argv:  func(vault string) []string { return []string{b.binary, "--vault", vault, "--backend", backend} },
		search: func(query string) request {
			return request{"vault_search", arguments{"query": query, "limit": topResults}}
		},
		append: func(path, content string) request {
			return request{"note_append", arguments{"path": path, "content": content}}
		},
		found: func(a answer) (paths []string, err error) {
			var result searchResult
			err = a.decode(&result)
			for _, r := range result.Results {
				paths = append(paths, r.Path)
			}
			return paths, err
		},
	}
}

type peerMatch struct{ P, Path string }

func pathsOf(matches []peerMatch) (paths []string) {
	for _, match := range matches {
		paths = append(paths, cmp.Or(match.Path, match.P))
	}
	return paths
}

func mcpvault(modules string) contender {
	return contender{
		name: "mcpvault",
		argv: func(vault string) []string {
			return []string{"node", filepath.Join(modules, "@bitbonsai/mcpvault/dist/server.js"), vault}
		},
		search: func(query string) request {
			return request{"search_notes", arguments{"query": query, "limit": topResults}}
		},
		append: func(path, content string) request {
			return request{"write_note", arguments{"path": path, "content": content, "mode": "append"}}
		},
		found: func(a answer) ([]string, error) {
			var matches []peerMatch
			err := json.Unmarshal([]byte(a.text()), &matches)
			return pathsOf(matches), err
		},
	}
}

func obsidianMCP(modules string) contender {
	return contender{
		name: "obsidian-mcp",
		argv: func(vault string) []string {
			return []string{"node", filepath.Join(modules, "obsidian-mcp/dist/main.js"), "serve", "--vault", "v=" + vault}
		},
		search: func(query string) request {
			return request{"obsidian_search_vault", arguments{"vault": "v", "query": query, "limit": topResults}}
		},
		append: func(path, content string) request {
			return request{"obsidian_edit_note", arguments{"vault": "v", "path": path, "operation": "append", "content": content}}
		},
		found: func(a answer) ([]string, error) {
			var result struct{ Data struct{ Matches []peerMatch } }
			err := a.decode(&result)
			return pathsOf(result.Data.Matches), err
		},
	}
}
