package steps

import (
	"cmp"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
)

// Effect is what a change does to one file or folder.
type Effect struct {
	Op   string // create, edit, move, trash, delete, mkdir or rmdir
	Path string
	From string
	// Before and After are the file's text. Both are empty unless it is text.
	Before, After []byte
	// Restored marks the creation of a file that was there before a delete.
	Restored bool
}

// DiffNames returns what a unified diff calls the file before and after.
func (e Effect) DiffNames() (before, after string) {
	switch e.Op {
	case "create":
		return "/dev/null", "b/" + e.Path
	case "trash", "delete":
		return "a/" + e.Path, "/dev/null"
	}
	return "a/" + cmp.Or(e.From, e.Path), "b/" + e.Path
}

// EffectOf describes a change without naming any path in the trash.
func EffectOf(file journal.File, after []byte) Effect {
	effect := Effect{Op: "edit", Path: file.To, Before: file.Image, After: after}
	switch {
	case journal.InTrash(file.To):
		effect = Effect{Op: "trash", Path: file.From, Before: file.Image}
	case file.To == "" && !journal.InTrash(file.From):
		effect = Effect{Op: "delete", Path: file.From, Before: file.Image}
	case file.From == "" || journal.InTrash(file.From):
		effect.Op, effect.Before = "create", nil
	case file.From != file.To:
		effect.Op, effect.From = "move", file.From
	}
	if !format.HasText(effect.Path) || !utf8.Valid(effect.Before) || !utf8.Valid(effect.After) {
		effect.Before, effect.After = nil, nil
	}
	return effect
}
