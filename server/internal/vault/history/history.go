// Package history reads the journal for one caller: which changes exist for it,
// which of them are in effect, and which one an undo means. It changes nothing.
package history

import (
	"iter"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/steps"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Book is a vault's journal as one caller sees it.
type Book struct {
	journal *journal.Journal
	caller  policy.Caller
	guard   *policy.Guard
}

// Open returns the journal as caller sees it, under guard.
func Open(j *journal.Journal, caller policy.Caller, guard *policy.Guard) Book {
	return Book{journal: j, caller: caller, guard: guard}
}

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
func (b Book) shows(entry *journal.Entry, mayUse MayUse) bool {
	if b.caller.Remote() {
		if entry.Caller != b.caller.Name || entry.Transport != b.caller.Transport || !mayUse(entry.Tool) ||
			slices.ContainsFunc(entry.Tools, func(tool string) bool { return !mayUse(tool) }) {
			return false
		}
	}
	folders := entry.MadeOrRemoved()
	if slices.ContainsFunc(folders, func(folder string) bool { return !b.guard.Reachable(folder) }) {
		return false
	}
	return !slices.ContainsFunc(entry.Paths(), func(path string) bool { return !b.guard.Visible(path) && !slices.Contains(folders, path) })
}

// History returns the changes that the caller may see, newest first: all of
// them, or those of the file at name, which need not exist any more.
func (b Book) History(name string, mayUse MayUse) ([]Past, error) {
	concerns := func([]string) bool { return true }
	if name != "" {
		cleaned, err := naming.Clean(name)
		if err != nil {
			return nil, err
		}
		if !b.guard.Reachable(cleaned) && !b.guard.Visible(cleaned+format.Note) {
			return nil, naming.Hidden(cleaned)
		}
		wanted := text.Fold(cleaned)
		concerns = func(paths []string) bool {
			return slices.ContainsFunc(paths, func(path string) bool {
				path = text.Fold(path)
				return path == wanted || path == wanted+format.Note || text.InFolder(path, wanted)
			})
		}
	}
	states, err := b.states()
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
		if b.shows(entry, mayUse) && (state == Damaged || concerns(past.Files)) {
			history = append(history, past)
		}
	}
	return history, nil
}

// states yields every change's header and state, newest first.
func (b Book) states() (iter.Seq2[*journal.Entry, string], error) {
	entries, err := b.journal.Entries()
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
	}, store.Explain(err, "")
}

// Since reports whether a change is undone, and at which folded paths later changes have put another file.
func (b Book) Since(change *journal.Entry) (undone bool, replaced map[string]bool, err error) {
	states, err := b.states()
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
func (b Book) LastChange(path string, mayUse MayUse) (string, error) {
	entries, err := b.journal.Entries()
	if err != nil {
		return "", store.Explain(err, "")
	}
	for header := range entries {
		i := slices.IndexFunc(header.Files, func(file journal.File) bool { return file.To == path })
		if header.Problem != nil && b.shows(header, mayUse) {
			return "", fault.Conflict.Errorf("change %s cannot be read, and may be the last to %q; compare with content or otherPath", header.ID, path)
		}
		if i < 0 || len(header.Kept) > 0 || !b.shows(header, mayUse) {
			continue
		}
		entry, err := b.journal.Load(header.ID)
		if err != nil {
			break
		}
		file := entry.Files[i]
		if file.Before == file.After {
			return "", nil
		}
		if file.Patch != nil {
			return file.Patch.Unified(steps.EffectOf(file, nil).DiffNames()), nil
		}
		break
	}
	return "", fault.NotFound.Errorf("the journal holds no change of yours to the text of %q; compare it with content or otherPath", path)
}
