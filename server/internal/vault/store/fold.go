package store

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Fold gives the same result for names that Obsidian, or a file system that
// ignores case, would take for one.
func Fold(name string) string {
	return strings.ReplaceAll(strings.ToLower(norm.NFC.String(name)), "\u00a0", " ")
}
