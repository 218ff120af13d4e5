package vault

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/budget"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// File is a file within a Draft.
type File struct {
	draft  *Draft
	origin store.Found // as it is in the vault; no Path for a new file
	path   string      // "" once erased
	data   []byte
	loaded bool        // data is the whole file
	linked bool        // the caller named it through a symlink
	cost   budget.Cost // as last counted
}

// Path returns where the file is now.
func (f *File) Path() string { return f.path }

// Text returns the file's text as it is now, a byte order mark included.
func (f *File) Text() string {
	text, _ := markdown.Decode(f.data)
	return text
}

// SetText replaces the file's text. It refuses to break a note's valid frontmatter.
func (f *File) SetText(text string) error {
	view := f.draft.view
	old := f.Text()
	if text != old {
		text = f.preserve(old, text)
	}
	switch {
	case text == old:
		return nil
	case !view.guard.Writable(f.path):
		return naming.ReadOnly(f.path)
	case int64(len(text)) > view.vault.options.NoteBytes:
		return view.tooLarge(f.path, int64(len(text)))
	}
	if err := f.checkText(); err != nil {
		return err
	}
	if format.Extension(f.path) == Note {
		if err := checkFrontmatter(f.path, old, text); err != nil {
			return err
		}
	}
	f.warnIfMisread()
	return f.setData([]byte(text))
}

// warnIfMisread warns of a note whose lines the parser does not see, and returns the warning.
func (f *File) warnIfMisread() (warning string) {
	if warning = markdown.CRWarning(f.Text()); warning == "" || format.Extension(f.path) != Note {
		return ""
	}
	warning = fmt.Sprintf("%q: %s", f.path, warning)
	f.draft.Warn("%s", warning)
	return warning
}

// preserve keeps in a note's new text what its caller was never shown, and warns of other losses.
func (f *File) preserve(old, edited string) string {
	if format.Extension(f.path) != Note {
		return edited
	}
	edited, warnings := markdown.Preserve(old, edited)
	for _, warning := range warnings {
		f.draft.Warn("%q: %s", f.path, warning)
	}
	return edited
}

// setData gives the file new bytes, if the draft can afford them.
func (f *File) setData(data []byte) error {
	f.data = data
	f.count()
	return f.draft.budget.Check()
}

// count brings the draft's budget up to date with the file's size.
func (f *File) count() {
	cost := budget.Cost{Text: int64(max(len(f.origin.Data), len(f.data)))}
	if format.HasText(f.path) {
		cost.Journal = cost.Text - int64(len(f.origin.Data))
	}
	f.draft.budget.Replace(f.cost, cost)
	f.cost = cost
}

// checkText refuses a file that an edit could damage.
func (f *File) checkText() error {
	if !f.loaded {
		return f.draft.view.tooLarge(f.path, f.origin.Size)
	}
	if _, encoding := markdown.Decode(f.data); encoding != "" || !utf8.Valid(f.data) {
		return fault.InvalidArgument.Errorf("%q is not UTF-8 (it reads as %s), so an edit could damage it; save it as UTF-8 first", f.path, encoding)
	}
	return nil
}

func (f *File) hash() string {
	if f.origin.Path != "" && (!f.loaded || bytes.Equal(f.data, f.origin.Data)) {
		return f.origin.Hash
	}
	return store.Hash(f.data)
}

func checkFrontmatter(path, old, edited string) error {
	head := old[:markdown.BodyStart(old)]
	block := strings.TrimPrefix(head, "\ufeff")
	if block == "" || strings.HasSuffix(block, "\n") && strings.HasPrefix(edited, head) {
		return nil
	}
	before := markdown.Scan(head)
	if before.FrontmatterError() != nil {
		return nil
	}
	after := markdown.Scan(edited)
	if err := after.FrontmatterError(); err != nil {
		return fault.InvalidArgument.Errorf("this edit would break the frontmatter of %q (%w); change properties with note_set_frontmatter", path, err)
	}
	// Removing the block whole is fine; leaving its lines behind as text is not.
	_, yaml, _ := strings.Cut(block, "\n")
	yaml = strings.TrimSpace(yaml[:max(strings.LastIndex(yaml, "---"), 0)])
	if strings.TrimPrefix(edited[:after.Body], "\ufeff") == "" && len(before.Properties) > 0 &&
		strings.Count(edited, yaml) > strings.Count(old[before.Body:], yaml) {
		return fault.InvalidArgument.Errorf("this edit would turn the frontmatter of %q into plain text; keep its two --- lines first in the note, and edit below them", path)
	}
	return nil
}
