package tools

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

type noteExtractInput struct {
	Path      string `json:"path"`
	Heading   string `json:"heading,omitzero" doc:"It moves with its section"`
	StartLine int    `json:"startLine,omitzero" min:"1"`
	EndLine   int    `json:"endLine,omitzero" min:"1"`
	To        string `json:"to" doc:"The new note's path"`
	Leave     string `json:"leave,omitzero" enum:"link,embed,nothing" doc:"In its place; default link"`
	Guarded
}

var noteExtract = Edit[noteExtractInput]{
	Name:   "note_extract",
	Doc:    "Move a section or a range of lines to a new note, with its footnotes. Links to its headings and blocks follow.",
	Hints:  Hints{Destructive: true},
	Traits: Traits{Paths: []string{"to"}, Brief: true},
	Plan: func(ctx context.Context, d *Draft, in noteExtractInput) error {
		source, err := d.Open(ctx, in.Path, vault.Note)
		if err != nil {
			return err
		}
		first, last, err := in.lines(source.Text())
		if err != nil {
			return err
		}
		var leave string
		_, _, err = transfer{
			source: source, to: in.To, place: markdown.AtEnd,
			open: func() (note *vault.File, err error) {
				switch note, err = d.Create(ctx, in.To, vault.Note, nil, false); {
				case err != nil, in.Leave == "nothing":
				case in.Leave == "embed":
					leave, err = d.Embed(ctx, note.Path(), source.Path(), "")
				default:
					leave, err = d.Link(ctx, note.Path(), source.Path())
				}
				return note, err
			},
			cut: func(text string) (string, *markdown.Passage, error) { return markdown.Cut(text, first, last, leave) },
		}.run(ctx, d)
		return err
	},
}

func (in noteExtractInput) lines(text string) (first, last int, err error) {
	switch total := markdown.LineCount(text); {
	case in.Heading != "" && in.StartLine+in.EndLine == 0:
		section, err := markdown.Scan(text).Section(in.Heading)
		if err != nil {
			return 0, 0, noteFault(err)
		}
		return section.Heading.Line, markdown.LineAt(text, section.Body.End-1), nil
	case in.Heading != "" || in.StartLine == 0 || in.EndLine == 0:
		return 0, 0, fault.InvalidArgument.Errorf("give either heading, or startLine with endLine")
	case in.EndLine < in.StartLine || in.EndLine > total:
		return 0, 0, fault.InvalidArgument.Errorf("lines %d to %d are not in the note; it has lines 1 to %d", in.StartLine, in.EndLine, total)
	}
	return in.StartLine, in.EndLine, nil
}
