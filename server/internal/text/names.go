// Package text holds what every layer must agree on when it compares or takes
// apart a name: which names are one name, which folder holds a path, and what
// the parts of a wikilink are. It imports nothing of ours.
//
// Two other foldings differ from Fold on purpose. Search also drops accents,
// since a reader may not type them. Path policy folds more than any disk does,
// so that no spelling slips past a rule.
package text

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold gives the same result for the paths and tags that Obsidian, or a disk
// that ignores case, would take for one. It ignores letter case and Unicode
// form, but not accents.
func Fold(name string) string {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			name = strings.ReplaceAll(norm.NFC.String(name), "\u00a0", " ")
			break
		}
	}
	return strings.ToLower(name)
}

// FolderOf returns the folder that holds a path of the vault; the root is "".
func FolderOf(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }

// InFolder reports whether path lies in folder, at any depth.
func InFolder(path, folder string) bool {
	return folder == "" || len(path) > len(folder) && path[len(folder)] == '/' && strings.HasPrefix(path, folder)
}
