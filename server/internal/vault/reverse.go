package vault

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// unknownContent stands for the hash of whatever is not a file that we can read.
const unknownContent = "?"

// reversal is the way from the vault as it is back to before a change. It goes
// by what each path holds now, not by how far the change got, so it is right
// after a crash at any point, its own included.
type reversal struct {
	entry    *journal.Entry
	present  map[string]store.Found // Hash is "" for a free path
	original map[string]string      // each path's hash before the change

	changes []change
	folders journal.Folders
	// foreign are the files that someone else has edited, deleted or put in the way.
	foreign []string
}

func (v *Vault) reverse(ctx context.Context, entry *journal.Entry) (*reversal, error) {
	r := &reversal{entry: entry, present: map[string]store.Found{}, original: map[string]string{}}
	for _, file := range entry.Files {
		r.original[file.From] = file.Before
		for _, path := range []string{file.From, file.To} {
			if err := r.examine(ctx, v, path, file); err != nil {
				return nil, explain(err, path)
			}
		}
	}
	r.planFiles()
	r.folders = journal.Folders{Made: entry.Folders.Removed, Removed: entry.Folders.Made}
	for _, folder := range entry.Folders.Respelt {
		found, err := v.routes.Reader.Find(ctx, folder.To, store.Want{})
		if err != nil {
			return nil, explain(err, folder.To)
		}
		if found.Kind == store.Folder && found.Path == folder.To {
			r.folders.Respelt = append(r.folders.Respelt, journal.Rename{From: folder.To, To: folder.From})
		}
	}
	return r, nil
}

// examine notes what stands at one of file's paths. Bytes that the reversal
// would destroy are read whole, even if the size limits have been lowered since.
func (r *reversal) examine(ctx context.Context, v *Vault, path string, file journal.File) (err error) {
	if path == "" {
		return nil
	}
	onlyMoved, anyCase := file.Before == file.After, len(r.entry.Folders.Respelt) > 0
	found, known := r.present[path]
	if !known {
		want := v.wantImage()
		if onlyMoved && !format.HasText(path) && !journal.InTrash(file.From) {
			want.Bytes = 0
		}
		if found, err = v.look(ctx, path, want, anyCase); err != nil {
			return err
		}
	}
	if !onlyMoved && found.Hash == file.After && int64(len(found.Data)) < found.Size {
		found, err = v.look(ctx, path, store.Want{Bytes: found.Size + 1, Hash: true}, anyCase)
	}
	r.present[path] = found
	return err
}

// look returns what stands at path, spelt exactly so unless anyCase.
func (v *Vault) look(ctx context.Context, path string, want store.Want, anyCase bool) (store.Found, error) {
	found, err := v.routes.Reader.Find(ctx, path, want)
	_, ambiguous := errors.AsType[*store.AmbiguousError](err)
	switch {
	case ambiguous, errors.Is(err, store.ErrNotFolder), errors.Is(err, store.ErrEvicted), errors.Is(err, fs.ErrPermission):
		return store.Found{Hash: unknownContent}, nil
	case err != nil:
		return store.Found{}, err
	case found.Target != "" || found.Kind != store.File && found.Kind != store.Missing:
		return store.Found{Hash: unknownContent}, nil
	case found.Kind == store.Missing || found.Path != path && !anyCase:
		return store.Found{}, nil
	}
	return found, nil
}

func (r *reversal) planFiles() {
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
			r.foreign = append(r.foreign, file.To)
		}
		switch {
		case file.From == "" || r.present[file.From].Hash == file.Before:
			if at[i] != "" && at[i] != file.From {
				r.add(at[i], "", file)
			}
		case inTheWay(file.From):
			r.foreign = append(r.foreign, file.From)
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
		spare := slices.IndexFunc(r.changes, func(ch change) bool { return ch.To == "" && ch.Before == file.Before })
		if spare < 0 || file.From == file.To {
			r.foreign = append(r.foreign, file.From)
			continue
		}
		from := r.changes[spare].From
		r.changes = slices.Delete(r.changes, spare, spare+1)
		r.add(from, file.From, file)
	}
	slices.Sort(r.foreign)
	r.foreign = slices.Compact(r.foreign)
}

// holds reports whether path holds file, as it was before the change or after.
func (r *reversal) holds(path string, file journal.File) bool {
	hash := r.present[path].Hash
	return hash != "" && (hash == file.Before || hash == file.After)
}

// add plans to give the file now at from its old bytes, at to.
func (r *reversal) add(from, to string, file journal.File) {
	now := r.present[from]
	if from == to {
		from, to = now.Path, now.Path // its folder may be in another letter case by now
	}
	ch := change{File: journal.File{From: from, To: to, Before: now.Hash}, origin: now.Entry}
	if from != "" && int64(len(now.Data)) == now.Size {
		ch.Image, ch.HasImage = now.Data, true
	}
	if to != "" {
		ch.After, ch.after = file.Before, ch.Image
	}
	if ch.rewrites() {
		if !file.HasImage || store.Hash(file.Image) != file.Before { // never write damaged bytes
			r.foreign = append(r.foreign, to)
			return
		}
		ch.after = file.Image
	}
	r.changes = append(r.changes, ch)
}
