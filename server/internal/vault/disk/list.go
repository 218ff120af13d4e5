package disk

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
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
	err      error
}

// batch is a run of a large folder's children.
type batch struct {
	*visit
	first int
}

// List implements store.Store. A folder that cannot be read is listed as Foreign.
func (s *Store) List(ctx context.Context) ([]store.Entry, error) {
	var (
		visits = []*visit{{folder: child{name: "."}}}
		rest   []batch
		count  int
	)
	for done := 0; done < len(visits); {
		level := visits[done:]
		done = len(visits)
		if err := inParallel(ctx, len(level), func(i int) { level[i].err = s.enter(level[i]) }); err != nil {
			return nil, err
		}
		for _, v := range level {
			for _, c := range v.children {
				if c.mode.IsDir() && c.shown {
					visits = append(visits, &visit{folder: child{name: path.Join(v.folder.name, c.name), path: c.path}})
				}
			}
			for first := statBatch; first < len(v.children); first += statBatch {
				rest = append(rest, batch{v, first})
			}
			count += len(v.children)
		}
	}
	if err := visits[0].err; err != nil {
		return nil, err
	}
	err := inParallel(ctx, len(rest), func(i int) {
		// A folder that will not open has been removed since it was listed.
		if handle, err := openFolder(filepath.Join(s.root, rest[i].folder.name)); err == nil {
			defer handle.close()
			rest[i].describe(handle)
		}
	})

	entries, met := make([]store.Entry, 0, count), make(map[string]bool, len(visits))
	for _, v := range visits {
		if v.err == nil {
			met[v.folder.name] = true
		} else if !errors.Is(v.err, fs.ErrNotExist) {
			entries = append(entries, store.Entry{Path: v.folder.path, Kind: store.Foreign})
		}
		for _, entry := range v.entries {
			if entry.Kind != store.Missing {
				entries = append(entries, entry)
			}
		}
	}
	s.folders.keepOnly(met)
	return entries, err
}

// enter lists a folder and describes its first batch, which for most folders is all of it.
func (s *Store) enter(v *visit) error {
	absolute := filepath.Join(s.root, v.folder.name)
	handle, err := openFolder(absolute)
	if err != nil {
		return err
	}
	defer handle.close()
	stamp, err := handle.describe()
	if err != nil {
		return err
	}
	listed, err := s.folders.readAt(absolute, v.folder.name, stamp)
	if err != nil {
		return err
	}
	v.children, v.entries = listed.children, make([]store.Entry, len(listed.children))
	batch{visit: v}.describe(handle)
	return nil
}

func (b batch) describe(handle folderHandle) {
	for i := b.first; i < min(b.first+statBatch, len(b.children)); i++ {
		c, entry := b.children[i], &b.entries[i]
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

// inParallel calls work for 0 to n-1 on every core, until ctx ends.
func inParallel(ctx context.Context, n int, work func(i int)) error {
	var (
		next    atomic.Int64
		workers sync.WaitGroup
	)
	take := func() {
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(take)
	}
	take()
	workers.Wait()
	return ctx.Err()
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
