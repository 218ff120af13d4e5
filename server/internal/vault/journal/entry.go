package journal

import (
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/diff"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Entry records one change.
type Entry struct {
	ID        string    `json:"id"`
	Time      time.Time `json:"time"`
	Caller    string    `json:"caller"`
	Transport string    `json:"transport"`
	Tool      string    `json:"tool"`
	// Tools are the tools within a batch, or behind the change that this one undoes.
	Tools   []string `json:"tools,omitzero"`
	Backend string   `json:"backend"`
	Undoes  string   `json:"undoes,omitzero"`
	// Review is the id under which the change waited for the owner.
	Review string `json:"review,omitzero"`
	// Vault lets recovery tell the vault from an empty mount point.
	Vault   store.Mark `json:"vault,omitzero"`
	Files   []File     `json:"-"`
	Folders Folders    `json:"folders,omitzero"`
	// Permanent marks a change that cannot be undone, because of a hard delete.
	Permanent bool `json:"permanent,omitzero"`
	// Kept is set on a change that was interrupted and rolled back. It names
	// the files left as they were found, because someone had edited them since.
	Kept []string `json:"kept,omitzero"`

	// Problem says why a listed entry cannot be read. Only ID and Time are known then.
	Problem error `json:"-"`
}

// Folders is what a change does to folders.
type Folders struct {
	Made    []string `json:"made,omitzero"`    // outermost first
	Removed []string `json:"removed,omitzero"` // outermost first, and only if empty
	Respelt []Rename `json:"respelt,omitzero"` // a change of letter case, after all else
	// Alike are the folders that are made with the mode and attributes of
	// another, outermost first and before all else.
	Alike []Rename `json:"alike,omitzero"`
	// Carried are the dot files and the like that go with a folder, in this order and unread.
	Carried []Rename `json:"carried,omitzero"`
}

// Rename is a path before and after.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// File is what a change does to one file. From and Before are empty for a new
// file; To and After for an erased one.
type File struct {
	From   string `json:"from,omitzero"`
	To     string `json:"to,omitzero"`
	Before string `json:"before,omitzero"` // SHA-256 of the old bytes
	After  string `json:"after,omitzero"`

	// Image holds the old bytes, if HasImage. A closed entry has them only
	// where nothing else could bring them back.
	Image    []byte `json:"-"`
	HasImage bool   `json:"-"`
	// Patch leads from a text's new bytes to its old ones.
	Patch *diff.Patch `json:"-"`
}

// Original returns the file's old bytes, given its present ones. They are checked against Before.
func (f *File) Original(present []byte) (old []byte, known bool) {
	if f.HasImage && store.Hash(f.Image) == f.Before {
		return f.Image, true
	}
	if f.Patch == nil {
		return nil, false
	}
	if old, known = f.Patch.Original(); !known {
		old, known = f.Patch.Revert(present)
	}
	return old, known && store.Hash(old) == f.Before
}

// InTrash reports whether path lies in the vault's trash folder.
func InTrash(path string) bool {
	return strings.HasPrefix(strings.ToLower(path), store.TrashFolder+"/")
}

// Paths returns every path that the change touches, the trash left out.
func (e *Entry) Paths() []string {
	var paths []string
	for _, file := range e.Files {
		paths = append(paths, file.From, file.To)
	}
	if len(e.Files) == 0 {
		paths = slices.Concat(e.Folders.Made, e.Folders.Removed)
	}
	for _, folder := range e.Folders.Respelt {
		paths = append(paths, folder.From, folder.To)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" || InTrash(path) })
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Size is the number of bytes of content that the entry will hold once it is closed.
func (e *Entry) Size() int64 {
	_, content, _ := e.layOut()
	return sizeOf(content)
}

// MadeOrRemoved returns the folders that a change made or removed, but for the trash.
func (e *Entry) MadeOrRemoved() []string {
	return slices.DeleteFunc(slices.Concat(e.Folders.Made, e.Folders.Removed), func(folder string) bool { return InTrash(folder + "/") })
}
