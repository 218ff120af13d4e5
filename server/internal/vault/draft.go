package vault

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Draft is a change being planned. It lies over the caller's view: each method
// sees what the ones before it did, and none touches the vault.
type Draft struct {
	*Settings
	overlay
	writer *writer

	dryRun     bool
	tools      []string
	ifRevision string // until the operation's first file is checked against it
	subject    *File
	folder     string // the subject, if that is a folder
	warnings   []string
	show       *showing
	permanent  bool
	undoes     string
}

// Begin starts one tool's work. The first file that it opens, creates, moves
// or deletes is its subject, and must have ifRevision unless that is empty.
func (d *Draft) Begin(tool, ifRevision string) {
	if !slices.Contains(d.tools, tool) {
		d.tools = append(d.tools, tool)
	}
	d.ifRevision, d.subject, d.folder = ifRevision, nil, ""
}

// Warn adds a warning to the result.
func (d *Draft) Warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(d.warnings, warning) {
		d.warnings = append(d.warnings, warning)
	}
}

// Visible reports whether the caller's rules show a clean path, whether or not it exists.
func (d *Draft) Visible(path string) bool { return d.view.guard.Visible(path) }

// DryRun reports whether the change is only being previewed.
func (d *Draft) DryRun() bool { return d.dryRun }

// Open returns the existing text file at name, to be edited.
func (d *Draft) Open(ctx context.Context, name, extension string) (*File, error) {
	file, err := d.claim(ctx, name, extension, d.view.wantText())
	if err != nil {
		return nil, err
	}
	return file, file.checkText()
}

// Inspect is Open for a file that is the subject but need not be writable.
func (d *Draft) Inspect(ctx context.Context, name, extension string) (*File, error) {
	found, err := d.finder().byPath(ctx, name, extension, d.view.wantText())
	if err != nil {
		return nil, err
	}
	file := d.track(found)
	if !file.loaded {
		return nil, file.checkText()
	}
	return file, d.focus(file)
}

// Read returns the text of a file that the change only consults, such as a
// template. It takes the names that a read tool does.
func (d *Draft) Read(ctx context.Context, name, extension string) (Text, error) {
	found, err := d.finder().byName(ctx, name, extension, d.view.wantText())
	if err != nil {
		return Text{}, err
	}
	return d.view.decode(found)
}

// Resolve returns the path of the file that a read tool would take name for.
func (d *Draft) Resolve(ctx context.Context, name, extension string) (string, error) {
	found, err := d.finder().byName(ctx, name, extension, store.Want{})
	return found.Path, err
}

// Exists reports whether a file is at exactly this path, and how it is spelt.
// A hidden path is denied.
func (d *Draft) Exists(ctx context.Context, name string) (spelt string, exists bool, err error) {
	cleaned, err := Clean(name)
	if err != nil {
		return "", false, err
	}
	// Asking for the text now saves the CLI a call when the file is opened next.
	var want store.Want
	if Extension(cleaned) == Note {
		want = d.view.wantText()
	}
	found, err := d.lookup(ctx, cleaned, want)
	return found.Path, found.Kind == store.File || found.Kind == store.Evicted, explain(err, cleaned)
}

// Create makes a file and its folders. It replaces one only if overwrite is set.
func (d *Draft) Create(ctx context.Context, name, extension string, data []byte, overwrite bool) (*File, error) {
	cleaned, err := Clean(name)
	if err != nil {
		return nil, err
	}
	if !d.view.guard.Visible(cleaned) && (namesFileType(cleaned) || !d.view.guard.Visible(cleaned+extension)) {
		return nil, hidden(cleaned)
	}
	if strings.HasSuffix(name, "/") || strings.HasPrefix(cleaned, "[[") && strings.HasSuffix(cleaned, "]]") {
		return nil, fault.InvalidArgument.Errorf("%q is not the path of a file; give one such as Projects/Plan.md", name)
	}
	if cleaned, err = WithExtension(cleaned, extension); err != nil {
		return nil, err
	}
	if index.HasText(cleaned) && int64(len(data)) > d.view.vault.options.NoteBytes {
		return nil, d.view.tooLarge(cleaned, int64(len(data)))
	}
	var want store.Want
	if overwrite {
		want = d.wantImage()
	}
	found, err := d.destination(ctx, cleaned, want)
	if err != nil {
		return nil, err
	}
	file := &File{draft: d, loaded: true}
	switch {
	case found.Kind == store.Missing:
		d.files = append(d.files, file)
		d.place(file, found)
	case found.Kind == store.File && overwrite:
		if file = d.track(found); !file.loaded {
			return nil, fault.TooLarge.Errorf("%q is too large for the journal to keep, so replacing it could not be undone; delete it first, or choose another name", file.path)
		}
	default:
		return nil, taken(found)
	}
	if err := d.focus(file); err != nil {
		return nil, err
	}
	file.data = data
	return file, nil
}

// FreePath returns name if it is free, and otherwise the first free one of "name 1", "name 2"…
func (d *Draft) FreePath(ctx context.Context, name string) (string, error) {
	return numbered(name, func(candidate string) (bool, error) {
		cleaned, err := Clean(candidate)
		if err != nil {
			return false, err
		}
		found, err := d.lookup(ctx, cleaned, store.Want{})
		return found.Kind == store.Missing, explain(err, cleaned)
	})
}

func numbered(name string, free func(string) (bool, error)) (string, error) {
	extension := path.Ext(name)
	for n, candidate := 1, name; ; n++ {
		if ok, err := free(candidate); ok || err != nil {
			return candidate, err
		}
		candidate = fmt.Sprintf("%s %d%s", strings.TrimSuffix(name, extension), n, extension)
	}
}

// MakeFolder makes a folder and those above it, unless it is there.
func (d *Draft) MakeFolder(ctx context.Context, name string) error {
	cleaned, err := Clean(name)
	if err != nil {
		return err
	}
	if !d.view.guard.Visible(cleaned) {
		return hidden(cleaned)
	}
	if found, err := d.lookup(ctx, cleaned, store.Want{}); err == nil && found.Kind == store.Folder {
		d.folder = found.Path
		d.keepFolder(found.Path)
		return nil
	}
	found, err := d.destination(ctx, cleaned, store.Want{})
	if err != nil {
		return err
	}
	if found.Kind != store.Missing {
		return taken(found)
	}
	d.folder = found.Path
	d.keepFolder(found.Path)
	d.folders.Made = append(append(d.folders.Made, found.NewFolders...), found.Path)
	return nil
}

// Delete puts a file in the trash or, if so configured, erases it.
func (d *Draft) Delete(ctx context.Context, name, extension string) error {
	file, err := d.claimWhole(ctx, name, extension, d.wantImage())
	if err != nil {
		return err
	}
	if err := d.warnOfLinksTo(ctx, file); err != nil {
		return err
	}
	if d.view.vault.options.HardDelete {
		d.permanent = d.permanent || file.origin.Path != ""
		d.Warn("delete.mode is hard: %q is erased for good, and this change cannot be undone", file.path)
		d.relocate(file, "")
		return nil
	}
	inTrash, err := numbered(".trash/"+shorten(path.Base(file.path)), func(candidate string) (bool, error) {
		found, err := d.view.vault.routes.reader.Find(ctx, candidate, store.Want{})
		if err == nil && (found.Target != "" || found.Kind == store.Foreign) {
			err = fault.Denied.Errorf("the vault's .trash folder is a symlink; make it a real folder, or set delete.mode to hard")
		}
		return found.Kind == store.Missing && d.arrived[store.Fold(candidate)] == nil, explain(err, ".trash")
	})
	if err == nil {
		d.relocate(file, inTrash)
	}
	return err
}

// shorten leaves room in a long name for a number.
func shorten(name string) string {
	const room = maxNameBytes - 8
	if extension := path.Ext(name); len(name) > room && len(extension) < room {
		return strings.ToValidUTF8(name[:room-len(extension)], "") + extension
	}
	return name
}

func (d *Draft) warnOfLinksTo(ctx context.Context, file *File) error {
	var sources []string
	links := 0
	_, err := d.view.Query(ctx, func(indexed *index.View) error {
		for _, link := range indexed.Backlinks(file.origin.Path) {
			if source := d.now(link.Path); source != "" && source != file.path {
				links++
				sources = append(sources, fmt.Sprintf("%q", source))
			}
		}
		return nil
	})
	if links > 0 {
		d.Warn("deleting %q breaks %d link(s) to it, in %s", file.path, links, some(slices.Compact(sources)))
	}
	return err
}

// warnOfLaterLinks names the links that an undo leaves behind: those written
// since the change, to a path that the undo empties.
func (d *Draft) warnOfLaterLinks(ctx context.Context) error {
	restored, filled := map[string]bool{}, map[string]bool{}
	for _, file := range d.files {
		restored[file.origin.Path], filled[store.Fold(file.path)] = true, true
	}
	emptied := slices.DeleteFunc(slices.Clone(d.files), func(file *File) bool {
		return file.origin.Path == "" || journal.InTrash(file.origin.Path) || filled[store.Fold(file.origin.Path)]
	})
	if len(emptied) == 0 {
		return nil
	}
	var sources []string
	_, err := d.view.Query(ctx, func(indexed *index.View) error {
		for _, file := range emptied {
			for _, link := range indexed.Backlinks(file.origin.Path) {
				// A file that moves back under the same name is still found by it.
				if !restored[link.Path] && path.Base(file.path) != path.Base(file.origin.Path) {
					sources = append(sources, fmt.Sprintf("%q", link.Path))
				}
			}
		}
		return nil
	})
	if slices.Sort(sources); len(sources) > 0 {
		d.Warn("links to files that this undo removes or renames are left as they are, in %s; check them with unresolved_links", some(slices.Compact(sources)))
	}
	return err
}

// wantImage asks for as much of a file as the journal will keep.
func (d *Draft) wantImage() store.Want { return d.view.vault.wantImage() }

func (v *Vault) wantImage() store.Want {
	return store.Want{Bytes: max(v.options.NoteBytes, v.options.ImportBytes), Hash: true}
}

// claim finds the existing, writable file that an operation is about.
func (d *Draft) claim(ctx context.Context, name, extension string, want store.Want) (*File, error) {
	found, err := d.finder().byPath(ctx, name, extension, want)
	if err != nil {
		return nil, err
	}
	if err := d.checkWritable(found); err != nil {
		return nil, err
	}
	file := d.track(found)
	file.linked = found.Target != ""
	return file, d.focus(file)
}

// claimWhole is claim for a file that will be moved or deleted.
func (d *Draft) claimWhole(ctx context.Context, name, extension string, want store.Want) (*File, error) {
	file, err := d.claim(ctx, name, extension, want)
	if err == nil && file.linked {
		return nil, fault.InvalidArgument.Errorf("%q is reached through a symlink; name the file itself, %q", name, file.path)
	}
	return file, err
}

func (d *Draft) checkWritable(found store.Found) error {
	for _, name := range []string{found.Path, found.Target} {
		if name != "" && !d.view.guard.Writable(name) {
			return readOnly(name)
		}
	}
	return nil
}

// destination looks up a path that the change means to fill.
func (d *Draft) destination(ctx context.Context, cleaned string, want store.Want) (store.Found, error) {
	found, err := d.lookup(ctx, cleaned, want)
	if err != nil {
		return store.Found{}, explain(err, cleaned)
	}
	if err := d.checkWritable(found); err != nil || found.Kind != store.Missing {
		return found, err
	}
	for _, name := range append(slices.Clone(found.NewFolders), found.Path) {
		if err := checkNewName(path.Base(name)); err != nil {
			return store.Found{}, err
		}
	}
	if strings.ContainsAny(path.Base(found.Path), "#^|[]") {
		d.Warn("links cannot reach %q, because its name holds one of # ^ | [ ]", found.Path)
	}
	return found, nil
}

func taken(found store.Found) error {
	if found.Kind == store.Evicted {
		return fault.Exists.Errorf("%q exists but is not downloaded from iCloud; open it in Finder or Obsidian first, or choose another name", found.Path)
	}
	return fault.Exists.Errorf("%q already exists; choose another name, edit that file, or pass overwrite where the tool has it", found.Path)
}

// focus makes file the subject, if the operation has none yet.
func (d *Draft) focus(file *File) error {
	if d.subject != nil || d.folder != "" {
		return nil
	}
	d.subject = file
	present := ""
	if file.origin.Path != "" || file.data != nil {
		present = Revision(file.hash())
	}
	switch {
	case d.ifRevision == "" || d.ifRevision == present:
		return nil
	case present == "":
		return fault.Conflict.Errorf("%q does not exist, so it cannot have revision %s; leave ifRevision out to create it", file.path, d.ifRevision)
	}
	return fault.Conflict.Errorf("%q has changed since revision %s; read it again and retry with the new revision", file.path, d.ifRevision)
}

// changes returns the draft's net effect on each file.
func (d *Draft) changes() []change {
	var changes []change
	for _, file := range d.files {
		ch := change{File: journal.File{From: file.origin.Path, To: file.path, Before: file.origin.Hash}, origin: file.origin.Entry, after: file.data}
		if ch.From == ch.To && (ch.From == "" || bytes.Equal(file.data, file.origin.Data)) {
			continue
		}
		if ch.To != "" {
			ch.After = file.hash()
		}
		if ch.From != "" && file.loaded {
			ch.Image, ch.HasImage = file.origin.Data, true
		}
		changes = append(changes, ch)
	}
	return changes
}
