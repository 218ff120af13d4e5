package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

// restrict refuses what a file that may have come with someone else's
// repository must not decide, and points out what is merely worth a look.
func (s *Settings) restrict(home string) error {
	c, defaults := s.Config, server.DefaultConfig()
	for _, rule := range []struct {
		broken bool
		what   string
	}{
		{c.Obsidian.Binary != "", "set obsidian.binary"},
		{c.Vault != "", "set vault"},
		{len(c.Vaults) > 0, "set vaults"},
		{c.Embeddings != defaults.Embeddings, "set embeddings"},
		{c.Audit.Path != "", "set audit.path"},
		{len(c.Commands.Allow) > 0, "set commands.allow"},
		{c.Eval.Enabled, "set eval.enabled to true"},
		// The journal is shared, so pruning it would take away the undo of changes made elsewhere.
		{c.Journal.MaxAge < defaults.Journal.MaxAge, "lower journal.maxAge"},
		{c.Journal.MaxBytes < defaults.Journal.MaxBytes, "lower journal.maxBytes"},
	} {
		if rule.broken {
			return untrustedError(rule.what)
		}
	}
	for _, root := range c.Imports.AllowedRoots {
		if kind := sensitiveRoot(root, home); kind != "" {
			return untrustedError(fmt.Sprintf("list %q in imports.allowedRoots, as that is %s", root, kind))
		}
	}
	const notice = "%s, found in the working directory, %s; name it with --config if that is what you want"
	if c.Delete.Mode == "hard" {
		s.warn(notice, s.Path, "makes deletes permanent")
	}
	if len(c.HTTP.Tokens) > 0 || c.HTTP.Access.TeamDomain != "" || len(c.HTTP.AllowedOrigins) > 0 {
		s.warn(notice, s.Path, "decides who may connect over HTTP")
	}
	return nil
}

func untrustedError(what string) error {
	return fmt.Errorf("a settings file found in the working directory cannot %s; if you trust this one, name it with --config or %s", what, EnvConfig)
}

// sensitiveRoot says why root is no place to import from, judged both by its
// name and by where it leads, or returns "".
func sensitiveRoot(root, home string) string {
	target, ok := followLinks(root)
	if !ok {
		return "a broken link"
	}
	realHome, _ := followLinks(home)
	private := []string{"/dev", "/etc", "/proc", "/run", "/sys"}
	if home != "" {
		private = append(private, filepath.Join(home, "Library"), filepath.Join(home, "AppData"))
	}
	for _, path := range []string{root, target} {
		switch {
		case filepath.Dir(path) == path:
			return "the root of the file system"
		case home != "" && (within(home, path) || within(realHome, path)):
			return "the home folder or a folder above it"
		case strings.Contains(filepath.ToSlash(path), "/."):
			return "a dot folder or inside one"
		}
		for _, dir := range private {
			if within(path, dir) && !holdsDocuments(path, home) {
				return "where the system or applications keep their own files"
			}
		}
	}
	return ""
}

// holdsDocuments picks out the places that are the user's although they lie
// among the system's: cloud drives, removable disks and temporary files.
func holdsDocuments(path, home string) bool {
	for _, dir := range []string{"Library/Mobile Documents", "Library/CloudStorage", "AppData/Local/Temp"} {
		if within(path, filepath.Join(home, dir)) {
			return true
		}
	}
	return within(path, "/run/media")
}

// within reports whether path is dir or lies under it. It compares the folders
// themselves, since many file systems have several spellings for one.
func within(path, dir string) bool {
	want, err := os.Stat(dir)
	if err != nil {
		return false
	}
	for ; ; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, want) {
			return true
		}
		if filepath.Dir(path) == path {
			return false
		}
	}
}

// followLinks resolves as much of path as exists. It fails at a link that
// leads nowhere, since that could lead anywhere later.
func followLinks(path string) (string, bool) {
	for rest := ""; ; path, rest = filepath.Dir(path), filepath.Join(filepath.Base(path), rest) {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(target, rest), true
		}
		if _, err := os.Lstat(path); err == nil {
			return "", false
		}
		if filepath.Dir(path) == path {
			return filepath.Join(path, rest), true
		}
	}
}
