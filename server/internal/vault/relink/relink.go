// Package relink keeps references true when files move. Given the vault's
// paths before and after, it rewrites the references that would lead elsewhere
// afterwards, and no others, each in the form in which it was written.
//
// It is pure: text in, text out. Package format knows where each kind of file
// holds its references; this one knows what they should say.
package relink

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// Move describes files, or parts of them, changing place.
type Move struct {
	Moved  map[string]string // old path to new
	Folder Folder            // set if Moved is the files of one folder
	// Merged holds the notes that go into others. Links follow by Follow; this is for paths held as text.
	Merged        map[string]string
	Before, After *index.Resolver
	// Follow, if set, sends references elsewhere although their files stay.
	Follow     Follow
	LinkFormat string // the vault's newLinkFormat
	Respelling bool   // only a folder's letter case changes, which no link minds
	MaxGrowth  int    // if set, the most bytes by which Rewrite may lengthen a text
}

// ErrTooLong means that a text's references would grow by over MaxGrowth.
var ErrTooLong = errors.New("its links would make it too long")

// Place is where a reference leads: a file's path, and a subpath with its '#'.
type Place struct{ File, Subpath string }

// Follow says where a reference that led to from should lead. For one that led
// nowhere from.File is "", and written, its path part, tells it from others.
type Follow func(from Place, written string) (Place, error)

// Rewrite returns a text that stood in the file at before and will stand in the
// one at after, with every reference leading where it should.
func (m *Move) Rewrite(source, before, after string) (string, error) {
	growth := 0
	return format.Of(after).Text.Retarget(source, func(ref format.Reference) (format.Reference, error) {
		mended, err := holder{m, before, after}.retarget(ref)
		growth += len(mended.Target) + len(mended.Subpath) - len(ref.Target) - len(ref.Subpath)
		if m.MaxGrowth > 0 && growth > m.MaxGrowth {
			return ref, ErrTooLong
		}
		return mended, err
	})
}

// holder is a file that holds references, before and after the move.
type holder struct {
	*Move
	before, after string
}

// retarget leaves a reference as it is whenever that still leads to the right place.
func (h holder) retarget(ref format.Reference) (_ format.Reference, err error) {
	file, exact := h.resolve(ref)
	to := Place{File: file, Subpath: ref.Subpath}
	if h.Follow != nil {
		if to, err = h.Follow(to, ref.Target); err != nil {
			return ref, err
		}
	}
	to.File = cmp.Or(h.Moved[to.File], to.File)
	hadSubpath := ref.Subpath != ""
	ref.Subpath, ref.Relabel = to.Subpath, h.Follow == nil
	switch {
	case ref.Syntax == format.WholePath && (exact || file == ""):
		if to.File != file {
			ref.Target = to.File
		}
		return ref, nil
	case ref.Syntax == format.WholePath:
		h.before, h.after = "", ""
	}
	reached, _ := h.After.Resolve(ref.Target, h.after)
	emptied := ref.Target == "" && ref.Subpath == "" && hadSubpath
	if to.File == "" || h.Respelling || reached == to.File && !emptied {
		return ref, nil
	}
	target, ok := h.styleOf(ref.Target, ref.Syntax != format.Wikilink, file).Target(h.After, to.File, h.after)
	if !ok {
		return ref, fmt.Errorf("no link can tell %q from another file of that name", to.File)
	}
	ref.Target = target
	return ref, nil
}

// resolve returns the file that a reference led to, or "". exact is set for a
// whole path that is one; a canvas written by hand may hold only a name.
func (h holder) resolve(ref format.Reference) (file string, exact bool) {
	if ref.Syntax != format.WholePath {
		file, _ = h.Before.Resolve(ref.Target, h.before)
		return file, false
	}
	if whole := norm.NFC.String(ref.Target); h.Moved[whole] != "" { // even a file that no link could name
		return whole, true
	}
	if file, exact = h.Before.Resolve("/"+ref.Target, ""); !exact {
		file, _ = h.Before.Resolve(ref.Target, "")
	}
	return file, exact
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
