// Package steps turns the net effect of a change into steps for a store, and
// works out the way back from a journal entry. The way back goes by what each
// path holds now, not by how far the change got, so one piece of code serves
// undo and recovery, and is right after a crash at any point, its own included.
package steps

import (
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Change is the net effect of a plan on one file.
type Change struct {
	journal.File
	Origin store.Entry
	Data   []byte // the new bytes, where they are known
}

// Rewrites reports whether the file ends up with bytes that it did not have.
func (c Change) Rewrites() bool { return c.To != "" && c.After != c.Before }

// Step is a store's step, and the index of the change that it serves; -1 for a folder's.
type Step struct {
	store.Step
	Change int
}

// ForStore returns steps as a store takes them.
func ForStore(steps []Step) []store.Step {
	plain := make([]store.Step, len(steps))
	for i, step := range steps {
		plain[i] = step.Step
	}
	return plain
}

// Order lays out changes as steps, such that none lands on a path that another
// has yet to leave. It returns the changes as the steps number them.
func Order(changes []Change, folders journal.Folders) ([]Change, []Step, error) {
	var (
		steps          = firstFolderSteps(folders)
		waiting, final []int
		held           = map[string]int{} // folded paths that a waiting file has yet to leave
	)
	for i, ch := range changes {
		switch {
		case ch.From == ch.To:
			steps = append(steps, ch.rewrite(i)...)
			continue
		case ch.To == "" && !ch.HasImage: // this cannot be rolled back, so it waits for all that can fail
			final = append(final, i)
		default:
			waiting = append(waiting, i)
		}
		held[text.Fold(ch.From)] = i
	}
	delete(held, "")
	for waiting = append(waiting, final...); len(waiting) > 0; {
		blocked := slices.DeleteFunc(waiting, func(i int) bool {
			ch := changes[i]
			if holder, taken := held[text.Fold(ch.To)]; taken && holder != i {
				return false
			}
			delete(held, text.Fold(ch.From))
			// The move goes first, since a plugin may answer an edit with one of its own.
			steps = append(append(steps, Step{ch.relocation(), i}), ch.rewrite(i)...)
			return true
		})
		if len(blocked) == len(waiting) {
			return breakRing(changes, blocked, folders)
		}
		waiting = blocked
	}
	return changes, append(steps, lastFolderSteps(changes, folders)...), nil
}

// firstFolderSteps give a folder its mode and its .gitignore before any file is in it.
func firstFolderSteps(folders journal.Folders) (steps []Step) {
	ready := map[string]bool{}
	for _, folder := range folders.Alike {
		ready[folder.To] = true
		steps = append(steps, Step{store.Step{Op: store.MakeFolder, Path: folder.To, Like: folder.From}, -1})
	}
	for _, carried := range folders.Carried {
		if folder := text.FolderOf(carried.To); !ready[folder] {
			ready[folder] = true
			steps = append(steps, Step{store.Step{Op: store.MakeFolder, Path: folder}, -1})
		}
		steps = append(steps, Step{store.Step{Op: store.Carry, Path: carried.From, To: carried.To}, -1})
	}
	return steps
}

func lastFolderSteps(changes []Change, folders journal.Folders) (steps []Step) {
	made := map[string]bool{} // along with something inside, or as a first step
	fill := func(inside string) {
		for folder := text.FolderOf(inside); folder != "" && !made[folder]; folder = text.FolderOf(folder) {
			made[folder] = true
		}
	}
	for _, ch := range changes {
		fill(ch.To)
	}
	for _, folder := range folders.Made {
		fill(folder)
	}
	for _, folder := range folders.Alike {
		made[folder.To] = true
	}
	for _, folder := range folders.Made {
		if !made[folder] {
			steps = append(steps, Step{store.Step{Op: store.MakeFolder, Path: folder}, -1})
		}
	}
	for _, folder := range slices.Backward(folders.Removed) {
		steps = append(steps, Step{store.Step{Op: store.RemoveFolder, Path: folder}, -1})
	}
	for _, folder := range folders.Respelt {
		steps = append(steps, Step{store.Step{Op: store.RespellFolder, Path: folder.From, To: folder.To}, -1})
	}
	return steps
}

// rewrite returns the step that edits an existing file where it ends up, if there is one.
func (c Change) rewrite(index int) []Step {
	if c.From == "" || !c.Rewrites() {
		return nil
	}
	return []Step{{store.Step{Op: store.Replace, Path: c.To, Hash: c.Before, Before: c.Image, After: c.Data}, index}}
}

func (c Change) relocation() store.Step {
	switch {
	case c.From == "":
		return store.Step{Op: store.Create, Path: c.To, After: c.Data}
	case c.To == "":
		return store.Step{Op: store.Remove, Path: c.From, Hash: c.Before}
	}
	return store.Step{Op: store.Move, Path: c.From, To: c.To, Hash: c.Before}
}

// breakRing handles files that swap places: one is removed and written anew,
// which needs no temporary name that a crash could leave behind.
func breakRing(changes []Change, ring []int, folders journal.Folders) ([]Change, []Step, error) {
	for _, i := range ring {
		if ch := changes[i]; ch.HasImage && ch.From != "" {
			created := Change{File: journal.File{To: ch.To, After: ch.After}, Data: ch.Data}
			changes = append(slices.Clone(changes), created)
			changes[i].To, changes[i].After = "", ""
			return Order(changes, folders)
		}
	}
	return nil, nil, fault.InvalidArgument.Errorf("%q swaps places with another file, which one change can do only for notes; "+
		"make the moves in separate calls", changes[ring[0]].From)
}
