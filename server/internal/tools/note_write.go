package tools

import (
	"context"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

// propertySet is a "properties" argument: any names, with typed values.
type propertySet struct{ markdown.Properties }

// Shape implements schema.Shaped.
func (propertySet) Shape() any {
	return struct {
		Tags []string `json:"tags,omitzero"`
	}{}
}

type noteCreateInput struct {
	Name       string      `json:"name,omitzero" doc:"Title; alone, it goes where the vault puts new notes"`
	Path       string      `json:"path,omitzero" doc:"Instead of name, the whole path"`
	Folder     string      `json:"folder,omitzero"`
	Content    string      `json:"content,omitzero" doc:"Markdown; follows the template"`
	Properties propertySet `json:"properties,omitzero" doc:"Frontmatter: any names, typed values"`
	Template   string      `json:"template,omitzero" doc:"A template's name or path"`
	Date       string      `json:"date,omitzero" doc:"The template's {{date}}; default today"`
	Overwrite  bool        `json:"overwrite,omitzero"`
	Guarded
}

var noteCreate = Edit[noteCreateInput]{
	Name:   "note_create",
	Doc:    "Create a note and its folders, optionally from a template. Replaces an existing note only with overwrite.",
	Hints:  Hints{Destructive: true, Idempotent: true},
	Traits: Traits{Presets: Full | SafeLocal, Paths: []string{"name"}},
	Plan: func(ctx context.Context, d *Draft, in noteCreateInput) error {
		name, err := in.destination(ctx, d)
		if err != nil {
			return err
		}
		text, err := in.text(ctx, d, name)
		if err != nil {
			return err
		}
		if err := markdown.Scan(text).FrontmatterError(); err != nil {
			d.Warn("Obsidian will not read this note's properties: %s", clip(err.Error(), 200))
		}
		_, err = d.Create(ctx, name, vault.Note, []byte(text), in.Overwrite)
		return err
	},
}

func (in noteCreateInput) destination(ctx context.Context, d *Draft) (string, error) {
	if (in.Name == "") == (in.Path == "") {
		return "", fault.InvalidArgument.Errorf(`give either "name", such as Plan, or "path", such as Projects/Plan.md`)
	}
	name := in.Path + strings.TrimSpace(in.Name)
	if _, err := vault.Clean(name); err != nil {
		return "", err
	}
	folder := in.Folder
	if in.Path == "" && folder == "" && !strings.Contains(name, "/") {
		settings, err := d.App(ctx)
		if err != nil {
			return "", err
		}
		folder = settings.NewNoteFolder()
	}
	folder, err := vault.CleanFolder(folder)
	if err != nil || folder == "" || strings.HasPrefix(in.Path, folder+"/") {
		return name, err
	}
	return folder + "/" + name, nil
}

func (in noteCreateInput) text(ctx context.Context, d *Draft, name string) (string, error) {
	day, err := ParseDay(in.Date)
	if err != nil {
		return "", err
	}
	text := in.Content
	if in.Template != "" {
		if format.Extension(name) != vault.Note {
			name += vault.Note
		}
		if text, err = fromTemplate(ctx, d, in.Template, name, day); err != nil {
			return "", err
		}
	}
	if len(in.Properties.Properties) > 0 {
		if text, err = markdown.SetProperties(text, in.Properties.Properties); err != nil {
			return "", noteFault(err)
		}
	}
	if in.Template != "" && in.Content != "" {
		text, err = markdown.Append(text, in.Content, "", false)
	}
	return text, noteFault(err)
}

type noteAppendInput struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	Heading string `json:"heading,omitzero" doc:"Add at the end of this section"`
	Inline  bool   `json:"inline,omitzero" doc:"Continue the last line"`
	Guarded
}

var noteAppend = Edit[noteAppendInput]{
	Name:   "note_append",
	Doc:    "Add Markdown at the end of an existing note or of one section.",
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in noteAppendInput) error {
		return editNote(ctx, d, in.Path, func(text string) (string, error) {
			return markdown.Append(text, in.Content, in.Heading, in.Inline)
		})
	},
}

// editNote applies one of the markdown package's edits to a note.
func editNote(ctx context.Context, d *Draft, name string, edit func(text string) (string, error)) error {
	note, err := openNote(ctx, d, name)
	if err != nil {
		return err
	}
	edited, err := edit(note.Text())
	if err != nil {
		return noteFault(err)
	}
	return note.SetText(edited)
}
