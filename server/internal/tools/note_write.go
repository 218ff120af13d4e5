package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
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
	Content    *string     `json:"content,omitzero" doc:"Markdown; follows the template"`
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
		if err := markdown.ScanFrontmatter(text).FrontmatterError(); err != nil {
			d.Warn("Obsidian will not read this note's properties: %s", clip(err.Error(), 200))
		}
		if trimmed := withoutLeadingLines(text); trimmed != text {
			d.Warn("Obsidian will not read this note's properties: a blank line comes before their --- line; remove it")
		}
		emptying := in.checkNotEmptying(ctx, d, name)
		_, err = d.Create(ctx, name, vault.Note, []byte(text), in.Overwrite)
		return cmp.Or(err, emptying)
	},
}

func (in noteCreateInput) destination(ctx context.Context, d *Draft) (string, error) {
	if (in.Name == "") == (in.Path == "") {
		return "", fault.InvalidArgument.Errorf(`give either "name", such as Plan, or "path", such as Projects/Plan.md`)
	}
	name := in.Path + strings.TrimSpace(in.Name)
	if _, err := naming.Clean(name); err != nil {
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
	folder, err := naming.CleanFolder(folder)
	if err != nil || folder == "" || strings.HasPrefix(in.Path, folder+"/") {
		return name, err
	}
	return folder + "/" + name, nil
}

// checkNotEmptying refuses a call that has most likely lost its content on the way.
func (in noteCreateInput) checkNotEmptying(ctx context.Context, d *Draft, name string) error {
	if !in.Overwrite || in.Content != nil || in.Template != "" || len(in.Properties.Properties) > 0 {
		return nil
	}
	spelt, exists, _ := d.Exists(ctx, notePath(name)) // Create explains what is wrong with the name
	if !exists {
		return nil
	}
	if old, err := d.Read(ctx, spelt, vault.Note); err == nil && old.Text == "" {
		return nil
	}
	return fault.InvalidArgument.Errorf(`overwrite with no content, template or properties would empty %q; give the new content, or content "" to empty it`, spelt)
}

func notePath(name string) string {
	cleaned, _ := naming.Clean(name)
	if format.Extension(cleaned) != vault.Note {
		return cleaned + vault.Note
	}
	return cleaned
}

// text puts the template, the content and the properties together, under one frontmatter block.
func (in noteCreateInput) text(ctx context.Context, d *Draft, name string) (string, error) {
	day, err := d.parseDay(in.Date)
	if err != nil {
		return "", err
	}
	var content string
	if in.Content != nil {
		content = *in.Content
	}
	if in.Template != "" || len(in.Properties.Properties) > 0 {
		content = withoutLeadingLines(content)
	}
	own := markdown.Scan(content)
	start, err := in.template(ctx, d, notePath(name), day, own)
	if err != nil {
		return "", err
	}
	if start != "" {
		hasOwn := len(in.Properties.Properties)+len(own.Properties) > 0
		if err := markdown.ScanFrontmatter(start).FrontmatterError(); err != nil && hasOwn {
			return "", fault.InvalidArgument.Errorf("properties cannot join those of the filled template, since %w; "+
				"mend the template, or leave the properties out", err)
		}
		content, err = underTemplate(start, own)
	}
	if err == nil && len(in.Properties.Properties) > 0 {
		content, err = markdown.SetProperties(content, in.Properties.Properties)
	}
	return content, noteFault(err)
}

// template returns the filled template that was asked for or, for an empty new note, Templater's for its folder.
func (in noteCreateInput) template(ctx context.Context, d *Draft, path string, day time.Time, own *markdown.Doc) (string, error) {
	if in.Template == "" {
		if own.Text[own.Body:] != "" {
			return "", nil
		}
		if _, exists, err := d.Exists(ctx, path); exists || err != nil {
			return "", nil // Create says what is wrong, if anything is
		}
	}
	locale, err := d.Locale(ctx)
	if err != nil {
		return "", err
	}
	note := newNote{path: path, properties: slices.Concat(in.Properties.Properties, own.Properties)}
	if note.variables, err = coreVariables(ctx, d, path, day, locale); err != nil {
		return "", err
	}
	if in.Template == "" {
		return note.fromFolderTemplate(ctx, d)
	}
	return note.fromTemplate(ctx, d, in.Template)
}

// underTemplate adds a note's own text to a template's. Its properties join the
// template's: lists unite, and any other value replaces the template's.
func underTemplate(start string, own *markdown.Doc) (string, error) {
	if own.Text == "" {
		return start, nil
	}
	block, body := strings.TrimPrefix(own.Text[:own.Body], "\ufeff"), own.Text[own.Body:]
	template := markdown.ScanFrontmatter(start)
	switch {
	case block == "":
	case template.Body == 0:
		start = strings.TrimSuffix(block, "\n") + "\n" + start
	case own.FrontmatterError() != nil:
		return "", fmt.Errorf("the properties in content cannot join the template's, since %w", own.FrontmatterError())
	default:
		var edit markdown.PropertyEdit
		for _, property := range own.Properties {
			if old, _ := template.Properties.Get(property.Name); old.Kind == markdown.List && property.Value.Kind != markdown.Map {
				edit.AddValues = append(edit.AddValues, property)
			} else {
				edit.Set = append(edit.Set, property)
			}
		}
		var err error
		if start, err = markdown.EditProperties(start, edit); err != nil {
			return "", err
		}
	}
	return markdown.Append(start, body, "", false)
}

// withoutLeadingLines drops blank lines from before what would otherwise be frontmatter.
func withoutLeadingLines(content string) string {
	trimmed := strings.TrimLeft(content, "\ufeff \t\r\n")
	if !strings.HasPrefix(trimmed, "---") || !strings.Contains(content[:len(content)-len(trimmed)], "\n") || len(markdown.ScanFrontmatter(trimmed).Properties) == 0 {
		return content
	}
	return trimmed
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
