package vault

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/route"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/settings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/steps"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Draft is a change being planned. It lies over the caller's view: each method
// sees what the ones before it did, and none touches the vault.
type Draft struct {
	*settings.Settings
	overlay
	writer *route.Writer

	dryRun     bool
	tools      []string
	ifRevision string // until the operation's first file is checked against it
	subject    *File
	folder     string // the subject, if that is a folder
	misread    string // the warning of a note that the operation opened and cannot see the lines of
	warnings   []string
	consulted  []string // the files that it only read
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
	if d.view.oversight.Approves != "" {
		ifRevision = ""
	}
	d.ifRevision, d.subject, d.folder, d.misread = ifRevision, nil, "", ""
}

// Warn adds a warning to the result.
func (d *Draft) Warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(d.warnings, warning) {
		d.warnings = append(d.warnings, warning)
	}
}

// withCause adds to a plan's refusal that it misread a note, which may be why.
func (d *Draft) withCause(err error) error {
	coded := fault.From(err)
	if d.misread == "" || !slices.Contains([]fault.Code{fault.NotFound, fault.Ambiguous, fault.InvalidArgument}, coded.Code) {
		return err
	}
	return coded.Code.Errorf("%w (%s)", coded.Cause, d.misread)
}

// Visible reports whether the caller's rules show a clean path, whether or not it exists.
func (d *Draft) Visible(path string) bool { return d.view.guard.Visible(path) }

// Restricted reports whether the caller has path rules.
func (d *Draft) Restricted() bool { return d.view.guard.Restricted() }

// NoteBytes returns the size of the largest note that may be written.
func (d *Draft) NoteBytes() int { return int(d.view.vault.options.NoteBytes) }

// DryRun reports whether the change is only being previewed.
func (d *Draft) DryRun() bool { return d.dryRun }

// Open returns the existing text file at name, to be edited.
func (d *Draft) Open(ctx context.Context, name, extension string) (*File, error) {
	file, err := d.claim(ctx, name, extension, d.view.wantText())
	if err != nil {
		return nil, err
	}
	if misread := file.warnIfMisread(); misread != "" {
		d.misread = misread
	}
	return file, file.checkText()
}

// Inspect is Open for a file that is the subject but need not be writable.
func (d *Draft) Inspect(ctx context.Context, name, extension string) (*File, error) {
	found, err := d.finder().ByPath(ctx, name, extension, d.view.wantText())
	if err != nil {
		return nil, err
	}
	if found.Size > int64(len(found.Data)) {
		return nil, d.view.tooLarge(found.Path, found.Size)
	}
	file := d.track(found)
	return file, d.focus(file)
}

// Read returns the text of a file that the change only consults, such as a
// template. It takes the names that a read tool does.
func (d *Draft) Read(ctx context.Context, name, extension string) (Text, error) {
	found, err := d.finder().ByName(ctx, name, extension, d.view.wantText())
	if err != nil {
		return Text{}, err
	}
	d.consulted = append(d.consulted, found.Path)
	return d.view.decode(found)
}

// Resolve returns the path of the file that a read tool would take name for.
func (d *Draft) Resolve(ctx context.Context, name, extension string) (string, error) {
	found, err := d.finder().ByName(ctx, name, extension, store.Want{})
	return found.Path, err
}

// Exists reports whether a file is at exactly this path, and how it is spelt.
// A hidden path is denied.
func (d *Draft) Exists(ctx context.Context, name string) (spelt string, exists bool, err error) {
	cleaned, err := naming.Clean(name)
	if err != nil {
		return "", false, err
	}
	// Asking for the text now saves the CLI a call when the file is opened next.
	var want store.Want
	if format.Extension(cleaned) == Note {
		want = d.view.wantText()
	}
	found, err := d.lookup(ctx, cleaned, want)
	return found.Path, found.Kind == store.File || found.Kind == store.Evicted, store.Explain(err, cleaned)
}

// wantImage asks for as much of a file as the journal will keep.
func (d *Draft) wantImage() store.Want { return d.view.vault.wantImage() }

func (v *Vault) wantImage() store.Want {
	return store.Want{Bytes: max(v.options.NoteBytes, v.options.ImportBytes), Hash: true}
}

// claim finds the existing, writable file that an operation is about.
func (d *Draft) claim(ctx context.Context, name, extension string, want store.Want) (*File, error) {
	found, err := d.finder().ByPath(ctx, name, extension, want)
	if err != nil {
		return nil, err
	}
	if err := d.checkWritable(found); err != nil {
		return nil, err
	}
	if found.Hash == "" { // too large to have been read
		return nil, d.view.tooLarge(found.Path, found.Size)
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
			return naming.ReadOnly(name)
		}
	}
	return nil
}

// focus makes file the subject, if the operation has none yet.
func (d *Draft) focus(file *File) error {
	if d.subject != nil || d.folder != "" {
		return nil
	}
	d.subject = file
	for _, warning := range d.view.twinWarnings(file.path) {
		d.Warn("%s", warning)
	}
	present := ""
	if file.origin.Path != "" || file.data != nil {
		present = store.Revision(file.hash())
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
func (d *Draft) changes() []steps.Change {
	d.folders = d.folderPlan.Net()
	var changes []steps.Change
	for _, file := range d.files {
		ch := steps.Change{File: journal.File{From: file.origin.Path, To: file.path, Before: file.origin.Hash}, Origin: file.origin.Entry, Data: file.data}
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
