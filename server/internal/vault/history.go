package vault

import (
	"iter"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
)

// The states of a past change.
const (
	Applied     = "applied"
	Undone      = "undone"
	Interrupted = "interrupted" // rolled back, but for the files in Kept
	Permanent   = "permanent"   // its files have been erased from the journal
	Damaged     = "damaged"     // its entry cannot be read; Problem says why
)

// Past is a change in the journal.
type Past struct {
	ID      string
	Time    time.Time
	Caller  string
	Tool    string
	Files   []string
	State   string
	Kept    []string
	Undoes  string
	Problem string
}

// MayUse reports whether the caller's policy allows a tool.
type MayUse func(tool string) bool

// shows reports whether a past change exists for the caller.
func (v *View) shows(entry *journal.Entry, mayUse MayUse) bool {
	if v.caller.Remote() {
		if entry.Caller != v.caller.Name || entry.Transport != v.caller.Transport || !mayUse(entry.Tool) ||
			slices.ContainsFunc(entry.Tools, func(tool string) bool { return !mayUse(tool) }) {
			return false
		}
	}
	folders := foldersOf(entry)
	if slices.ContainsFunc(folders, func(folder string) bool { return !v.guard.Reachable(folder) }) {
		return false
	}
	return !slices.ContainsFunc(entry.Paths(), func(path string) bool { return !v.guard.Visible(path) && !slices.Contains(folders, path) })
}

// foldersOf returns the folders that a change made or removed, but for the trash.
func foldersOf(entry *journal.Entry) []string {
	return slices.DeleteFunc(slices.Concat(entry.Folders.Made, entry.Folders.Removed), func(folder string) bool { return journal.InTrash(folder + "/") })
}

// History returns the changes that the caller may see, newest first: all of
// them, or those of the file at name, which need not exist any more.
func (v *View) History(name string, mayUse MayUse) ([]Past, error) {
	concerns := func([]string) bool { return true }
	if name != "" {
		cleaned, err := Clean(name)
		if err != nil {
			return nil, err
		}
		if !v.guard.Reachable(cleaned) && !v.guard.Visible(cleaned+Note) {
			return nil, hidden(cleaned)
		}
		wanted := text.Fold(cleaned)
		concerns = func(paths []string) bool {
			return slices.ContainsFunc(paths, func(path string) bool {
				path = text.Fold(path)
				return path == wanted || path == wanted+Note || text.InFolder(path, wanted)
			})
		}
	}
	states, err := v.states()
	if err != nil {
		return nil, err
	}
	var history []Past
	for entry, state := range states {
		past := Past{
			ID: entry.ID, Time: entry.Time, Caller: entry.Caller, Tool: entry.Tool,
			Files: entry.Paths(), State: state, Kept: entry.Kept, Undoes: entry.Undoes,
		}
		if state == Damaged { // it may be about any file
			past.Files, past.Problem = []string{}, fault.Bare(entry.Problem).Error()
		}
		if v.shows(entry, mayUse) && (state == Damaged || concerns(past.Files)) {
			history = append(history, past)
		}
	}
	return history, nil
}

// states yields every change's header and state, newest first.
func (v *View) states() (iter.Seq2[*journal.Entry, string], error) {
	entries, err := v.vault.journal.Entries()
	return func(yield func(*journal.Entry, string) bool) {
		undone := map[string]bool{}
		for entry := range entries {
			state := Applied
			switch {
			case entry.Problem != nil:
				state = Damaged
			case len(entry.Kept) > 0:
				state = Interrupted
			case undone[entry.ID]:
				state = Undone
			case entry.Permanent:
				state = Permanent
			}
			if state == Applied || state == Permanent {
				undone[entry.Undoes] = true
			}
			if !yield(entry, state) {
				return
			}
		}
	}, explain(err, "")
}

// since reports whether a change is undone, and at which folded paths later changes have put another file.
func (v *View) since(change *journal.Entry) (undone bool, replaced map[string]bool, err error) {
	states, err := v.states()
	if err != nil {
		return false, nil, err
	}
	replaced = map[string]bool{}
	for entry, state := range states {
		if entry.ID == change.ID {
			return state == Undone, replaced, nil
		}
		for _, file := range entry.Files {
			// A change and its undo cancel out.
			if file.From != file.To && entry.Undoes == "" && state != Undone && state != Interrupted {
				replaced[text.Fold(file.To)] = true
			}
		}
	}
	return false, replaced, nil
}

// LastChange returns the unified diff of the latest change that the caller may see to the file at path.
func (v *View) LastChange(path string, mayUse MayUse) (string, error) {
	entries, err := v.vault.journal.Entries()
	if err != nil {
		return "", explain(err, "")
	}
	for header := range entries {
		i := slices.IndexFunc(header.Files, func(file journal.File) bool { return file.To == path })
		if header.Problem != nil && v.shows(header, mayUse) {
			return "", fault.Conflict.Errorf("change %s cannot be read, and may be the last to %q; compare with content or otherPath", header.ID, path)
		}
		if i < 0 || len(header.Kept) > 0 || !v.shows(header, mayUse) {
			continue
		}
		entry, err := v.vault.journal.Load(header.ID)
		if err != nil {
			break
		}
		file := entry.Files[i]
		if file.Before == file.After {
			return "", nil
		}
		if file.Patch != nil {
			return file.Patch.Unified(effectOf(file, nil).DiffNames()), nil
		}
		break
	}
	return "", fault.NotFound.Errorf("the journal holds no change of yours to the text of %q; compare it with content or otherPath", path)
}
