// Package relink keeps references true when files move. Given the vault's
// paths before and after, it rewrites the references that would lead elsewhere
// afterwards, and no others, each in the form in which it was written.
//
// It is pure: text in, text out. Package format knows where each kind of file
// holds its references; this one knows what they should say.
package relink

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// Move describes files changing place.
type Move struct {
	Moved         map[string]string // old path to new
	Before, After *index.Resolver
	LinkFormat    string // the vault's newLinkFormat
	Respelling    bool   // only a folder's letter case changes, which no link minds
}

// Rewrite returns the text of a file, whose own path is before and then after,
// with every reference leading where it did.
func (m *Move) Rewrite(source, before, after string) (string, error) {
	return format.Of(after).Text.Retarget(source, holder{m, before, after})
}

// holder is a file that holds references, before and after the move.
type holder struct {
	*Move
	before, after string
}

// Path implements format.Targets.
func (h holder) Path(written string) (string, error) {
	if to := h.Moved[norm.NFC.String(written)]; to != "" { // even a file that no link could name
		return to, nil
	}
	if file, ok := h.Before.Resolve("/"+written, ""); ok && h.Moved[file] != "" {
		return h.Moved[file], nil
	}
	return holder{Move: h.Move}.Link(written, true)
}

// Link returns a path part that reaches, after the move, the file that
// written reached before it. That is written itself whenever it still does.
func (h holder) Link(written string, markdownStyle bool) (string, error) {
	file, resolved := h.Before.Resolve(written, h.before)
	if written == "" || !resolved || h.Respelling {
		return written, nil
	}
	wanted := cmp.Or(h.Moved[file], file)
	if reached, _ := h.After.Resolve(written, h.after); reached == wanted {
		return written, nil
	}
	if target, ok := h.styleOf(written, markdownStyle, file).Target(h.After, wanted, h.after); ok {
		return target, nil
	}
	return "", fmt.Errorf("no link can tell %q from another file of that name", wanted)
}

// styleOf returns the form in which a link to file was written. A bare name takes the vault's.
func (h holder) styleOf(written string, markdownStyle bool, file string) Style {
	style := Style{
		Format:    h.LinkFormat,
		Dotted:    strings.HasPrefix(written, "./"),
		Extension: markdownStyle || format.Extension(written) == format.Note,
	}
	shorterThanPath := len(written) < len(strings.TrimSuffix(file, format.Note))
	switch {
	case style.Dotted || strings.HasPrefix(written, "../"):
		style.Format = "relative"
	case strings.HasPrefix(written, "/"):
		style.Format = "rooted"
	case !strings.Contains(written, "/"):
	case markdownStyle && shorterThanPath && text.InFolder(file, text.FolderOf(h.before)):
		style.Format = "relative"
	case style.Format != "relative":
		style.Format = "absolute"
	}
	return style
}
