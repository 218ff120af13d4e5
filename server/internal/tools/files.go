package tools

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

type moveInput struct {
	Path string `json:"path"`
	To   string `json:"to" doc:"A folder (existing, or ending in /) or the new path"`
	Guarded
}

var fileMove = Edit[moveInput]{
	Name:   "file_move",
	Doc:    "Move any file or folder. Every link to and from it keeps working.",
	Traits: Traits{Presets: Full, Paths: []string{"to"}},
	Plan: func(ctx context.Context, d *Draft, in moveInput) error {
		return d.Move(ctx, in.Path, vault.AnyFile, in.To)
	},
}

var noteMove = Edit[moveInput]{
	Name:   "note_move",
	Doc:    "Move a note. Every link to and from it keeps working.",
	Traits: Traits{Presets: Full, Paths: []string{"to"}},
	Plan: func(ctx context.Context, d *Draft, in moveInput) error {
		return d.Move(ctx, in.Path, vault.Note, in.To)
	},
}

type renameInput struct {
	Path string `json:"path"`
	Name string `json:"name" doc:"The new name; the extension is kept"`
	Guarded
}

var fileRename = Edit[renameInput]{
	Name:   "file_rename",
	Doc:    "Rename any file or folder in place. Links to it follow.",
	Traits: Traits{Presets: Full, Paths: []string{"name"}},
	Plan: func(ctx context.Context, d *Draft, in renameInput) error {
		return d.Rename(ctx, in.Path, vault.AnyFile, in.Name)
	},
}

var noteRename = Edit[renameInput]{
	Name:   "note_rename",
	Doc:    "Rename a note in place. Links to it follow.",
	Traits: Traits{Presets: Full, Paths: []string{"name"}},
	Plan: func(ctx context.Context, d *Draft, in renameInput) error {
		return d.Rename(ctx, in.Path, vault.Note, in.Name)
	},
}

type fileDeleteInput struct {
	Path string `json:"path"`
	// The schema cannot require it, since a dry run goes without.
	Confirm bool `json:"confirm,omitzero" doc:"Must be true, except in a dry run"`
	Guarded
}

var fileDelete = Edit[fileDeleteInput]{
	Name:   "file_delete",
	Doc:    "Delete one file of any type, to the vault's trash unless the server is set to erase.",
	Hints:  Hints{Destructive: true, Idempotent: true},
	Traits: Traits{Presets: Full},
	Plan: func(ctx context.Context, d *Draft, in fileDeleteInput) error {
		if err := d.Delete(ctx, in.Path, vault.AnyFile); err != nil || in.Confirm || d.DryRun() {
			return err
		}
		return fault.InvalidArgument.Errorf(`file_delete needs "confirm": true; pass dryRun first to see what it would do`)
	},
}

type noteDeleteInput struct {
	Path string `json:"path"`
	Guarded
}

var noteDelete = Edit[noteDeleteInput]{
	Name:   "note_delete",
	Doc:    "Delete a note, to the vault's trash unless the server is set to erase. Warns of the links that it breaks.",
	Hints:  Hints{Destructive: true, Idempotent: true},
	Traits: Traits{Presets: Full},
	Plan: func(ctx context.Context, d *Draft, in noteDeleteInput) error {
		return d.Delete(ctx, in.Path, vault.Note)
	},
}

type folderCreateInput struct {
	Path string `json:"path"`
	Preview
}

var folderCreate = Edit[folderCreateInput]{
	Name:   "folder_create",
	Doc:    "Create a folder and those above it. Succeeds if it is already there.",
	Hints:  Hints{Idempotent: true},
	Traits: Traits{Presets: Full},
	Plan:   func(ctx context.Context, d *Draft, in folderCreateInput) error { return d.MakeFolder(ctx, in.Path) },
}
