package doctor

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// guardedFolders are those of the home folder that macOS opens only to programs with a grant.
var guardedFolders = []string{"Documents", "Desktop", "Downloads", "Library/CloudStorage", "Library/Mobile Documents"}

// Privacy warns of a vault that macOS may keep from program when a client starts
// it. Reading the vault from a terminal shows nothing, since that uses the terminal's grants.
func Privacy(root, program string) (check Check, guarded bool) {
	home, err := os.UserHomeDir()
	if err != nil || runtime.GOOS != "darwin" {
		return Check{}, false
	}
	return privacy(root, home, program)
}

func privacy(root, home, program string) (Check, bool) {
	for _, folder := range guardedFolders {
		if text.InFolder(text.Fold(filepath.ToSlash(root)+"/"), text.Fold(filepath.ToSlash(home)+"/"+folder)) {
			detail := "macOS guards ~/" + folder + ", and a server that Claude Desktop or launchd starts gets none of this terminal's access to it"
			return Check{"privacy", Warn, detail, privacyRemedy(program)}, true
		}
	}
	return Check{}, false
}

func privacyRemedy(program string) string {
	return "add " + program + " under System Settings > Privacy & Security > Full Disk Access, " +
		"or keep Obsidian open with its CLI on, or move the vault"
}

func program() string {
	if path, err := os.Executable(); err == nil {
		return path
	}
	return "obsidian-cli-mcp"
}
