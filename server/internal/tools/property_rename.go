package tools

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/dataview"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/relink"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/settings"
)

type propertyRenameInput struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Folder string `json:"folder,omitzero"`
	Preview
}

var propertyRename = EditWith[propertyRenameInput, replacements]{
	Name:   "property_rename",
	Doc:    "Rename a property in every note, and in the bases and queries that name it, as one change.",
	Hints:  Hints{Destructive: true},
	Traits: Traits{Brief: true},
	Plan: func(ctx context.Context, d *Draft, in propertyRenameInput) (result replacements, err error) {
		rename := relink.Property{From: strings.TrimSpace(in.From), To: strings.TrimSpace(in.To)}
		if rename.From == "" || rename.To == "" || rename.From == rename.To || strings.ContainsFunc(rename.To, unicode.IsControl) {
			return result, fault.InvalidArgument.Errorf("from and to must be two different names, of one line each; vault_properties lists them")
		}
		folder, err := d.Folder(ctx, in.Folder)
		if err != nil {
			return result, err
		}
		withFields, err := d.Enabled(ctx, settings.DataviewID)
		if err != nil {
			return result, err
		}
		notes, err := d.Gather(ctx, func(v *index.View) []string { return notesWith(v, rename) })
		if err != nil {
			return result, err
		}
		var keptFields []string
		for _, note := range notes {
			if format.Extension(note.Path()) != format.Note {
				continue
			}
			before := note.Text()
			edited, count, err := renameKey(before, rename)
			renamed, fields := dataview.RenameField(edited, rename.From, rename.To)
			switch {
			case !text.InFolder(note.Path(), folder):
				rename.Partial = rename.Partial || count > 0 || err != nil || withFields && fields > 0
				continue
			case withFields:
				if _, readable := dataview.RenameField(renamed, rename.To, rename.From); readable < fields {
					err = fmt.Errorf("an inline field cannot be called %.120q; use letters, digits, spaces, - and _", rename.To)
				}
				if hasBoth(before, rename) {
					err = fmt.Errorf("with its inline fields, the note has both %.120q and %.120q; remove one of them first", rename.From, rename.To)
				}
				edited, count = renamed, count+fields
			case fields > 0:
				keptFields = append(keptFields, strconv.Quote(note.Path()))
			}
			if err := setEdited(note, edited, err); err != nil {
				return result, err
			}
			result.Replacements += count
		}
		if result.Replacements == 0 {
			return result, fault.NotFound.Errorf("no note has a property %.120q to rename; vault_properties lists them", rename.From)
		}
		if keptFields != nil {
			d.Warn("Dataview is not enabled, so inline fields keep the old name, in %s", text.Some(keptFields))
		}
		if owner := reservedBy[text.Fold(rename.From)]; owner != "" && text.Fold(rename.From) != text.Fold(rename.To) {
			d.Warn("%s gives %q a meaning of its own, which %q does not have", owner, rename.From, rename.To)
		}
		if d.Restricted() {
			d.Warn("path rules apply: any hidden files were left alone, and still use the old name")
		}
		return result, d.FollowQueries(ctx, rename)
	},
}

var reservedBy = map[string]string{
	"tags": "Obsidian", "aliases": "Obsidian", "cssclasses": "Obsidian", "kanban-plugin": "Kanban", "excalidraw-plugin": "Excalidraw",
}

// hasBoth reports whether a rename would give Dataview one list in place of a note's two fields.
func hasBoth(note string, rename relink.Property) bool {
	if !strings.Contains(note, "::") || dataview.SameField(rename.From, rename.To) {
		return false
	}
	has := func(name string) bool {
		_, fields := dataview.RenameField(note, name, "")
		_, isKey := markdown.Scan(note).Properties.Get(name)
		return isKey || fields > 0
	}
	return has(rename.To) && has(rename.From)
}

// notesWith lists the notes that have a property, or an inline field of its name.
func notesWith(v *index.View, rename relink.Property) (paths []string) {
	for id := range v.InOrder(index.Area{}) {
		note := v.Note(id)
		_, has := note.Properties().Get(rename.From)
		if !has && format.Extension(note.Path()) == format.Note {
			_, fields := dataview.RenameField(note.PeekText(), rename.From, rename.To)
			has = fields > 0
		}
		if has {
			paths = append(paths, note.Path())
		}
	}
	return paths
}

// renameKey renames the property of a note that has it. FollowQueries warns of frontmatter that cannot be read.
func renameKey(text string, rename relink.Property) (edited string, count int, err error) {
	if _, has := markdown.Scan(text).Properties.Get(rename.From); !has {
		return text, 0, nil
	}
	if edited, err = markdown.RenameProperty(text, rename.From, rename.To); err == nil && edited != text {
		count = 1
	}
	return edited, count, err
}
