package review

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
)

// erase takes out of the queue the text of the files that edits delete for
// good. An item that changes or copies one becomes stale, but for the one spared,
// which is that delete. It needs the lock.
func (f folder) erase(root string, edits []vault.Edit, spared string) error {
	erased, err := f.erasedBy(root, edits)
	if err != nil {
		return err
	}
	if err := os.Remove(f.temporaryPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	callers, err := subfolders(f.dir)
	for _, dir := range callers {
		items, listErr := f.tidy(dir)
		err = errors.Join(err, listErr)
		for _, item := range items {
			if item.ID != spared {
				err = errors.Join(err, f.eraseFrom(item, erased))
			}
		}
	}
	return err
}

const erasedReason = "one of its files was deleted for good"

func (f folder) eraseFrom(item *Item, erased erasure) error {
	if item.State != Pending {
		// A tool's error can quote the file.
		if item.Reason == "" || item.TotalFiles == len(item.Files) && !slices.ContainsFunc(item.Files, erased.had) {
			return nil
		}
		item.Reason = ""
		return f.close(item, item.State)
	}
	var proposal Proposal
	_, err := read(item.path, &proposal)
	switch {
	case errors.Is(err, errDamaged):
		return os.Remove(item.path)
	case err != nil:
		return err
	case !slices.ContainsFunc(proposal.Edits, erased.touches) && !slices.ContainsFunc(proposal.Sources, erased.had):
		return nil
	}
	item.Reason = erasedReason
	return f.close(item, Stale)
}

// erasure knows the erased files by every name that they have had, and by their content.
type erasure struct{ names, hashes map[string]bool }

func (e erasure) had(path string) bool { return e.names[text.Fold(path)] }

func (e erasure) touches(edit Edit) bool {
	return e.had(edit.Path) || e.had(edit.From) || e.hashes[edit.Before] || e.hashes[edit.After]
}

func (f folder) erasedBy(root string, edits []vault.Edit) (erasure, error) {
	erased := erasure{names: map[string]bool{}, hashes: map[string]bool{}}
	for _, edit := range edits {
		if edit.Op == "delete" {
			erased.names[text.Fold(edit.Path)] = true
			erased.hashes[edit.Before.Hash] = len(edit.Before.Data) > 0 // all empty files are alike
		}
	}
	entries, err := journal.New(f.stateDir, root, journal.Limits{}).Entries()
	if err != nil {
		return erasure{}, err
	}
	for entry := range entries {
		for _, file := range entry.Files {
			if file.From != "" && erased.had(file.To) {
				erased.names[text.Fold(file.From)] = true
			}
		}
	}
	return erased, nil
}
