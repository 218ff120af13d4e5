package tools

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

type noteReplaceRangeInput struct {
	Path      string `json:"path"`
	StartLine int    `json:"startLine" doc:"From 1, frontmatter included"`
	EndLine   int    `json:"endLine" doc:"Inclusive"`
	Content   string `json:"content" doc:"Empty deletes the lines"`
	Guarded
}

var noteReplaceRange = Edit[noteReplaceRangeInput]{
	Name:   "note_replace_range",
	Doc:    "Replace or delete whole lines of a note. Pass the revision you read as ifRevision, since lines shift.",
	Hints:  Hints{Destructive: true},
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in noteReplaceRangeInput) error {
		return editNote(ctx, d, in.Path, func(text string) (string, error) {
			return markdown.ReplaceLines(text, in.StartLine, in.EndLine, in.Content)
		})
	},
}

type noteInsertAtInput struct {
	Path    string `json:"path"`
	Line    int    `json:"line" doc:"From 1; totalLines+1 is the end"`
	Content string `json:"content"`
	Guarded
}

var noteInsertAt = Edit[noteInsertAtInput]{
	Name:   "note_insert_at",
	Doc:    "Insert whole lines before a line of a note.",
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in noteInsertAtInput) error {
		return editNote(ctx, d, in.Path, func(text string) (string, error) {
			return markdown.InsertAt(text, in.Line, in.Content)
		})
	},
}

type noteReplaceInput struct {
	Path    string  `json:"path"`
	Content string  `json:"content" doc:"The new text"`
	Find    *string `json:"find,omitzero" doc:"Literal text; must match once"`
	All     bool    `json:"all,omitzero" doc:"Replace every match"`
	Heading string  `json:"heading,omitzero" doc:"Its section; A#B is B under A"`
	Block   string  `json:"block,omitzero" doc:"Block id"`
	Scope   string  `json:"scope,omitzero" enum:"body,file" doc:"Without find, needs ifRevision"`
	Guarded
}

type replacements struct {
	Replacements int `json:"replacements"`
}

var noteReplace = EditWith[noteReplaceInput, replacements]{
	Name:   "note_replace",
	Doc:    "Replace the text find within a heading, block or scope (default body). Without find, replaces that whole target.",
	Hints:  Hints{Destructive: true},
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in noteReplaceInput) (result replacements, err error) {
		replacement, err := in.replacement()
		if err != nil {
			return result, err
		}
		err = editNote(ctx, d, in.Path, func(text string) (edited string, err error) {
			edited, result.Replacements, err = markdown.Replace(text, replacement)
			if err == nil && in.Heading != "" {
				if _, after := markdown.Scan(edited).Section(in.Heading); after != nil && fault.Is(noteFault(after), fault.Ambiguous) {
					d.Warn("the heading line is kept, and content repeats it; leave it out of content")
				}
			}
			return edited, err
		})
		return result, err
	},
}

func (in noteReplaceInput) replacement() (r markdown.Replacement, err error) {
	r = markdown.Replacement{Heading: in.Heading, Block: in.Block, File: in.Scope == "file", All: in.All, Content: in.Content}
	switch targets := count(in.Heading != "", in.Block != "", in.Scope != ""); {
	case targets > 1:
		err = fault.InvalidArgument.Errorf("give only one of heading, block and scope")
	case in.Find != nil && *in.Find == "": // taking it for absent would replace the whole target
		err = fault.InvalidArgument.Errorf("find is empty; give the text to replace, or leave find out to replace a whole target")
	case in.Find != nil:
		r.Find = *in.Find
	case in.All:
		err = fault.InvalidArgument.Errorf("all needs find; give the text to replace")
	case targets == 0:
		err = fault.InvalidArgument.Errorf("say what to replace: give find, heading, block or scope")
	case in.Scope != "" && in.IfRevision == "":
		err = fault.InvalidArgument.Errorf("replacing the whole %s needs ifRevision; take it from note_read", in.Scope)
	}
	return r, err
}

type noteInsertInput struct {
	Path     string `json:"path"`
	Content  string `json:"content"`
	Heading  string `json:"heading,omitzero" doc:"A#B is B under A"`
	Block    string `json:"block,omitzero" doc:"Block id"`
	Anchor   string `json:"anchor,omitzero" doc:"Literal text; must match once"`
	Position string `json:"position,omitzero" enum:"before,after,start,end" doc:"Default end; after for a block or anchor"`
	Guarded
}

var noteInsert = Edit[noteInsertInput]{
	Name:   "note_insert",
	Doc:    "Insert whole lines at the start or end of a section or the body, or before or after a section, block or anchor.",
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in noteInsertInput) error {
		if count(in.Heading != "", in.Block != "", in.Anchor != "") > 1 {
			return fault.InvalidArgument.Errorf("give only one of heading, block and anchor")
		}
		return editNote(ctx, d, in.Path, func(text string) (string, error) {
			return markdown.Insert(text, markdown.Insertion{
				Heading: in.Heading, Block: in.Block, Anchor: in.Anchor, Position: in.Position, Content: in.Content,
			})
		})
	},
}
