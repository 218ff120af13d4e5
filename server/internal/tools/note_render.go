package tools

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/render"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const (
	renderHint   = "this note has embeds or queries; note_read with render shows what they show"
	renderNotice = "this is not the note's text, and has no line numbers to edit by; to edit, read it without render"
)

// renderMark tells a rendered result from a note's own text.
type renderMark struct {
	Rendered bool   `json:"rendered,omitzero"`
	Notice   string `json:"notice,omitzero"`
}

// rendering is what the notes of one call share: a budget, and a clock that its cursors carry on.
type rendering struct {
	*render.Renderer
	now time.Time
}

// mayList reports whether the caller has a tool that lists notes, as any query can.
func (g *Grant) mayList() bool {
	return slices.ContainsFunc([]string{"note_list", "vault_search", "vault_context", "base_query", "vault_query"}, g.MayUse)
}

// startRendering takes the clock of the first page from a cursor, so that a query on the time gives the same text again.
func (in *noteReadInput) startRendering(c *Call) error {
	if in.Outline {
		return fault.InvalidArgument.Errorf("give either outline or render")
	}
	now := time.Now().Truncate(time.Second)
	if cursor, clock, has := strings.Cut(in.Cursor, "~"); has {
		seconds, _ := strconv.ParseInt(clock, 10, 40)
		in.Cursor, now = cursor, time.Unix(seconds, 0)
	}
	in.rendering = &rendering{render.New(c.View, now, c.mayList()), now}
	return nil
}

// addRendered is addText for the note as its reader sees it.
func (r *noteReadResult) addRendered(ctx context.Context, note vault.Text, doc *markdown.Doc, in noteReadInput, room int) error {
	var (
		text     string
		warnings []string
	)
	span, err := in.span(doc, r.TotalLines)
	if _, view := splitBaseView(in.Path); format.Extension(note.Path) == format.Base {
		text, warnings, err = in.rendering.Base(ctx, note, view)
	} else if err == nil {
		text, warnings, err = in.rendering.Note(ctx, note, span)
	}
	if err != nil {
		return err
	}
	warnings = leading(slices.DeleteFunc(warnings, func(warning string) bool { return slices.Contains(r.Warnings, warning) }), room/3)
	r.renderMark, r.Warnings = renderMark{true, renderNotice}, append(r.Warnings, warnings...)
	const framing = 32
	room -= sizeOf(warnings) + sizeOf(r.renderMark) + framing
	// The text depends on other files, so the cursor goes by the text itself.
	revision := store.Revision(fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
	if r.Content, _, r.NextCursor, err = pageText(text, revision, in.Cursor, room); r.NextCursor != "" {
		r.NextCursor += "~" + strconv.FormatInt(in.rendering.now.Unix(), 10)
	}
	return err
}

// hintAtRender tells an ordinary read that render would show more.
func (r *noteReadResult) hintAtRender(c *Call, doc *markdown.Doc, in noteReadInput) {
	if in.Render || in.Outline || in.Cursor != "" || format.Extension(r.Path) != format.Note {
		return
	}
	if span, err := in.span(doc, r.TotalLines); err == nil && render.Offers(doc, span, c.mayList()) {
		r.Warnings = append(r.Warnings, renderHint)
	}
}
