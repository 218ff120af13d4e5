package steps

import (
	"maps"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
)

// FolderPlan collects the net effect of a draft on folders. The zero value has none.
type FolderPlan struct {
	made    map[string]newFolder // by folded path
	removed map[string]bool
	carried []journal.Rename
	respelt []journal.Rename
	count   int
	fixed   *journal.Folders
}

type newFolder struct {
	path  string
	like  string // the folder in the vault whose attributes it takes, if any
	order int
}

// Fix makes folders the whole effect, as for an undo.
func (p *FolderPlan) Fix(folders journal.Folders) { p.fixed = &folders }

// Make adds folders that the vault lacks, outermost first.
func (p *FolderPlan) Make(folders ...string) {
	if p.made == nil {
		p.made = map[string]newFolder{}
	}
	for _, folder := range folders {
		if _, known := p.Makes(folder); !known {
			p.count++
			p.made[text.Fold(folder)] = newFolder{path: folder, order: p.count}
		}
	}
}

// Makes reports whether the plan makes a folder, and how it spells it.
func (p *FolderPlan) Makes(folder string) (spelt string, made bool) {
	found, made := p.made[text.Fold(folder)]
	return found.path, made
}

// Removes reports whether the plan removes a folder of the vault.
func (p *FolderPlan) Removes(folder string) bool { return p.removed[folder] }

// Keep calls off the removal of a folder that is in use again, and of those above it.
func (p *FolderPlan) Keep(folder string) {
	for ; folder != ""; folder = text.FolderOf(folder) {
		delete(p.removed, folder)
	}
}

// Drop removes a folder whose files have all left.
func (p *FolderPlan) Drop(folder string) {
	if spelt, _ := p.Makes(folder); spelt == folder {
		delete(p.made, text.Fold(folder))
		return
	}
	if p.removed == nil {
		p.removed = map[string]bool{}
	}
	p.removed[folder] = true
}

// Respell changes a folder's letter case.
func (p *FolderPlan) Respell(from, to string) {
	p.respelt = append(p.respelt, journal.Rename{From: from, To: to})
}

// Inherit has the folder to take the attributes of from. It reports false if it
// cannot, because to is not new.
func (p *FolderPlan) Inherit(from, to string) bool {
	if earlier, made := p.made[text.Fold(from)]; made {
		from = earlier.like
	}
	heir, made := p.made[text.Fold(to)]
	if made {
		heir.like = from
		p.made[text.Fold(to)] = heir
	}
	return made || from == "" || from == to
}

// Carry takes hidden files of the vault along from one folder to another, and
// those that the plan has brought there. It returns a path that two of them
// would need at once, or "".
func (p *FolderPlan) Carry(from, to string, hidden []string) (clash string) {
	leaves := map[string]int{}
	for i, carried := range p.carried {
		if leaves[carried.From] = i; text.InFolder(carried.To, from) {
			p.carried[i].To = to + strings.TrimPrefix(carried.To, from)
		}
	}
	for _, path := range hidden {
		if _, gone := leaves[path]; !gone {
			leaves[path] = len(p.carried)
			p.carried = append(p.carried, journal.Rename{From: path, To: to + strings.TrimPrefix(path, from)})
		}
	}
	for i, carried := range p.carried {
		if leaves[carried.To] > i {
			return carried.To
		}
	}
	p.carried = slices.DeleteFunc(p.carried, func(carried journal.Rename) bool { return carried.From == carried.To })
	return ""
}

// Net returns the effect so far.
func (p *FolderPlan) Net() journal.Folders {
	if p.fixed != nil {
		return *p.fixed
	}
	net := journal.Folders{Removed: slices.Sorted(maps.Keys(p.removed)), Carried: p.carried, Respelt: p.respelt}
	for _, folder := range slices.SortedFunc(maps.Values(p.made), func(a, b newFolder) int { return a.order - b.order }) {
		if net.Made = append(net.Made, folder.path); folder.like != "" {
			net.Alike = append(net.Alike, journal.Rename{From: folder.like, To: folder.path})
		}
	}
	return net
}
