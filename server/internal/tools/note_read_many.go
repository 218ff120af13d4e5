package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
)

const mostPaths = 100

// manyNotes is what note_read gives in place of one note.
type manyNotes struct {
	Notes   []readNote `json:"notes,omitzero"`
	Missing []string   `json:"missing,omitzero"`
}

type readNote struct {
	Path     string           `json:"path"`
	Content  string           `json:"content"`
	Revision string           `json:"revision"`
	Headings []outlineHeading `json:"headings,omitzero"`
	// Continues is set on a note that is too long for one result, whose next part opens the next.
	Continues bool `json:"continues,omitzero"`
}

// MarshalJSON leaves the fields of one note out of a result for many, and line numbers out of a rendered one.
func (r noteReadResult) MarshalJSON() ([]byte, error) {
	type oneNote noteReadResult
	if r.Notes == nil && r.Rendered {
		return encode(struct {
			oneNote
			StartLine  *int `json:"startLine,omitzero"`
			EndLine    *int `json:"endLine,omitzero"`
			TotalLines *int `json:"totalLines,omitzero"`
		}{oneNote: oneNote(r)})
	}
	if r.Notes == nil {
		return encode(oneNote(r))
	}
	return encode(struct {
		manyNotes
		renderMark
		NextCursor string   `json:"nextCursor,omitzero"`
		Warnings   []string `json:"warnings,omitzero"`
	}{r.manyNotes, r.renderMark, r.NextCursor, r.Warnings})
}

// names returns the notes that a call for many asks for.
func (in noteReadInput) names(ctx context.Context, c *Call) (names, warnings []string, err error) {
	switch {
	case in.Path != "" || (in.Paths == nil) == (in.Date == "") || in.Paths != nil && in.Until+in.Period != "":
		return nil, nil, fault.InvalidArgument.Errorf(`give one of "path", "paths", and "date" with or without "until"`)
	case in.Paths == nil:
		return in.between(ctx, c, in.Date, in.Until)
	case slices.Contains(in.Paths, ""):
		return nil, nil, fault.InvalidArgument.Errorf("one of paths is empty; name a note in each")
	case len(in.Paths) == 0:
		return nil, nil, fault.InvalidArgument.Errorf("paths is empty; list at least one note")
	case len(in.Paths) > mostPaths:
		return nil, nil, fault.TooLarge.Errorf("%d paths are over the limit of %d; split the call", len(in.Paths), mostPaths)
	}
	return in.Paths, nil, nil
}

// readMany reads each note as a call for it alone would, until the result is
// full. A note is split only if it is too long for a result of its own.
func (in noteReadInput) readMany(ctx context.Context, c *Call) (result noteReadResult, err error) {
	names, warnings, err := in.names(ctx, c)
	if err != nil {
		return result, err
	}
	listCursor, noteCursor, _ := strings.Cut(in.Cursor, ".")
	next, err := readCursor(listCursor, "")
	if err != nil {
		return result, err
	}
	const framing = 320
	result.Notes, result.Missing = []readNote{}, []string{}
	if in.Render {
		result.renderMark = renderMark{true, renderNotice}
	}
	result.Warnings = leading(append(warnings, c.SettingsWarnings()...), c.ResultBytes/8)
	room := c.ResultBytes - sizeOf(result) - framing
	grant := *c.Grant
	grant.ResultBytes = room - room/8 // the rest is for its warnings, which gain its path
	for first := next; next < len(names); next, noteCursor = next+1, "" {
		part, err := in.readAmongMany(ctx, &Call{View: c.View, Grant: &grant}, names[next], noteCursor)
		if err != nil {
			return result, err
		}
		if room -= sizeOf(part); next > first && (room < 0 || part.NextCursor != "") {
			result.NextCursor = writeCursor(next, "")
			break
		}
		result.Notes, result.Missing = append(result.Notes, part.Notes...), append(result.Missing, part.Missing...)
		if result.Warnings = append(result.Warnings, part.Warnings...); part.NextCursor != "" {
			result.NextCursor = writeCursor(next, "") + "." + part.NextCursor
			break
		}
	}
	if len(result.Warnings) == 0 {
		result.Warnings = nil
	}
	return result, nil
}

// readAmongMany gives one note's share of a result for many. What is wrong with that note spoils no other.
func (in noteReadInput) readAmongMany(ctx context.Context, c *Call, name, cursor string) (part noteReadResult, err error) {
	part.Notes = []readNote{}
	one := in
	one.Path, one.Paths, one.Date, one.Until, one.Period, one.Cursor = name, nil, "", "", "", cursor
	text, err := one.read(ctx, c)
	if fault.Is(err, fault.InvalidArgument) && format.Extension(name) == format.PDF {
		part.Warnings = []string{fmt.Sprintf("%q: it is left out, since a PDF is read by itself, with path", clip(name, 200))}
		return part, nil
	}
	if fault.Is(err, fault.NotFound) {
		part.Missing = []string{name}
		return part, nil
	}
	if err != nil && !fault.Is(err, fault.TooLarge) && !fault.Is(err, fault.InvalidArgument) {
		return part, err
	}
	var note noteReadResult
	if err == nil {
		note, err = one.present(ctx, c, text)
	}
	switch {
	case err == nil:
		part.Notes = []readNote{{note.Path, note.Content, note.Revision, note.Headings, note.NextCursor != ""}}
	case cursor != "" || ctx.Err() != nil:
		return part, err
	default:
		note.Warnings = []string{"it is left out: " + clip(fault.From(err).Cause.Error(), 200)}
	}
	for _, warning := range note.Warnings {
		part.Warnings = append(part.Warnings, fmt.Sprintf("%q: %s", cmp.Or(text.Path, clip(name, 200)), warning))
	}
	part.NextCursor, part.Warnings = note.NextCursor, leading(part.Warnings, c.ResultBytes/8)
	return part, nil
}
