package tools

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

type appViewResult struct {
	ActiveNote  string         `json:"activeNote"`
	Selection   string         `json:"selection"`
	SelectionAt *selectedLines `json:"selectionAt,omitzero"`
	OpenFiles   []string       `json:"openFiles"`
	RecentFiles []string       `json:"recentFiles"`
	Warnings    []string       `json:"warnings,omitzero"`
}

// selectedLines is what note_replace_range needs to replace a selection, and no other place with the same text.
type selectedLines struct {
	Path      string `json:"path"`
	Revision  string `json:"revision"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
	Before    string `json:"before"`
	After     string `json:"after"`
}

var appView = Read[struct{}, appViewResult]{
	Name: "app_view",
	Doc: "See the user's active note, selection, tabs and recent files in Obsidian. " +
		"To rewrite the selection, call note_replace_range with selectionAt and content = before + new text + after.",
	Traits: Traits{NeedsApp: true, Named: true},
	Run: func(ctx context.Context, c *Call, _ struct{}) (appViewResult, error) {
		screen, err := c.Screen(ctx)
		if err != nil {
			return appViewResult{}, err
		}
		result := appViewResult{
			ActiveNote: screen.Active,
			OpenFiles:  leading(screen.Open, c.ResultBytes/6), RecentFiles: leading(screen.Recent, c.ResultBytes/12),
		}
		if len(result.OpenFiles)+len(result.RecentFiles) < len(screen.Open)+len(screen.Recent) {
			result.Warnings = []string{"the lists of files are cut to fit the result"}
		}
		if screen.Selection != nil {
			result.addSelection(ctx, c, *screen.Selection)
		}
		return result, nil
	},
}

// addSelection gives selectionAt only with all of its lines' text, or a rewrite would lose the rest.
func (r *appViewResult) addSelection(ctx context.Context, c *Call, selection store.Selection) {
	at := locateSelection(ctx, c, &selection)
	room := c.ResultBytes - sizeOf(r)
	r.Selection = selection.Text
	switch {
	case at != nil && Fits(selection.Text, room-sizeOf(at)-len(`,"selectionAt":`)):
		r.SelectionAt = at
		return
	case selection.Text == "":
		return
	}
	warning := "the selection is not in a saved note, so there is no selectionAt"
	if at != nil {
		warning = fmt.Sprintf("the selection's lines, %d to %d, do not fit the result; read them with note_read", at.StartLine, at.EndLine)
	}
	const cut = "; the selection is cut"
	if r.Selection = clip(selection.Text, room-len(`,"warnings":[""]`+warning+cut)); r.Selection != selection.Text || selection.Cut {
		warning += cut
	}
	r.Warnings = append(r.Warnings, warning)
}

// locateSelection finds a selection in its note as saved, or returns nil. Of a
// long one the app gives only the start, which it completes.
func locateSelection(ctx context.Context, c *Call, selection *store.Selection) *selectedLines {
	if format.Extension(selection.Path) != format.Note {
		return nil
	}
	note, err := c.ReadPath(ctx, selection.Path, vault.Note)
	first, last := selection.From.Line+1, selection.To.Line+1
	if selection.To.Ch == 0 && last > first {
		last-- // it ends with that line's ending
	}
	if err != nil || first < 1 || last < first || last > markdown.LineCount(note.Text) {
		return nil
	}
	// An editor has neither a byte order mark nor CRLF.
	lines := strings.ReplaceAll(markdown.LineSpan(note.Text, first, last).In(note.Text), "\r\n", "\n")
	start, end := utf16Offset(lines, selection.From.Ch), len(lines)
	if last == selection.To.Line+1 {
		lastLine := strings.LastIndexByte(strings.TrimSuffix(lines, "\n"), '\n') + 1
		end = lastLine + utf16Offset(lines[lastLine:], selection.To.Ch)
	}
	if start > end || lines[start:end] != selection.Text && (!selection.Cut || !strings.HasPrefix(lines[start:end], selection.Text)) {
		return nil
	}
	selection.Text, selection.Cut = lines[start:end], false
	return &selectedLines{
		Path: note.Path, Revision: note.Revision, StartLine: first, EndLine: last,
		Before: lines[:start], After: strings.TrimSuffix(lines[end:], "\n"),
	}
}

// utf16Offset returns how many bytes of text its first units take, as JavaScript counts them.
func utf16Offset(text string, units int) int {
	for i, r := range text {
		if units <= 0 {
			return i
		}
		units -= utf16.RuneLen(r)
	}
	return len(text)
}
