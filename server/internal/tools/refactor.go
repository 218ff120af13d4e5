package tools

import (
	"context"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/relink"
)

type tagRenameInput struct {
	From string `json:"from" doc:"With or without #"`
	To   string `json:"to"`
	Preview
}

var tagRename = EditWith[tagRenameInput, replacements]{
	Name:  "tag_rename",
	Doc:   "Rename a tag and the tags nested under it across the vault, in bodies and properties, as one change.",
	Hints: Hints{Destructive: true},
	Plan: func(ctx context.Context, d *Draft, in tagRenameInput) (result replacements, err error) {
		from, to := strings.TrimPrefix(strings.TrimSpace(in.From), "#"), strings.TrimPrefix(strings.TrimSpace(in.To), "#")
		if !markdown.ValidTag(to) || strings.Contains("/"+to+"/", "//") {
			return result, noteFault(markdown.InvalidTag(to))
		}
		if from == "" || from == to {
			return result, fault.InvalidArgument.Errorf("from and to must be two different tags; vault_tags lists them")
		}
		rename := relink.Tag{From: from, To: to}
		files, err := d.Gather(ctx, func(indexed *index.View) []string {
			for _, tag := range indexed.Tags(index.Area{}, "") {
				rename.All = append(rename.All, tag.Tag)
			}
			return indexed.Tagged(from)
		})
		if err != nil {
			return result, err
		}
		err = editEach(d, files, func(file *vault.File, text string) (string, error) {
			if format.Extension(file.Path()) != vault.Note { // only notes have tags
				return text, nil
			}
			edited, renamed, err := markdown.RenameTag(text, from, to)
			result.Replacements += renamed
			return edited, err
		})
		if err == nil && result.Replacements == 0 {
			err = fault.NotFound.Errorf("no note has a tag %.120q to rename; vault_tags lists the tags", from)
		}
		if err != nil {
			return result, err
		}
		return result, d.FollowQueries(ctx, rename)
	},
}

type headingRenameInput struct {
	Path    string `json:"path"`
	Heading string `json:"heading" doc:"A#B is B under A"`
	Name    string `json:"name" doc:"Its new text"`
	Guarded
}

var headingRename = Edit[headingRenameInput]{
	Name:  "heading_rename",
	Doc:   "Rename a heading and update every link to it, as one change.",
	Hints: Hints{Destructive: true},
	Plan: func(ctx context.Context, d *Draft, in headingRenameInput) error {
		note, err := d.Open(ctx, in.Path, vault.Note)
		if err != nil {
			return err
		}
		rename, err := markdown.RenameHeading(note.Text(), in.Heading, in.Name)
		if err != nil {
			return noteFault(err)
		}
		if rename.Text == note.Text() {
			return nil
		}
		if err := note.SetText(rename.Text); err != nil {
			return err
		}
		_, err = d.Redirect(ctx, []string{note.Path()}, func(move *relink.Move) error {
			move.Follow = func(place relink.Place, _ string) (_ relink.Place, err error) {
				if place.File == note.Path() {
					place.Subpath, err = rename.Follow(place.Subpath)
				}
				return place, err
			}
			return nil
		})
		return err
	},
}

// editEach edits the Markdown of notes, and of canvases' text cards.
func editEach(d *Draft, files []*vault.File, edit func(file *vault.File, text string) (string, error)) error {
	if d.Restricted() {
		d.Warn("path rules apply: any hidden files were left alone, and still use the old name")
	}
	for _, file := range files {
		text, err := format.Of(file.Path()).Text.EditMarkdown(file.Text(), func(piece string) (string, error) {
			return edit(file, piece)
		})
		if err := setEdited(file, text, err); err != nil {
			return err
		}
	}
	return nil
}

// setEdited stores an edit's result, or names the file in its error.
func setEdited(file *vault.File, text string, err error) error {
	if err != nil {
		return inFile(file.Path(), err)
	}
	return file.SetText(text)
}
