package disk

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// statBatch is how many files of one folder a worker takes at a time.
const statBatch = 256

// visit is one folder of a sweep.
type visit struct {
	folder   child // its name is its path as the disk spells it
	children []child
	entries  []store.Entry // one for each child
	below    []*visit
	err      error
}

// batch is a run of a folder's children, which for most folders is all of them.
type batch struct {
	*visit
	first int
}

// List implements store.Store. A folder that cannot be read is listed as Foreign.
func (s *Store) List(ctx context.Context) ([]store.Entry, error) {
	root, err := openFolder(s.root)
	if err != nil {
		return nil, err
	}
	defer root.close()
	room := rooms.Get().(*room)
	defer room.release()
	visits := []*visit{{folder: child{name: "."}}}
	err = drain(ctx, batch{visit: visits[0]}, func(b batch, add func(...batch)) {
		handle, err := root.open(b.folder.name)
		if err == nil {
			defer handle.close()
		}
		// A folder that will not open for a later batch has been removed since it was listed.
		if b.first == 0 {
			if err == nil {
				err = s.enter(b.visit, handle, room, add)
			}
			b.err = err
		}
		if err == nil {
			b.describe(handle)
		}
	})
	if err := cmp.Or(err, visits[0].err); err != nil {
		return nil, err
	}
	met := map[string]bool{}
	for i := 0; i < len(visits); i++ {
		if visits = append(visits, visits[i].below...); visits[i].err == nil {
			met[visits[i].folder.name] = true
		}
	}
	s.folders.keepOnly(met)
	return s.gather(visits, int(room.taken.Load())), nil
}

// gather joins the folders' entries. Most sweeps find what the last did, and so need no new list.
func (s *Store) gather(visits []*visit, most int) []store.Entry {
	var entries []store.Entry
	if last := s.lastList.Load(); last != nil {
		entries = (*last)[:0]
	}
	shared := true
	add := func(entry store.Entry) {
		if n := len(entries); shared && n < cap(entries) && entries[:n+1][n] == entry {
			entries = entries[:n+1]
			return
		}
		if shared {
			entries, shared = append(make([]store.Entry, 0, most), entries...), false
		}
		entries = append(entries, entry)
	}
	for _, v := range visits {
		if v.err != nil && !errors.Is(v.err, fs.ErrNotExist) {
			add(store.Entry{Path: v.folder.path, Kind: store.Foreign})
		}
		for _, entry := range v.entries {
			if entry.Kind != store.Missing {
				add(entry)
			}
		}
	}
	list := slices.Clip(entries)
	s.lastList.Store(&list)
	return list
}

// room lends a sweep the memory for its folders' entries, as new memory is slow to touch after a pause.
type room struct {
	entries []store.Entry
	taken   atomic.Int64
}

var rooms = sync.Pool{New: func() any { return new(room) }}

func (r *room) take(count int) []store.Entry {
	end := int(r.taken.Add(int64(count)))
	if end > len(r.entries) {
		return make([]store.Entry, count)
	}
	clear(r.entries[end-count : end])
	return r.entries[end-count : end]
}

func (r *room) release() {
	if taken := int(r.taken.Swap(0)); taken > len(r.entries) {
		r.entries = make([]store.Entry, taken)
	}
	rooms.Put(r)
}

// enter lists a folder, and hands on its subfolders and all but its first batch.
func (s *Store) enter(v *visit, handle folderHandle, room *room, add func(...batch)) error {
	stamp, err := handle.describe()
	if err != nil {
		return err
	}
	listed, err := s.folders.readAt(s.root, v.folder.name, stamp)
	if err != nil {
		return err
	}
	v.children, v.entries = listed.children, room.take(len(listed.children))
	var more []batch
	for i := range v.children {
		if c := &v.children[i]; c.mode.IsDir() && c.shown {
			below := &visit{folder: child{name: path.Join(v.folder.name, c.name), path: c.path}}
			v.below, more = append(v.below, below), append(more, batch{visit: below})
		}
	}
	for first := statBatch; first < len(v.children); first += statBatch {
		more = append(more, batch{v, first})
	}
	add(more...)
	return nil
}

func (b batch) describe(handle folderHandle) {
	for i := b.first; i < min(b.first+statBatch, len(b.children)); i++ {
		c, entry := &b.children[i], &b.entries[i]
		switch {
		case c.shadowed:
			entry.Kind = store.Shadowed
		case !c.shown:
			continue
		case c.stub():
			entry.Kind = store.Evicted
		case c.mode.IsDir():
			entry.Kind = store.Folder
		default:
			*entry = handle.describeFile(c.name)
		}
		entry.Path = c.path
	}
}

// describe returns the entry for info, without a path.
func describe(info fs.FileInfo) store.Entry {
	entry := store.Entry{Kind: store.Foreign, Modified: info.ModTime().UnixNano()}
	entry.Created, entry.Stamp = times(info)
	if info.IsDir() {
		entry.Kind = store.Folder
	} else if store.IsFile(info) {
		entry.Kind, entry.Size = store.File, info.Size()
	}
	return entry
}
