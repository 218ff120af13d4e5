package steps

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// unknownContent stands for the hash of whatever is seen not to be a file.
const unknownContent = "?"

// examiner finds out what the paths of a change hold now.
type examiner struct {
	reader  store.Store
	entry   *journal.Entry
	image   store.Want
	present map[string]store.Found
}

// Reverse plans the way back from entry. image asks for as much of a file as a journal keeps.
func Reverse(ctx context.Context, reader store.Store, entry *journal.Entry, image store.Want) (*Reversal, error) {
	e := examiner{reader: reader, entry: entry, image: image, present: map[string]store.Found{}}
	for _, file := range entry.Files {
		for _, path := range []string{file.From, file.To} {
			if err := e.examine(ctx, path, file); err != nil {
				return nil, &store.LookError{Path: path, Err: err}
			}
		}
	}
	folders, err := e.reverseFolders(ctx)
	if err != nil {
		return nil, err
	}
	return newReversal(entry, e.present, folders), nil
}

// examine notes what stands at one of file's paths. Bytes that the reversal
// would destroy are read whole, even if the size limits have been lowered since.
func (e *examiner) examine(ctx context.Context, path string, file journal.File) (err error) {
	if path == "" {
		return nil
	}
	onlyMoved := file.Before == file.After
	found, known := e.present[path]
	if !known {
		want := e.image
		if onlyMoved && !format.HasText(path) && !journal.InTrash(file.From) {
			want.Bytes = 0
		}
		found, err = e.look(ctx, path, want)
	}
	if closed := errors.Is(err, fs.ErrPermission) || errors.Is(err, store.ErrEvicted); closed && path == file.To && journal.InTrash(path) && file.HasImage {
		found, err = store.Found{Hash: unknownContent}, nil // the journal's copy will do
	}
	if err == nil && !onlyMoved && found.Hash == file.After && int64(len(found.Data)) < found.Size {
		found, err = e.look(ctx, path, store.Want{Bytes: found.Size + 1, Hash: true})
	}
	e.present[path] = found
	return err
}

// look returns what stands at path, spelt exactly so unless a folder was respelt.
func (e *examiner) look(ctx context.Context, path string, want store.Want) (store.Found, error) {
	found, err := e.reader.Find(ctx, path, want)
	_, ambiguous := errors.AsType[*store.AmbiguousError](err)
	switch {
	case ambiguous, errors.Is(err, store.ErrNotFolder):
		return store.Found{Hash: unknownContent}, nil
	case err != nil:
		return store.Found{}, err
	case found.Kind == store.Evicted:
		return store.Found{}, store.ErrEvicted
	case found.Target != "" || found.Kind != store.File && found.Kind != store.Missing:
		return store.Found{Hash: unknownContent}, nil
	case found.Kind == store.Missing || found.Path != path && len(e.entry.Folders.Respelt) == 0:
		return store.Found{}, nil
	}
	return found, nil
}

func (e *examiner) reverseFolders(ctx context.Context) (back journal.Folders, err error) {
	forth := e.entry.Folders
	back.Made, back.Removed = forth.Removed, forth.Made
	for _, folder := range forth.Respelt {
		found, err := e.reader.Find(ctx, folder.To, store.Want{})
		if err != nil {
			return back, &store.LookError{Path: folder.To, Err: err}
		}
		if found.Kind == store.Folder && found.Path == folder.To {
			back.Respelt = append(back.Respelt, journal.Rename{From: folder.To, To: folder.From})
		}
	}
	for _, folder := range forth.Alike {
		back.Alike = append(back.Alike, journal.Rename{From: folder.To, To: folder.From})
	}
	slices.SortStableFunc(back.Alike, func(a, b journal.Rename) int { return len(a.To) - len(b.To) })
	back.Carried, err = e.carryBack(ctx)
	return back, err
}

// carryBack takes back, last first, each carried file that has arrived and whose old place is free.
func (e *examiner) carryBack(ctx context.Context) (back []journal.Rename, err error) {
	var folders []string
	for _, carried := range e.entry.Folders.Carried {
		folders = append(folders, path.Dir(carried.From), path.Dir(carried.To))
	}
	if slices.Sort(folders); len(folders) == 0 {
		return nil, nil
	}
	paths, err := e.reader.Children(ctx, slices.Compact(folders))
	if err != nil {
		return nil, &store.LookError{Path: folders[0], Err: err}
	}
	there := map[string]bool{}
	for _, path := range paths {
		there[path] = true
	}
	for _, carried := range slices.Backward(e.entry.Folders.Carried) {
		if there[carried.To] && !there[carried.From] {
			there[carried.To], there[carried.From] = false, true
			back = append(back, journal.Rename{From: carried.To, To: carried.From})
		}
	}
	return back, nil
}
