package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
)

type noteReadInput struct {
	Path  string   `json:"path,omitzero" doc:"A path, or a name as in a wikilink"`
	Date  string   `json:"date,omitzero" doc:"Instead of path, a periodic note: ISO date, today, yesterday or tomorrow"`
	Until string   `json:"until,omitzero" doc:"With date: every note up to this one"`
	Paths []string `json:"paths,omitzero" doc:"Instead of path, up to 100"`
	Periodic
	Heading   string `json:"heading,omitzero" doc:"Only this section; A#B is B under A"`
	Block     string `json:"block,omitzero" doc:"Only the block with this id"`
	StartLine int    `json:"startLine,omitzero" min:"1"`
	EndLine   int    `json:"endLine,omitzero" min:"1"`
	PageRange
	Outline bool   `json:"outline,omitzero" doc:"Headings instead of text"`
	Render  bool   `json:"render,omitzero" doc:"As a reader sees it: embeds and queries expanded"`
	Cursor  string `json:"cursor,omitzero" doc:"The last nextCursor"`

	rendering *rendering
}

type noteReadResult struct {
	Path       string              `json:"path"`
	Kind       markdown.NoteKind   `json:"kind,omitzero"`
	Content    string              `json:"content"`
	Revision   string              `json:"revision"`
	Properties markdown.Properties `json:"properties"`
	StartLine  int                 `json:"startLine"`
	EndLine    int                 `json:"endLine"`
	TotalLines int                 `json:"totalLines"`
	Headings   []outlineHeading    `json:"headings,omitzero"`
	manyNotes
	renderMark
	PagesRead
	NextCursor string   `json:"nextCursor,omitzero"`
	Warnings   []string `json:"warnings,omitzero"`
}

type outlineHeading struct {
	Text  string `json:"text"`
	Level int    `json:"level"`
	Line  int    `json:"line"`
}

var noteRead = Read[noteReadInput, noteReadResult]{
	Name:   "note_read",
	Doc:    "Read a note, .base or PDF, or several notes, or one heading, block or line range of it, with its properties and revision. Long text continues by nextCursor.",
	Traits: Traits{Presets: Full | SafeLocal | ReadOnly, Paths: []string{"paths"}},
	Run: func(ctx context.Context, c *Call, in noteReadInput) (noteReadResult, error) {
		if result, isPDF, err := in.readPDF(ctx, c); isPDF {
			return result, err
		}
		if count(in.Heading != "", in.Block != "", in.StartLine+in.EndLine > 0, in.Outline) > 1 {
			return noteReadResult{}, fault.InvalidArgument.Errorf("give only one of heading, block, startLine with endLine, and outline")
		}
		if in.Render {
			if err := in.startRendering(c); err != nil {
				return noteReadResult{}, err
			}
		}
		if in.Paths != nil || in.Until != "" {
			return in.readMany(ctx, c)
		}
		note, err := in.read(ctx, c)
		if err != nil {
			return noteReadResult{}, err
		}
		return in.present(ctx, c, note)
	},
}

// present gives the part of a note that the call asks for.
func (in noteReadInput) present(ctx context.Context, c *Call, note vault.Text) (_ noteReadResult, err error) {
	doc := &markdown.Doc{Text: note.Text}
	if format.Extension(note.Path) == format.Note {
		doc = markdown.Scan(note.Text)
	}
	result := noteReadResult{
		Path: note.Path, Kind: doc.Kind, Revision: note.Revision, Properties: doc.Properties,
		TotalLines: markdown.LineCount(note.Text), Warnings: note.Warnings,
	}
	if doc.HasPayload() && in.StartLine+in.EndLine == 0 {
		result.Warnings = append(result.Warnings, payloadNotice(doc))
	}
	if err := doc.FrontmatterError(); err != nil {
		result.Warnings = append(result.Warnings, "the properties cannot be read: "+clip(err.Error(), 200))
	}
	if warning := markdown.CRWarning(note.Text); warning != "" {
		result.Warnings = append(result.Warnings, warning)
	}
	if sizeOf(result.Properties) > c.ResultBytes/3 {
		result.Properties = nil
		result.Warnings = append(result.Warnings, "the properties are too large to repeat here; they are at the start of the note's text")
	}
	result.hintAtRender(c, doc, in)
	const lineNumberBytes = 24
	room := c.ResultBytes - sizeOf(result) - lineNumberBytes
	switch {
	case in.Outline:
		err = result.addOutline(doc, in.Cursor, room)
	case in.Render:
		err = result.addRendered(ctx, note, doc, in, room)
	default:
		err = result.addText(doc, in, room)
	}
	return result, err
}

func (in noteReadInput) read(ctx context.Context, c *Call) (vault.Text, error) {
	if (in.Path == "") == (in.Date == "") {
		return vault.Text{}, fault.InvalidArgument.Errorf(`give either "path", such as Projects/Plan.md, or "date" for a daily note`)
	}
	switch {
	case in.Path == "":
		return in.Periodic.read(ctx, c, in.Date)
	case in.Period != "":
		return vault.Text{}, fault.InvalidArgument.Errorf("period goes with date; leave it out when giving path")
	}
	file, _ := splitBaseView(in.Path)
	if target, _ := naming.SplitWikilink(file); format.Extension(target) == format.Base {
		return c.Read(ctx, file, vault.Base)
	}
	return c.Read(ctx, in.Path, vault.Note)
}

func (r *noteReadResult) addText(doc *markdown.Doc, in noteReadInput, room int) error {
	span, err := in.span(doc, r.TotalLines)
	if err != nil {
		return err
	}
	text, hidden := span.In(doc.Text), markdown.Span{}
	if doc.HasPayload() && in.StartLine+in.EndLine == 0 && span.Start <= doc.Payload.Start && doc.Payload.End <= span.End {
		hidden = doc.Payload
		text = doc.Text[span.Start:hidden.Start] + doc.Text[hidden.End:span.End]
	}
	var offset int
	if r.Content, offset, r.NextCursor, err = pageText(text, r.Revision, in.Cursor, room); err != nil {
		return err
	}
	lineAt := func(offset int) int {
		if offset += span.Start; offset >= hidden.Start {
			offset += hidden.End - hidden.Start
		}
		return markdown.LineAt(doc.Text, offset)
	}
	r.StartLine = lineAt(offset)
	if r.EndLine = r.StartLine - 1; markdown.LineCount(r.Content) > 0 {
		r.EndLine = lineAt(offset + len(r.Content) - 1)
	}
	return nil
}

func payloadNotice(doc *markdown.Doc) string {
	return fmt.Sprintf("the drawing's payload is left out, and edits keep it; to get it, read with startLine %d and endLine %d",
		markdown.LineAt(doc.Text, doc.Payload.Start), markdown.LineAt(doc.Text, doc.Payload.End-1))
}

func (in noteReadInput) span(doc *markdown.Doc, totalLines int) (markdown.Span, error) {
	if _, subpath := naming.SplitWikilink(in.Path); subpath != "" && in.Heading+in.Block == "" && in.StartLine+in.EndLine == 0 {
		if id, isBlock := strings.CutPrefix(subpath, "^"); isBlock {
			in.Block = id
		} else {
			in.Heading = subpath
		}
	}
	switch first, last := cmp.Or(in.StartLine, 1), cmp.Or(in.EndLine, totalLines); {
	case in.Heading != "":
		section, err := doc.Section(in.Heading)
		return section.Body, noteFault(err)
	case in.Block != "":
		span, err := doc.Block(in.Block)
		return span, noteFault(err)
	case in.StartLine+in.EndLine == 0 || first == 1 && totalLines == 0:
		return markdown.Span{End: len(doc.Text)}, nil
	case first > totalLines || last < first:
		return markdown.Span{}, fault.InvalidArgument.Errorf("lines %d to %d are not in the note; it has lines 1 to %d", first, last, totalLines)
	default:
		return markdown.LineSpan(doc.Text, first, min(last, totalLines)), nil
	}
}

func (r *noteReadResult) addOutline(doc *markdown.Doc, cursor string, room int) error {
	next, err := readCursor(cursor, r.Revision)
	if err != nil {
		return err
	}
	const framing = 96
	room -= framing
	r.StartLine, r.EndLine, r.Headings = 1, r.TotalLines, []outlineHeading{}
	for longest := room / 2; next < len(doc.Headings); next++ {
		heading := doc.Headings[next]
		item := outlineHeading{Text: clip(heading.Text, longest), Level: heading.Level, Line: heading.Line}
		if room -= sizeOf(item) + 1; room < 0 && len(r.Headings) > 0 {
			r.NextCursor = writeCursor(next, r.Revision)
			break
		}
		r.Headings = append(r.Headings, item)
	}
	return nil
}

// noteFault gives a code to an error of the markdown package.
func noteFault(err error) error {
	target, isTarget := errors.AsType[*markdown.TargetError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, markdown.ErrTaskMoved):
		return fault.Conflict.Errorf("%w", err)
	case !isTarget:
		return fault.InvalidArgument.Errorf("%w", err)
	case target.Ambiguous:
		return fault.Ambiguous.Errorf("%w", err)
	}
	return fault.NotFound.Errorf("%w", err)
}

// count returns how many of its arguments are true.
func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
