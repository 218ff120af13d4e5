package vault

import (
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// change is the net effect of a plan on one file.
type change struct {
	journal.File
	origin store.Entry
	after  []byte // the new bytes, where they are known
}

// rewrites reports whether the file ends up with bytes that it did not have.
func (c change) rewrites() bool { return c.To != "" && c.After != c.Before }

// writesOf describes changes to the catalog.
func writesOf(changes []change) []catalog.Write {
	writes := make([]catalog.Write, len(changes))
	for i, ch := range changes {
		writes[i] = catalog.Write{From: ch.From, To: ch.To, Origin: ch.origin, Rewritten: ch.rewrites(), Data: ch.after}
	}
	return writes
}

// step is a store's step, and the index of the change that it serves; -1 for a folder's.
type step struct {
	store.Step
	change int
}

// order lays out changes as steps, such that none lands on a path that another
// has yet to leave. It returns the changes as the steps number them.
func order(changes []change, folders journal.Folders) ([]change, []step, error) {
	var (
		steps   []step
		waiting []int
		held    = map[string]int{} // folded paths that a waiting file has yet to leave
	)
	for i, ch := range changes {
		if ch.From != "" && ch.rewrites() {
			steps = append(steps, step{store.Step{Op: store.Replace, Path: ch.From, Hash: ch.Before, Before: ch.Image, After: ch.after}, i})
		}
		if ch.From != ch.To {
			waiting = append(waiting, i)
			held[text.Fold(ch.From)] = i
		}
	}
	delete(held, "")
	// Erasing a file that the journal has no copy of cannot be rolled back, so it waits for all that can fail first.
	final := func(i int) bool { return changes[i].To == "" && !changes[i].HasImage }
	waiting = append(slices.DeleteFunc(slices.Clone(waiting), final), slices.DeleteFunc(waiting, func(i int) bool { return !final(i) })...)
	for len(waiting) > 0 {
		blocked := slices.DeleteFunc(waiting, func(i int) bool {
			ch := changes[i]
			if holder, taken := held[text.Fold(ch.To)]; taken && holder != i {
				return false
			}
			delete(held, text.Fold(ch.From))
			steps = append(steps, step{ch.relocation(), i})
			return true
		})
		if len(blocked) == len(waiting) {
			return breakRing(changes, blocked, folders)
		}
		waiting = blocked
	}
	return changes, append(steps, folderSteps(changes, folders)...), nil
}

func folderSteps(changes []change, folders journal.Folders) (steps []step) {
	filled := map[string]bool{} // made along with something inside
	fill := func(inside string) {
		for folder := text.FolderOf(inside); folder != "" && !filled[folder]; folder = text.FolderOf(folder) {
			filled[folder] = true
		}
	}
	for _, ch := range changes {
		fill(ch.To)
	}
	for _, folder := range folders.Made {
		fill(folder)
	}
	for _, folder := range folders.Made {
		if !filled[folder] {
			steps = append(steps, step{store.Step{Op: store.MakeFolder, Path: folder}, -1})
		}
	}
	for _, folder := range slices.Backward(folders.Removed) {
		steps = append(steps, step{store.Step{Op: store.RemoveFolder, Path: folder}, -1})
	}
	for _, folder := range folders.Respelt {
		steps = append(steps, step{store.Step{Op: store.RespellFolder, Path: folder.From, To: folder.To}, -1})
	}
	return steps
}

func (c change) relocation() store.Step {
	switch {
	case c.From == "":
		return store.Step{Op: store.Create, Path: c.To, After: c.after}
	case c.To == "":
		return store.Step{Op: store.Remove, Path: c.From, Hash: c.Before}
	}
	return store.Step{Op: store.Move, Path: c.From, To: c.To, Hash: c.After}
}

// breakRing handles files that swap places: one is removed and written anew,
// which needs no temporary name that a crash could leave behind.
func breakRing(changes []change, ring []int, folders journal.Folders) ([]change, []step, error) {
	for _, i := range ring {
		if ch := changes[i]; ch.HasImage && ch.From != "" {
			created := change{File: journal.File{To: ch.To, After: ch.After}, after: ch.after}
			changes = append(slices.Clone(changes), created)
			changes[i].To, changes[i].After = "", ""
			return order(changes, folders)
		}
	}
	return nil, nil, fault.InvalidArgument.Errorf("%q swaps places with another file, which one change can do only for notes; make the moves in separate calls", changes[ring[0]].From)
}
