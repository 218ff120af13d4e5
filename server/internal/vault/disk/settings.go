package disk

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// A settings folder is often a symlink to one that several vaults share, so nothing here uses os.Root.

// configMarks are files of which Obsidian leaves some in any folder that it has used for its settings.
var configMarks = []string{"workspace.json", "app.json", "core-plugins.json", "daily-notes.json"}

// ConfigFolders returns the dot folders that may hold Obsidian's settings, the
// likeliest first: the one whose workspace.json, which the app rewrites all the time, is newest.
func (s *Store) ConfigFolders() ([]string, error) {
	top, err := s.folders.read(s.root, ".")
	if err != nil {
		return nil, err
	}
	var folders []string
	for _, c := range top.children {
		if !strings.HasPrefix(c.name, ".") || c.mode.IsRegular() || c.name == ".git" || c.name == ".trash" {
			continue
		}
		marked := func(mark string) bool { return s.modified(c.name, mark) != 0 }
		if c.name == ".obsidian" || slices.ContainsFunc(configMarks, marked) || isSpareConfig(c.name, folders) {
			folders = append(folders, c.name)
		}
	}
	slices.SortStableFunc(folders, func(a, b string) int {
		return cmp.Compare(s.modified(b, configMarks[0]), s.modified(a, configMarks[0]))
	})
	return folders, nil
}

// isSpareConfig takes a name such as .obsidian-mobile at its word, while there is nothing better.
func isSpareConfig(name string, found []string) bool {
	return len(found) == 0 && strings.HasPrefix(name, ".obsidian")
}

func (s *Store) modified(folder, name string) int64 {
	info, err := os.Stat(filepath.Join(s.root, folder, name))
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

// Settings implements store.Store, with the likeliest settings folder.
func (s *Store) Settings(_ context.Context, names []string) (map[string][]byte, error) {
	folders, err := s.ConfigFolders()
	if len(folders) == 0 {
		return map[string][]byte{}, err
	}
	return s.SettingsIn(folders[0], names), nil
}

// SettingsIn is Settings for one of ConfigFolders; "" holds nothing.
func (s *Store) SettingsIn(folder string, names []string) map[string][]byte {
	settings := map[string][]byte{}
	if folder == "" {
		return settings
	}
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(s.root, folder, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			data = []byte(store.UnreadableSetting)
		}
		settings[name] = data
	}
	return settings
}
