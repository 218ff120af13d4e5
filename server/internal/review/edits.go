package review

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/diff"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Edit is what a held change does to one file or folder, as the owner is shown it.
type Edit struct {
	Op   string `json:"op"`
	Path string `json:"path"`
	From string `json:"from,omitzero"`
	// Before and After are SHA-256 hashes, and empty where there is no file.
	Before string `json:"before,omitzero"`
	After  string `json:"after,omitzero"`
	// Size is that of the new bytes, if the file gets any.
	Size int `json:"size,omitzero"`
	// Diff is the hunks of a unified diff. It is empty unless the file is text.
	Diff string `json:"diff,omitzero"`

	// The rest is for recognising the edit in a file that has changed since.
	Hunks []Hunk `json:"hunks,omitzero"`
	// Blanks is the number of blank lines gained.
	Blanks int `json:"blanks,omitzero"`
	// Appended is the hash of what it adds, if it only adds to the file's end.
	Appended string `json:"appended,omitzero"`
}

func describe(planned vault.Edit) Edit {
	edit := Edit{Op: planned.Op, Path: planned.Path, From: planned.From, Before: planned.Before.Hash, After: planned.After.Hash}
	if edit.Before == edit.After {
		return edit
	}
	edit.Size = len(planned.After.Data)
	if !isText(planned) {
		return edit
	}
	before, after := planned.Before.Data, planned.After.Data
	edit.Diff = strings.TrimPrefix(diff.Unified("a", "b", before, after, diff.Whole), "--- a\n+++ b\n")
	if edit.After != "" {
		old, fresh := split(before), split(after)
		edit.Hunks, edit.Blanks = hunksBetween(old.lines, fresh.lines), fresh.blanks-old.blanks
		edit.Appended = appended(before, after)
	}
	return edit
}

// isText goes by the bytes only where the name does not say: Obsidian shows a
// note with a NUL in it, so that must not keep its diff from the owner.
func isText(edit vault.Edit) bool {
	named := format.HasText(edit.Path)
	return !slices.ContainsFunc([]vault.Content{edit.Before, edit.After}, func(content vault.Content) bool {
		return !content.Known || !named && (!utf8.Valid(content.Data) || bytes.IndexByte(content.Data, 0) >= 0)
	})
}

func appended(before, after []byte) (hash string) {
	rest, onlyAdds := bytes.CutPrefix(after, bytes.TrimRight(before, "\r\n"))
	if rest = bytes.Trim(rest, "\r\n"); !onlyAdds || len(rest) == 0 {
		return ""
	}
	return store.Hash(rest)
}

// difference says how the edits of a new plan depart from those shown, or returns "".
func difference(shown []Edit, planned []vault.Edit) string {
	type place struct{ path, from string }
	left := map[place][]Edit{}
	for _, edit := range shown {
		at := place{edit.Path, edit.From}
		left[at] = append(left[at], edit)
	}
	for _, edit := range planned {
		at := place{edit.Path, edit.From}
		if len(left[at]) == 0 {
			return fmt.Sprintf("it would now %s %q, which was not shown", edit.Op, edit.Path)
		}
		was := left[at][0]
		left[at] = left[at][1:]
		switch {
		case was.matches(edit):
		case was.Op != edit.Op:
			return fmt.Sprintf("it would now %s %q, where it was shown to %s it", edit.Op, edit.Path, was.Op)
		case was.Before == edit.Before.Hash:
			return fmt.Sprintf("%q would now get other content than was shown", edit.Path)
		default:
			return fmt.Sprintf("%q has changed since, so the edit would not be the one shown", edit.Path)
		}
	}
	for _, edit := range shown {
		if len(left[place{edit.Path, edit.From}]) > 0 {
			return fmt.Sprintf("it would no longer %s %q", edit.Op, edit.Path)
		}
	}
	return ""
}

// matches reports whether planned is the edit that was shown, but for where it lies in the file.
func (e Edit) matches(planned vault.Edit) bool {
	sameOp := e.Op == planned.Op
	switch {
	case sameOp && e.Before == planned.Before.Hash && e.After == planned.After.Hash:
		return true
	case e.Before == e.After: // a move, which takes the file as it is
		return sameOp && planned.Before.Hash == planned.After.Hash
	case len(e.Hunks) == 0 || !isText(planned):
		return false
	}
	before, after := split(planned.Before.Data), split(planned.After.Data)
	switch {
	case after.blanks-before.blanks < min(0, e.Blanks):
		return false
	case e.Op == "create":
		// Another append has made today's note. Its template may have given another time.
		_, onlyShown := addsOnly(e.Hunks, before.lines, after.lines)
		return planned.Op == "edit" && onlyShown
	case !sameOp:
		return false
	case e.Appended != "" && e.Appended == appended(planned.Before.Data, planned.After.Data) && e.endsAlike(before.lines):
		return true
	case replays(e.Hunks, before.lines, after.lines):
		return true
	}
	// Another change has added what both needed, such as the frontmatter's fences.
	omitted, onlyShown := addsOnly(e.Hunks, before.lines, after.lines)
	present := tally(before.lines)
	return onlyShown && len(omitted) > 0 && !slices.ContainsFunc(omitted, func(line string) bool { return present[line] == 0 })
}

// endsAlike reports whether the last line, if the edit continues it, is still
// that line. Otherwise a date meant for one task could land on another.
func (e Edit) endsAlike(lines []string) bool {
	continued := e.Hunks[len(e.Hunks)-1].Removed
	return strings.HasPrefix(lineAt(lines, len(lines)-1), lineAt(continued, len(continued)-1))
}
