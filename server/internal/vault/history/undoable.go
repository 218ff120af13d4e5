package history

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strconv"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
)

// Undoable loads the change that an undo is asked for.
func (b Book) Undoable(id string, mayUse MayUse) (*journal.Entry, error) {
	if id == "" {
		history, err := b.History("", mayUse)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(history, func(past Past) bool { return past.Undoes == "" && past.State != Undone && past.State != Interrupted })
		if i < 0 {
			return nil, fault.NotFound.Errorf("the journal holds no change left to undo; `obsidian-cli-mcp history` lists what it has")
		}
		id = history[i].ID
	}
	entry, err := b.journal.Load(id)
	switch {
	case errors.Is(err, fs.ErrNotExist), !b.shows(cmp.Or(entry, &journal.Entry{}), mayUse):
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

// Quote names some of a change's paths in a message, but none in the trash.
func Quote(paths []string) string {
	quoted := make([]string, len(paths))
	for i, path := range paths {
		if quoted[i] = strconv.Quote(path); journal.InTrash(path) {
			quoted[i] = "a file in the trash"
		}
	}
	return text.Some(slices.Compact(quoted))
}
