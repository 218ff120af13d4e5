package disk

import (
	"cmp"
	"context"
	"io/fs"
	"path"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/parallel"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// statBatch is how many files of one folder a worker takes at a time.
const statBatch = 256

// visit is one folder of a sweep.
type visit struct {
	folder child // its name is its path as the disk spells it
	contents
	below []*visit
	err   error
}

// contents is what a sweep found in a folder. It never changes once the sweep has ended.
type contents struct {
	*listing
	entries []store.Entry // one for each child
}

// batch is a run of a folder's children, which for most folders is all of them.
type batch struct {
	*visit
	first int
}

func (b batch) end() int { return min(b.first+statBatch, len(b.children)) }

// List implements store.Store. A folder that cannot be read is listed as Foreign.
func (s *Store) List(ctx context.Context) ([]store.Entry, error) {
	root, err := openFolder(s.root)
	if err != nil {
		return nil, err
	}
	defer root.close()
	var known map[string]contents
	if last := s.lastSurvey.Load(); last != nil {
		found, err := last.recheck(ctx, root)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return last.entries, nil
		}
		known = last.known(found)
	}
	visits, err := s.walk(ctx, root, known)
	if err != nil {
		return nil, err
	}
	next := newSurvey(visits)
	s.lastSurvey.Store(next)
	return next.entries, nil
}

// walk visits every folder from the root down. It does not look again at those that are known.
func (s *Store) walk(ctx context.Context, root folderHandle, known map[string]contents) ([]*visit, error) {
	visits := []*visit{{folder: child{name: "."}}}
	err := parallel.Drain(ctx, batch{visit: visits[0]}, func(b batch, add func(...batch)) {
		if found, isKnown := known[b.folder.name]; isKnown {
			b.contents = found
			add(b.subfolders()...)
			return
		}
		handle, err := root.open(b.folder.name)
		if err == nil {
			defer handle.close()
		}
		// A folder that will not open for a later batch has been removed since it was listed.
		if b.first == 0 {
			if err == nil {
				err = s.enter(b.visit, handle, add)
			}
			b.err = err
		}
		for i := b.first; err == nil && i < b.end(); i++ {
			b.entries[i] = b.children[i].describe(handle)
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
	return visits, nil
}

// enter lists a folder, and hands on its subfolders and all but its first batch.
func (s *Store) enter(v *visit, handle folderHandle, add func(...batch)) error {
	stamp, err := handle.describe()
	if err != nil {
		return err
	}
	listed, err := s.folders.readAt(s.root, v.folder.name, stamp)
	if err != nil {
		return err
	}
	v.contents = contents{listed, make([]store.Entry, len(listed.children))}
	add(append(v.subfolders(), v.batches()[1:]...)...)
	return nil
}

// subfolders fills in below, and returns the first batch of each.
func (v *visit) subfolders() (first []batch) {
	for i := range v.children {
		if c := &v.children[i]; c.mode.IsDir() && c.shown {
			below := &visit{folder: child{name: path.Join(v.folder.name, c.name), path: c.path}}
			v.below, first = append(v.below, below), append(first, batch{visit: below})
		}
	}
	return first
}

func (v *visit) batches() []batch {
	all := []batch{{visit: v}}
	for first := statBatch; first < len(v.entries); first += statBatch {
		all = append(all, batch{v, first})
	}
	return all
}

// describe returns the zero Entry for a child that does not belong in the list.
func (c *child) describe(folder folderHandle) (entry store.Entry) {
	switch {
	case c.shadowed:
		entry.Kind = store.Shadowed
	case !c.shown:
		return entry
	case c.stub():
		entry.Kind = store.Evicted
	case c.mode.IsDir():
		entry.Kind = store.Folder
	default:
		entry = folder.describeFile(c.name)
	}
	entry.Path = c.path
	return entry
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
