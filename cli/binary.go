package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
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
