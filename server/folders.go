package server

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
)

const programName = "obsidian-cli-mcp"

// folders are where the server keeps its own files.
type folders struct{ state, locks, cache string }

// findFolders puts the locks by the home folder alone. Clients pass on few
// other variables, and two servers that disagreed on the place would not take turns.
func findFolders(stateDir string) (folders, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		account, err := user.Current()
		if err != nil {
			return folders{}, fmt.Errorf("the home folder is unknown (%w); set HOME", err)
		}
		home = account.HomeDir
	}
	fixed := filepath.Join(home, ".local", "state", programName)
	usual := fixed
	cache := filepath.Join(home, ".cache", programName)
	if xdg := os.Getenv("XDG_CACHE_HOME"); filepath.IsAbs(xdg) {
		cache = filepath.Join(xdg, programName)
	}
	switch xdg := os.Getenv("XDG_STATE_HOME"); {
	case runtime.GOOS == "darwin":
		fixed = filepath.Join(home, "Library", "Application Support", programName)
		usual, cache = fixed, filepath.Join(home, "Library", "Caches", programName)
	case runtime.GOOS == "windows":
		fixed = filepath.Join(home, "AppData", "Local", programName)
		usual, cache = fixed, filepath.Join(fixed, "cache")
	case filepath.IsAbs(xdg):
		usual = filepath.Join(xdg, programName)
	}
	state, err := filepath.Abs(cmp.Or(stateDir, usual))
	return folders{state: state, locks: filepath.Join(fixed, "locks"), cache: cache}, err
}
