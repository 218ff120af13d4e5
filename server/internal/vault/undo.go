package vault

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/history"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/steps"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Undo plans to restore what a past change replaced. With no id it takes the
// latest that is neither an undo nor undone, so that repeating it walks back.
// With merge it takes back the change's own lines from files edited since.
func (d *Draft) Undo(ctx context.Context, id string, merge bool, mayUse history.MayUse) error {
	entry, err := d.view.Undoable(id, mayUse)
	if err != nil {
		return err
	}
	for _, path := range slices.Concat(entry.Paths(), entry.MadeOrRemoved()) {
		if d.view.guard.Visible(path) && !d.view.guard.Writable(path) { // the others are folders on the way
			return naming.ReadOnly(path)
		}
	}
	reversal, err := d.view.vault.keeper.Reverse(ctx, entry)
	if err != nil {
		return err
	}
	if len(reversal.ChangedSince()) > 0 {
		if reversal, err = d.mergeLaterEdits(ctx, entry, reversal, merge); err != nil {
			return err
		}
	}
	d.undoes = entry.ID
	d.folderPlan.Fix(reversal.Folders)
	for _, tool := range append(slices.Clone(entry.Tools), entry.Tool) {
		d.Begin(tool, "")
	}
	for _, ch := range reversal.Changes {
		file := &File{draft: d, path: ch.To, data: ch.Data, loaded: ch.HasImage || ch.From == ""}
		file.origin = store.Found{Entry: ch.Origin, Data: ch.Image, Hash: ch.Before}
		file.origin.Path = ch.From
		if d.files = append(d.files, file); d.subject == nil {
			d.subject = file
		}
	}
	return nil
}

// mergeLaterEdits returns the way back that keeps what was edited since the change, if merge allows.
func (d *Draft) mergeLaterEdits(ctx context.Context, entry *journal.Entry, exact *steps.Reversal, merge bool) (*steps.Reversal, error) {
	undone, replaced, err := d.view.Since(entry)
	if err != nil {
		return nil, err
	}
	changed := history.Quote(exact.ChangedSince())
	if undone {
		return nil, fault.Conflict.Errorf("change %s is undone already, and these have changed since it: %s", entry.ID, changed)
	}
	merged := exact.Merge(ctx, func(path string, present, merged []byte) bool {
		return !replaced[text.Fold(path)] && staysValid(path, present, merged)
	})
	switch clashing := merged.ChangedSince(); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(clashing) > 0 && merge:
		return nil, fault.Conflict.Errorf("changed since change %s in a way that cannot be merged: %s; "+
			"undo the later changes first, or edit by hand", entry.ID, history.Quote(clashing))
	case len(clashing) > 0:
		return nil, fault.Conflict.Errorf("changed since change %s: %s; undo the later changes first, or edit by hand", entry.ID, changed)
	case !merge:
		return nil, fault.Conflict.Errorf("changed since change %s: %s; the later edits do not touch this change, "+
			"so undo it with merge (--merge at the command line) to keep them", entry.ID, changed)
	}
	d.Warn("the edits made since this change were kept, in %s", changed)
	return merged, nil
}

// staysValid reports whether a merge by lines has left a file's structure readable.
func staysValid(path string, present, merged []byte) bool {
	if format.Extension(path) == Note {
		return checkFrontmatter(path, string(present), string(merged)) == nil
	}
	return format.Extension(path) != Canvas || json.Valid(merged) || !json.Valid(present)
}

// warnOfLaterLinks names the links that an undo leaves behind: those written
// since the change, to a path that the undo empties.
func (d *Draft) warnOfLaterLinks(ctx context.Context) error {
	restored, filled := map[string]bool{}, map[string]bool{}
	for _, file := range d.files {
		restored[file.origin.Path], filled[text.Fold(file.path)] = true, true
	}
	emptied := slices.DeleteFunc(slices.Clone(d.files), func(file *File) bool {
		return file.origin.Path == "" || journal.InTrash(file.origin.Path) || filled[text.Fold(file.origin.Path)]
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
		d.Warn("links to files that this undo removes or renames are left as they are, in %s; check them with unresolved_links", text.Some(slices.Compact(sources)))
	}
	return err
}
