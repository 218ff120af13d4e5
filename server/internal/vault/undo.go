package vault

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/steps"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Undo plans to restore what a past change replaced. With no id it takes the
// latest that is neither an undo nor undone, so that repeating it walks back.
// With merge it takes back the change's own lines from files edited since.
func (d *Draft) Undo(ctx context.Context, id string, merge bool, mayUse MayUse) error {
	entry, err := d.view.undoable(id, mayUse)
	if err != nil {
		return err
	}
	for _, path := range slices.Concat(entry.Paths(), foldersOf(entry)) {
		if d.view.guard.Visible(path) && !d.view.guard.Writable(path) { // the others are folders on the way
			return readOnly(path)
		}
	}
	reversal, err := d.view.vault.reverse(ctx, entry)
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

// undoable loads the change that Undo is asked for.
func (v *View) undoable(id string, mayUse MayUse) (*journal.Entry, error) {
	if id == "" {
		history, err := v.History("", mayUse)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(history, func(past Past) bool { return past.Undoes == "" && past.State != Undone && past.State != Interrupted })
		if i < 0 {
			return nil, fault.NotFound.Errorf("the journal holds no change left to undo; `obsidian-cli-mcp history` lists what it has")
		}
		id = history[i].ID
	}
	entry, err := v.vault.journal.Load(id)
	switch {
	case errors.Is(err, fs.ErrNotExist), !v.shows(cmp.Or(entry, &journal.Entry{}), mayUse):
		return nil, fault.NotFound.Errorf("the journal holds no change %q; it may have been pruned, so list the changes that are left", id)
	case err != nil:
		return nil, fault.Conflict.Errorf("change %s cannot be read (%w), so nothing was undone; "+
			"run `obsidian-cli-mcp doctor`, or undo another change by its id", id, fault.Bare(err))
	case entry.Permanent:
		return nil, fault.Conflict.Errorf("change %s cannot be undone, because a hard delete erased its files; restore them from a backup", id)
	case len(entry.Kept) > 0:
		return nil, fault.Conflict.Errorf("change %s was interrupted and is rolled back already; "+
			"check by hand the files that were kept: %s", id, text.Some(entry.Kept))
	}
	return entry, nil
}

// mergeLaterEdits returns the way back that keeps what was edited since the change, if merge allows.
func (d *Draft) mergeLaterEdits(ctx context.Context, entry *journal.Entry, exact *steps.Reversal, merge bool) (*steps.Reversal, error) {
	undone, replaced, err := d.view.since(entry)
	if err != nil {
		return nil, err
	}
	changed := quotedPaths(exact.ChangedSince())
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
			"undo the later changes first, or edit by hand", entry.ID, quotedPaths(clashing))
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

func quotedPaths(paths []string) string {
	quoted := make([]string, len(paths))
	for i, path := range paths {
		if quoted[i] = strconv.Quote(path); journal.InTrash(path) {
			quoted[i] = "a file in the trash"
		}
	}
	return text.Some(slices.Compact(quoted))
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
