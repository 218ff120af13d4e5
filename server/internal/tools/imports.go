package tools

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
)

var importHints = Hints{Destructive: true, OpenWorld: true}

// Collision is embedded in the input of a tool that imports.
type Collision struct {
	Collision string `json:"collision,omitzero" enum:"increment,error,overwrite"`
}

// put creates an imported file, at or beside destination.
func (c Collision) put(ctx context.Context, d *Draft, destination string, data []byte) (*vault.File, error) {
	rule := cmp.Or(c.Collision, d.Imports.Collision)
	if rule == "increment" {
		var err error
		if destination, err = d.FreePath(ctx, destination); err != nil {
			return nil, err
		}
	}
	return d.Create(ctx, destination, vault.AnyFile, data, rule == "overwrite")
}

type fileImportInput struct {
	SourcePath string `json:"sourcePath" doc:"Absolute path under an allowed root"`
	Path       string `json:"path" doc:"Where in the vault: a path, or a folder"`
	Collision
	Guarded
}

var fileImport = Edit[fileImportInput]{
	Name:   "file_import",
	Doc:    "Copy a file from the server's machine into the vault.",
	Hints:  importHints,
	Traits: Traits{Presets: Full},
	Plan: func(ctx context.Context, d *Draft, in fileImportInput) error {
		destination, err := d.Into(ctx, in.Path, filepath.Base(in.SourcePath))
		if err != nil {
			return err
		}
		data, err := readSource(d, "file_import", in.SourcePath)
		if err == nil {
			_, err = in.put(ctx, d, destination, data)
		}
		return err
	},
}

// Attachment is embedded in the input of a tool that imports an attachment.
type Attachment struct {
	SourcePath string `json:"sourcePath,omitzero" doc:"Absolute path under an allowed root"`
	Data       string `json:"data,omitzero" doc:"Instead of sourcePath: base64, with name"`
	Name       string `json:"name,omitzero" doc:"File name in the vault"`
	Collision
}

type embedResult struct {
	Embed          string `json:"embed"`
	AttachmentPath string `json:"attachmentPath"`
}

// bring puts the attachment where the vault keeps those of a note.
func (a Attachment) bring(ctx context.Context, d *Draft, tool, note string) (embedResult, error) {
	name, data, err := a.content(d, tool)
	if err != nil {
		return embedResult{}, err
	}
	settings, err := d.App(ctx)
	if err != nil {
		return embedResult{}, err
	}
	file, err := a.put(ctx, d, path.Join(settings.AttachmentFolder(note), name), data)
	if err != nil {
		return embedResult{}, err
	}
	embed, err := d.Embed(ctx, file.Path(), note, "")
	return embedResult{Embed: embed, AttachmentPath: file.Path()}, err
}

func (a Attachment) content(d *Draft, tool string) (name string, data []byte, err error) {
	name = strings.TrimSpace(a.Name)
	switch {
	case (a.SourcePath == "") == (a.Data == ""):
		return "", nil, fault.InvalidArgument.Errorf(`give either "sourcePath", or "data" (base64) with "name"`)
	case strings.ContainsAny(name, `/\`) || name == "." || name == "..":
		return "", nil, fault.InvalidArgument.Errorf("the name %q holds a folder; give only a file name, or choose the place with file_import", name)
	case a.Data != "":
		data, err = decodeAttachment(a.Data, name, d.Imports.MaxBytes)
		return name, data, err
	}
	if data, err = readSource(d, tool, a.SourcePath); err != nil {
		return "", nil, err
	}
	if name = cmp.Or(name, filepath.Base(a.SourcePath)); !format.Of(name).Attachment {
		name, err = naming.WithExtension(name, filepath.Ext(a.SourcePath))
	}
	return name, data, err
}

type attachmentImportInput struct {
	Attachment
	NotePath string `json:"notePath,omitzero" doc:"The note that it is meant for"`
	Guarded
}

var attachmentImport = EditWith[attachmentImportInput, embedResult]{
	Name:   "attachment_import",
	Doc:    "Import a file to where the vault keeps attachments, and return its embed. To embed it as well, use note_attach.",
	Hints:  importHints,
	Traits: Traits{Presets: Full, Paths: []string{"name"}},
	Plan: func(ctx context.Context, d *Draft, in attachmentImportInput) (_ embedResult, err error) {
		if in.NotePath != "" {
			if in.NotePath, err = d.Resolve(ctx, in.NotePath, vault.AnyFile); err != nil {
				return embedResult{}, err
			}
		}
		return in.bring(ctx, d, "attachment_import", in.NotePath)
	},
}

type noteAttachInput struct {
	Path string `json:"path"`
	Attachment
	Heading string `json:"heading,omitzero"`
	Guarded
}

var noteAttach = EditWith[noteAttachInput, embedResult]{
	Name:   "note_attach",
	Doc:    "Import an attachment and embed it at the end of a note or section, as one change.",
	Hints:  importHints,
	Traits: Traits{Presets: Full, Paths: []string{"name"}},
	Plan: func(ctx context.Context, d *Draft, in noteAttachInput) (embedResult, error) {
		note, err := openNote(ctx, d, in.Path)
		if err != nil {
			return embedResult{}, err
		}
		result, err := in.bring(ctx, d, "note_attach", note.Path())
		if err != nil {
			return embedResult{}, err
		}
		return result, appendEmbed(note, result.Embed, in.Heading)
	},
}

type attachmentEmbedInput struct {
	Path           string `json:"path"`
	AttachmentPath string `json:"attachmentPath"`
	Heading        string `json:"heading,omitzero"`
	Width          int    `json:"width,omitzero" min:"1"`
	Guarded
}

var attachmentEmbed = EditWith[attachmentEmbedInput, embedResult]{
	Name:   "attachment_embed",
	Doc:    "Embed a file of the vault at the end of a note or section.",
	Traits: Traits{Presets: Full},
	Plan: func(ctx context.Context, d *Draft, in attachmentEmbedInput) (result embedResult, err error) {
		note, err := openNote(ctx, d, in.Path)
		if err != nil {
			return result, err
		}
		if result.AttachmentPath, err = d.Resolve(ctx, in.AttachmentPath, vault.AnyFile); err != nil {
			return result, err
		}
		var size string
		if in.Width > 0 {
			size = strconv.Itoa(in.Width)
		}
		if result.Embed, err = d.Embed(ctx, result.AttachmentPath, note.Path(), size); err != nil {
			return result, err
		}
		return result, appendEmbed(note, result.Embed, in.Heading)
	},
}

func appendEmbed(note *vault.File, embed, heading string) error {
	text, err := markdown.Append(note.Text(), embed, heading, false)
	if err != nil {
		return noteFault(err)
	}
	return note.SetText(text)
}
