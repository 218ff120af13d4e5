package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

type noteMergeInput struct {
	Path string `json:"path" doc:"The note that goes"`
	Into string `json:"into" doc:"The note that stays"`
	Guarded
}

var noteMerge = Edit[noteMergeInput]{
	Name:   "note_merge",
	Doc:    "Add a note's text and properties to another, point its links there, and put it in the trash.",
	Hints:  Hints{Destructive: true},
	Traits: Traits{Paths: []string{"into"}, Brief: true},
	Plan: func(ctx context.Context, d *Draft, in noteMergeInput) error {
		if !d.MayUse(noteDelete.Name) {
			return fault.Denied.Errorf("merging deletes a note, and this caller lacks %s; see preset and tools in the settings", noteDelete.Name)
		}
		source, err := openToMerge(ctx, d, in.Path, markdown.Board, markdown.Drawing)
		if err != nil {
			return err
		}
		into, err := openToMerge(ctx, d, in.Into, markdown.Board)
		if err != nil {
			return err
		}
		if into == source {
			return fault.InvalidArgument.Errorf("path and into are both %q; name two notes", into.Path())
		}
		from := source.Path()
		_, relinked, err := transfer{
			source: source, to: into.Path(), place: markdown.AtEnd, whole: true,
			open: func() (*vault.File, error) { return into, nil },
			cut: func(text string) (string, *markdown.Passage, error) {
				return "", markdown.WholeBody(markdown.Scan(text)), nil
			},
		}.run(ctx, d)
		if err != nil {
			return err
		}
		merged, clashes, err := markdown.MergeProperties(into.Text(), markdown.Scan(relinked).Properties)
		if len(clashes) > 0 {
			d.Warn("the notes disagree on these properties, so %q now lists both values: %s", into.Path(), strings.Join(clashes, ", "))
		}
		if err := setEdited(into, merged, err); err != nil {
			return err
		}
		if markdown.HasYAMLComment(relinked) {
			d.Warn("the comments among the properties of %q were not taken over; they are in the trash with it", from)
		}
		return warnOfOwnEmbed(ctx, d, into)
	},
}

// warnOfOwnEmbed is for two notes of which one embedded the other.
func warnOfOwnEmbed(ctx context.Context, d *Draft, note *vault.File) error {
	resolver, err := d.Resolver(ctx)
	if err != nil {
		return err
	}
	for _, link := range markdown.Scan(note.Text()).Links {
		if file, _ := resolver.Resolve(link.Target, note.Path()); link.Embed && link.Subpath == "" && file == note.Path() {
			d.Warn("%q now embeds itself, on line %d; remove that embed", note.Path(), link.Line)
			break
		}
	}
	return nil
}

// openToMerge opens a note whose properties can be read, and that is of none of the refused kinds.
func openToMerge(ctx context.Context, d *Draft, name string, refused ...markdown.NoteKind) (*vault.File, error) {
	note, err := d.Open(ctx, name, vault.Note)
	if err != nil {
		return nil, err
	}
	doc := markdown.Scan(note.Text())
	if slices.Contains(refused, doc.Kind) {
		return nil, fault.InvalidArgument.Errorf("%q belongs to the %s plugin, which would lose part of a merged note; "+
			"move its parts with note_extract or task_move", note.Path(), doc.Kind)
	}
	if err := doc.FrontmatterError(); err != nil {
		return nil, fault.InvalidArgument.Errorf("in %q: %w; mend those lines first", note.Path(), err)
	}
	return note, nil
}
