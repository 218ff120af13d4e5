package disk

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// statBatch is how many files of one folder a worker takes at a time.
const statBatch = 256

// batch is a run of one folder's children, and where their entries go.
type batch struct {
	folder   string
	children []child
	first    int
}

// List implements store.Store. A folder that cannot be read is listed as Foreign.
func (s *Store) List(ctx context.Context) ([]store.Entry, error) {
	var (
		batches    []batch
		count      int
		unreadable []store.Entry
		met        = map[string]bool{}
	)
	for queue := []child{{name: "."}}; len(queue) > 0; queue = queue[1:] {
		folder := queue[0].name
		listed, err := s.folders.read(s.root, folder)
		if err != nil {
			if folder == "." {
				return nil, err
			}
			if !errors.Is(err, fs.ErrNotExist) {
				unreadable = append(unreadable, store.Entry{Path: queue[0].path, Kind: store.Foreign})
			}
			continue
		}
		met[folder] = true
		for _, c := range listed.children {
			if c.mode.IsDir() && c.shown {
				queue = append(queue, child{name: path.Join(folder, c.name), path: c.path})
			}
		}
		for children := range slices.Chunk(listed.children, statBatch) {
			batches = append(batches, batch{folder, children, count})
			count += len(children)
		}
	}
	s.folders.keepOnly(met)

	entries := make([]store.Entry, count, count+len(unreadable))
	err := inParallel(ctx, len(batches), func(i int) { s.describeBatch(batches[i], entries[batches[i].first:]) })
	entries = slices.DeleteFunc(entries, func(e store.Entry) bool { return e.Kind == store.Missing })
	return append(entries, unreadable...), err
}

func (s *Store) describeBatch(b batch, entries []store.Entry) {
	folder, err := openFolder(filepath.Join(s.root, b.folder))
	if err != nil {
		return // removed since it was listed
	}
	defer folder.close()
	for i, c := range b.children {
		switch {
		case !c.shown:
			continue
		case c.stub():
			entries[i].Kind = store.Evicted
		case c.mode.IsDir():
			entries[i].Kind = store.Folder
		default:
			entries[i] = folder.describeFile(c.name)
		}
		entries[i].Path = c.path
	}
}

// inParallel calls work for 0 to n-1 on every core, until ctx ends.
func inParallel(ctx context.Context, n int, work func(i int)) error {
	var (
		next    atomic.Int64
		workers sync.WaitGroup
	)
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

// describe returns the entry for info, without a path.
func describe(info fs.FileInfo) store.Entry {
	entry := store.Entry{Kind: store.Foreign, Modified: info.ModTime().UnixNano()}
	entry.Created, entry.Stamp = times(info)
	if info.IsDir() {
		entry.Kind = store.Folder
	} else if info.Mode().IsRegular() {
		entry.Kind, entry.Size = store.File, info.Size()
	}
	return entry
}
