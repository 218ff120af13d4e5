package vault

import (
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
)

// Past is a change in the journal.
type Past struct {
	ID     string
	Time   time.Time
	Caller string
	Tool   string
	Files  []string
	State  string
	Kept   []string
	Undoes string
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
	entries, err := v.vault.journal.Entries()
	if err != nil {
		return nil, explain(err, "")
	}
	var history []Past
	undone := map[string]bool{}
	for entry := range entries {
		past := Past{ID: entry.ID, Time: entry.Time, Caller: entry.Caller, Tool: entry.Tool, Files: entry.Paths(), State: Applied, Kept: entry.Kept, Undoes: entry.Undoes}
		switch {
		case len(entry.Kept) > 0:
			past.State = Interrupted
		case undone[entry.ID]:
			past.State = Undone
		case entry.Permanent:
			past.State = Permanent
		}
		if past.State == Applied || past.State == Permanent {
			undone[entry.Undoes] = true
		}
		if v.shows(entry, mayUse) && concerns(past.Files) {
			history = append(history, past)
		}
	}
	return history, nil
}

// LastChange returns what the latest change that the caller may see did to the file at path.
func (v *View) LastChange(path string, mayUse MayUse) (Effect, error) {
	entries, err := v.vault.journal.Entries()
	if err != nil {
		return Effect{}, explain(err, "")
	}
	for header := range entries {
		i := slices.IndexFunc(header.Files, func(file journal.File) bool { return file.To == path })
		if i < 0 || len(header.Kept) > 0 || !v.shows(header, mayUse) {
			continue
		}
		if entry, err := v.vault.journal.Load(header.ID); err == nil && entry.Files[i].HasPatch {
			return effectOf(entry.Files[i], entry.Files[i].Result()), nil
		}
		break
	}
	return Effect{}, fault.NotFound.Errorf("the journal holds no change of yours to the text of %q; compare it with content or otherPath", path)
}
