package settings

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

// base is what relative paths and ~ are measured from.
type base struct{ dir, home string }

// path makes p absolute. An empty one stays empty.
func (b base) path(p string) (string, error) {
	switch slashed := filepath.ToSlash(p); {
	case p == "":
		return "", nil
	case p == "~" || strings.HasPrefix(slashed, "~/"):
		if b.home == "" {
			return "", fmt.Errorf("cannot expand %s, as the home folder is not known; give the full path", quote(p))
		}
		return filepath.Join(b.home, p[1:]), nil
	case filepath.IsAbs(p):
		return filepath.Clean(p), nil
	case strings.HasPrefix(slashed, "/") || filepath.VolumeName(p) != "":
		return filepath.Abs(p) // on Windows, \notes and C:notes
	case b.dir == "":
		return "", fmt.Errorf("cannot place %s, as the working directory is not known; give the full path", quote(p))
	}
	return filepath.Join(b.dir, p), nil
}

// nameOrPath is path for a value that may also be the name of a vault or of a
// program. A name has no separator, and stays as it is.
func (b base) nameOrPath(p string) (string, error) {
	if p != "~" && p != "." && p != ".." && !strings.Contains(filepath.ToSlash(p), "/") {
		return p, nil
	}
	return b.path(p)
}

// anchor makes absolute every path in config that lies outside the vault.
func (b base) anchor(config *server.Config) error {
	type place struct {
		key     string
		value   *string
		resolve func(string) (string, error)
	}
	places := []place{
		{"vault", &config.Vault, b.nameOrPath},
		{"obsidian.binary", &config.Obsidian.Binary, b.nameOrPath},
		{"embeddings.keyFile", &config.Embeddings.KeyFile, b.path},
		{"audit.path", &config.Audit.Path, b.path},
	}
	for i := range config.Imports.AllowedRoots {
		places = append(places, place{"imports.allowedRoots", &config.Imports.AllowedRoots[i], b.path})
	}
	for i := range config.HTTP.Tokens {
		places = append(places, place{"http.tokens", &config.HTTP.Tokens[i].File, b.path})
	}
	for name, folder := range config.Vaults {
		var err error
		if config.Vaults[name], err = b.path(folder); err != nil {
			return fmt.Errorf("vaults.%s: %w", name, err)
		}
	}
	for _, p := range places {
		var err error
		if *p.value, err = p.resolve(*p.value); err != nil {
			return fmt.Errorf("%s: %w", p.key, err)
		}
	}
	return nil
}
