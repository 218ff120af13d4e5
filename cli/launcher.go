package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
)

// IsLauncher reports whether binary may be the app itself, or something that
// starts it. Before installer 1.12.7 the app was the CLI, and many packages wrap
// it in a script. Unlike the native client these start Obsidian when it is not
// running, so they are run only on proof of life.
func IsLauncher(binary string) bool {
	if dir := filepath.Dir(binary); dir == "/usr/bin" || dir == "/snap/bin" || strings.Contains(dir, "flatpak") {
		return true
	}
	target, err := filepath.EvalSymlinks(binary)
	if err != nil {
		return false
	}
	dir, name := filepath.Split(strings.ToLower(target))
	switch filepath.Ext(name) {
	case ".appimage", ".bat", ".cmd":
		return true
	}
	isApp := strings.HasSuffix(dir, "/contents/macos/") || exists(filepath.Join(filepath.Dir(target), "resources", "app.asar"))
	return isApp && (name == "obsidian" || name == "obsidian.exe") || isScript(target)
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [2]byte
	_, err = io.ReadFull(file, start[:])
	return err == nil && string(start[:]) == "#!"
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
