package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

// Vault is an entry in Obsidian's own list of vaults.
type Vault struct {
	// ID addresses the vault, as vault=ID, even when another shares its name.
	ID   string
	Path string
	// Open says that the vault has a window, or had one when the app last
	// quit. Addressing a vault that has none opens it.
	Open   bool
	Opened time.Time
}

// Vaults reads Obsidian's registry and returns its vaults, the last opened
// first. It runs nothing. A registry that is missing or unreadable lists none.
func Vaults() []Vault {
	var vaults []Vault
	for _, dir := range settingsDirs() {
		if data, err := os.ReadFile(filepath.Join(dir, "obsidian.json")); err == nil {
			vaults = append(vaults, parseRegistry(data)...)
		}
	}
	slices.SortFunc(vaults, func(a, b Vault) int { return cmp.Or(b.Opened.Compare(a.Opened), cmp.Compare(a.ID, b.ID)) })
	return vaults
}

func parseRegistry(data []byte) []Vault {
	var registry struct {
		Vaults map[string]struct {
			Path string  `json:"path"`
			Time float64 `json:"ts"`
			Open bool    `json:"open"`
		} `json:"vaults"`
	}
	// One field of an unexpected type leaves the others usable.
	_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &registry)
	var vaults []Vault
	for id, entry := range registry.Vaults {
		if id != "" && filepath.IsAbs(entry.Path) {
			vaults = append(vaults, Vault{ID: id, Path: filepath.Clean(entry.Path), Open: entry.Open, Opened: time.UnixMilli(int64(entry.Time))})
		}
	}
	return vaults
}

// settingsDirs are the folders where the app may keep its global settings.
func settingsDirs() []string {
	home := getenv("HOME")
	switch runtime.GOOS {
	case "darwin":
		return []string{home + "/Library/Application Support/obsidian"}
	case "windows":
		return []string{filepath.Join(os.Getenv("APPDATA"), "obsidian")}
	}
	return []string{
		cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config") + "/obsidian",
		home + "/.var/app/md.obsidian.Obsidian/config/obsidian",
		home + "/snap/obsidian/current/.config/obsidian",
	}
}
