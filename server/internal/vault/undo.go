package vault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Undo plans to restore what a past change replaced. With no id it takes the
// latest that is neither an undo nor undone, so that repeating it walks back.
func (d *Draft) Undo(ctx context.Context, id string, mayUse MayUse) error {
	if id == "" {
		history, err := d.view.History("", mayUse)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(history, func(past Past) bool { return past.Undoes == "" && past.State != Undone && past.State != Interrupted })
		if i < 0 {
			return fault.NotFound.Errorf("the journal holds no change left to undo; `obsidian-cli-mcp history` lists what it has")
		}
		id = history[i].ID
	}
	entry, err := d.view.vault.journal.Load(id)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && !d.view.shows(entry, mayUse):
		return fault.NotFound.Errorf("the journal holds no change %q; it may have been pruned, so list the changes that are left", id)
	case err != nil:
		return explain(err, "")
	case entry.Permanent:
		return fault.Conflict.Errorf("change %s cannot be undone, because a hard delete erased its files; restore them from a backup", id)
	case len(entry.Kept) > 0:
		return fault.Conflict.Errorf("change %s was interrupted and is rolled back already; check by hand the files that were kept: %s", id, text.Some(entry.Kept))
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
	if changed := reversal.changedSince(); len(changed) > 0 {
		return fault.Conflict.Errorf("changed since change %s: %s; undo the later changes first, or edit by hand", id, text.Some(changed))
	}
	d.undoes, d.folders = id, reversal.folders
	for _, tool := range append(slices.Clone(entry.Tools), entry.Tool) {
		d.Begin(tool, "")
	}
	for _, ch := range reversal.changes {
		file := &File{draft: d, path: ch.To, data: ch.after, loaded: ch.HasImage || ch.From == ""}
		file.origin = store.Found{Entry: ch.origin, Data: ch.Image, Hash: ch.Before}
		file.origin.Path = ch.From
		if d.files = append(d.files, file); d.subject == nil {
			d.subject = file
		}
	}
	return nil
}

// changedSince quotes the files that are not as a finished change left them.
func (r *reversal) changedSince() []string {
	changed := slices.Clone(r.foreign)
	filled := map[string]bool{}
	for _, file := range r.entry.Files {
		filled[file.To] = true
		if file.To != "" && !journal.InTrash(file.To) && r.present[file.To].Hash != file.After {
			changed = append(changed, file.To)
		}
	}
	for _, file := range r.entry.Files {
		if !filled[file.From] && r.present[file.From].Hash != "" {
			changed = append(changed, file.From)
		}
	}
	for i, path := range changed {
		if journal.InTrash(path) {
			path = "a file in the trash"
		}
		changed[i] = strconv.Quote(path)
	}
	slices.Sort(changed)
	return slices.Compact(changed)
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
