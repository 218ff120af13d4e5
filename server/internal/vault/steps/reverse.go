package steps

import (
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Reversal is the way from the vault as it is back to before a change.
type Reversal struct {
	Changes []Change
	Folders journal.Folders
	// Foreign are the files that someone else has edited, deleted or put in the way.
	Foreign []string

	entry    *journal.Entry
	present  map[string]store.Found // Hash is "" for a free path
	original map[string]string      // each path's hash before the change
}

func newReversal(entry *journal.Entry, present map[string]store.Found, folders journal.Folders) *Reversal {
	r := &Reversal{Folders: folders, entry: entry, present: present, original: map[string]string{}}
	for _, file := range entry.Files {
		r.original[file.From] = file.Before
	}
	r.planFiles()
	return r
}

// FoundAny reports whether anything at all stands at one of the change's paths.
func (r *Reversal) FoundAny() bool {
	for _, found := range r.present {
		if found.Hash != "" {
			return true
		}
	}
	return false
}

// ChangedSince returns the paths that are not as a finished change left them, sorted.
func (r *Reversal) ChangedSince() []string {
	changed := slices.Clone(r.Foreign)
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
	slices.Sort(changed)
	return slices.Compact(changed)
}

func (r *Reversal) planFiles() {
	// First find each file, since one may stand where another came from.
	at := make([]string, len(r.entry.Files))
	ours := map[string]bool{}
	for i, file := range r.entry.Files {
		if file.To != file.From && r.holds(file.To, file) && r.present[file.To].Hash != r.original[file.To] {
			at[i], ours[file.To] = file.To, true
		}
	}
	for i, file := range r.entry.Files {
		if at[i] == "" && !ours[file.From] && r.holds(file.From, file) {
			at[i], ours[file.From] = file.From, true
		}
	}
	inTheWay := func(path string) bool {
		hash := r.present[path].Hash
		return hash != "" && !ours[path] && hash != r.original[path]
	}
	var lost []journal.File
	for i, file := range r.entry.Files {
		if inTheWay(file.To) && !journal.InTrash(file.To) {
			r.Foreign = append(r.Foreign, file.To)
		}
		switch {
		case file.From == "" || r.present[file.From].Hash == file.Before:
			if at[i] != "" && at[i] != file.From {
				r.add(at[i], "", file)
			}
		case inTheWay(file.From):
			r.Foreign = append(r.Foreign, file.From)
		case at[i] != "":
			r.add(at[i], file.From, file)
		case file.From != file.To && file.HasImage:
			r.add("", file.From, file)
		default:
			lost = append(lost, file)
		}
	}
	// When a file took the place of its own duplicate, the copy that looks spare is the one to bring back.
	for _, file := range lost {
		spare := slices.IndexFunc(r.Changes, func(ch Change) bool { return ch.To == "" && ch.Before == file.Before })
		if spare < 0 || file.From == file.To {
			r.Foreign = append(r.Foreign, file.From)
			continue
		}
		from := r.Changes[spare].From
		r.Changes = slices.Delete(r.Changes, spare, spare+1)
		r.add(from, file.From, file)
	}
	slices.Sort(r.Foreign)
	r.Foreign = slices.Compact(r.Foreign)
}

// holds reports whether path holds file, as it was before the change or after.
func (r *Reversal) holds(path string, file journal.File) bool {
	hash := r.present[path].Hash
	return hash != "" && (hash == file.Before || hash == file.After)
}

// add plans to give the file now at from its old bytes, at to.
func (r *Reversal) add(from, to string, file journal.File) {
	now := r.present[from]
	if from == to {
		from, to = now.Path, now.Path // its folder may be in another letter case by now
	}
	ch := Change{File: journal.File{From: from, To: to, Before: now.Hash}, Origin: now.Entry}
	if from != "" && int64(len(now.Data)) == now.Size {
		ch.Image, ch.HasImage = now.Data, true
	}
	if to != "" {
		ch.After, ch.Data = file.Before, ch.Image
	}
	if ch.Rewrites() {
		var known bool
		if ch.Data, known = file.Original(now.Data); !known { // never write damaged bytes
			r.Foreign = append(r.Foreign, to)
			return
		}
	}
	r.Changes = append(r.Changes, ch)
}
