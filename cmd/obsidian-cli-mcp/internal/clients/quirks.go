package clients

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

const claudeDesktopFile = "Claude/claude_desktop_config.json"

func claudeDesktopFolder() (string, error) {
	ordinary, err := os.UserConfigDir()
	if err != nil || runtime.GOOS != "windows" {
		return ordinary, err
	}
	return packagedOr(ordinary, filepath.Join(os.Getenv("LOCALAPPDATA"), "Packages"))
}

// packagedOr finds the private copy of the settings that Claude Desktop's MSIX
// build reads first. Without one that build reads the ordinary file, which a
// new private copy would hide.
func packagedOr(ordinary, packages string) (string, error) {
	matches, err := fs.Glob(os.DirFS(packages), "Claude_*/LocalCache/Roaming/"+claudeDesktopFile)
	switch {
	case err != nil || len(matches) == 0:
		return ordinary, err
	case len(matches) > 1:
		return "", fmt.Errorf("several installations of Claude Desktop have settings in %s: %s", packages, strings.Join(matches, ", "))
	}
	return filepath.Join(packages, strings.TrimSuffix(matches[0], claudeDesktopFile)), nil
}

var shellVariable = regexp.MustCompile(`\$[\w{]`)

func checkForGemini(entry Entry) error {
	if strings.Contains(entry.Name, "_") {
		return fmt.Errorf("a _ in a server's name breaks Gemini CLI's policy rules; use --name %s", strings.ReplaceAll(entry.Name, "_", "-"))
	}
	for _, value := range entry.Env {
		if shellVariable.MatchString(value) {
			return errors.New("the $ in " + value + " would be read as a variable by Gemini CLI; use a path without one, such as a link to it")
		}
	}
	return nil
}
