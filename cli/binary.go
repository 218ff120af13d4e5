package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const socketName = ".obsidian-cli.sock"

// Binary returns the CLI's absolute path. While there is none, it looks again
// on each call and returns ErrNotRun.
func (c *Client) Binary() (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.binary != "" {
		return c.binary, nil
	}
	candidates := []string{c.options.Binary}
	if c.options.Binary == "" {
		candidates = usualPlaces()
	}
	for _, candidate := range candidates {
		path, err := exec.LookPath(candidate)
		if err == nil {
			path, err = filepath.Abs(path)
		}
		if err == nil {
			c.binary = path
			return path, nil
		}
	}
	if c.options.Binary != "" {
		return "", fmt.Errorf("%w: the Obsidian CLI %q is missing or not executable", ErrNotRun, c.options.Binary)
	}
	return "", fmt.Errorf("%w: the obsidian command is not installed; turn on the command line interface in Obsidian's Settings > General > Advanced", ErrNotRun)
}

func (c *Client) forgetBinary() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.binary = ""
}

// usualPlaces goes beyond PATH, which desktop apps and launchd cut short.
func usualPlaces() []string {
	switch runtime.GOOS {
	case "darwin":
		const bundled = "/Applications/Obsidian.app/Contents/MacOS/obsidian-cli"
		return []string{"obsidian", "/usr/local/bin/obsidian", bundled, getenv("HOME") + bundled}
	case "windows":
		// Obsidian.exe, beside it, prints nothing.
		return []string{
			"obsidian.com", "obsidian",
			filepath.Join(os.Getenv("LOCALAPPDATA"), "Programs", "Obsidian", "Obsidian.com"),
			filepath.Join(os.Getenv("LOCALAPPDATA"), "Obsidian", "Obsidian.com"),
			filepath.Join(os.Getenv("ProgramFiles"), "Obsidian", "Obsidian.com"),
		}
	}
	return []string{"obsidian", getenv("HOME") + "/.local/bin/obsidian"}
}

// startsApp reports whether binary looks like the app itself or a package's
// launcher for it. Before installer 1.12.7 that was the CLI, and unlike the
// native client it starts Obsidian when Obsidian is not running.
func startsApp(binary string) bool {
	if dir := filepath.Dir(binary); dir == "/usr/bin" || dir == "/snap/bin" || strings.Contains(dir, "flatpak") {
		return true
	}
	target, err := filepath.EvalSymlinks(binary)
	if err != nil {
		return false
	}
	dir, name := filepath.Split(strings.ToLower(target))
	switch name {
	case "obsidian", "obsidian.exe":
		return strings.HasSuffix(dir, "/contents/macos/") || exists(filepath.Join(filepath.Dir(target), "resources", "app.asar"))
	}
	return strings.HasSuffix(name, ".appimage")
}

// appRunning looks for the files that a running Obsidian keeps: the CLI's
// socket, or Electron's single-instance lock.
func appRunning() bool {
	signs := []string{getenv("HOME") + "/" + socketName, getenv("XDG_RUNTIME_DIR") + "/" + socketName}
	for _, dir := range settingsDirs() {
		signs = append(signs, filepath.Join(dir, "SingletonLock"), filepath.Join(dir, "lockfile"))
	}
	return slices.ContainsFunc(signs, exists)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
