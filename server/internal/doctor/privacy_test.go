package doctor

import (
	"strings"
	"testing"
)

func TestTheFoldersThatMacOSGuards(t *testing.T) {
	for root, want := range map[string]bool{
		"/Users/ann/Documents":       true,
		"/Users/ann/desktop/Notes":   true,
		"/Users/ann/Documents old":   false,
		"/Users/ann/Notes/Documents": false,
		"/Users/ann/Library/Mobile Documents/iCloud~md~obsidian/Documents/Notes": true,
	} {
		check, guarded := privacy(root, "/Users/ann", "/opt/bin/server")
		if guarded != want || guarded && !strings.Contains(check.Remedy, "/opt/bin/server") {
			t.Errorf("%s: %t, %q", root, guarded, check)
		}
	}
}
