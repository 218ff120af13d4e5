package disk

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/parallel"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// survey is the outcome of a sweep. Most sweeps find what the last did, so each
// begins by checking that one, which takes little but the system calls.
type survey struct {
	entries []store.Entry
	batches []batch
}

func newSurvey(visits []*visit) *survey {
	s, most := new(survey), len(visits)
	for _, v := range visits {
		s.batches, most = append(s.batches, v.batches()...), most+len(v.entries)
	}
	s.entries = make([]store.Entry, 0, most)
	for _, v := range visits {
		if v.err != nil && !errors.Is(v.err, fs.ErrNotExist) {
			s.entries = append(s.entries, store.Entry{Path: v.folder.path, Kind: store.Foreign})
		}
		first := len(s.entries)
		for _, entry := range v.entries {
			if entry.Kind != store.Missing {
				s.entries = append(s.entries, entry)
			}
		}
		if listed := s.entries[first:]; len(listed) == len(v.entries) {
			v.entries = listed // one copy will do
		}
	}
	s.entries = slices.Clip(s.entries)
	return s
}

// difference is what has become of a folder.
type difference struct {
	relist bool                // its names may have changed
	files  map[int]store.Entry // by their place among its children
}

// recheck returns how the folders differ now. It reads no folder's names, since
// only a walk from the root can tell that a folder is still in the vault.
func (s *survey) recheck(ctx context.Context, root folderHandle) (map[*visit]*difference, error) {
	var mu sync.Mutex
	found := map[*visit]*difference{}
	note := func(v *visit, change func(*difference)) {
		mu.Lock()
		defer mu.Unlock()
		if found[v] == nil {
			found[v] = &difference{files: map[int]store.Entry{}}
		}
		change(found[v])
	}
	err := parallel.For(ctx, len(s.batches), func(at int) {
		b := s.batches[at]
		handle, err := root.open(b.folder.name)
		var stamp store.Entry
		if err == nil {
			defer handle.close()
			stamp, err = handle.describe()
		}
		if err != nil || b.err != nil || !b.holdsAt(stamp) {
			note(b.visit, func(d *difference) { d.relist = true })
			return
		}
		for i := b.first; i < b.end(); i++ {
			if entry := b.children[i].describe(handle); entry != b.entries[i] {
				note(b.visit, func(d *difference) { d.files[i] = entry })
			}
		}
	})
	return found, err
}

// known gives the present contents of the folders that need no new listing.
func (s *survey) known(found map[*visit]*difference) map[string]contents {
	known := make(map[string]contents, len(s.batches))
	for _, b := range s.batches {
		d := found[b.visit]
		if b.first > 0 || d != nil && d.relist {
			continue
		}
		now := b.contents
		if d != nil {
			now.entries = slices.Clone(now.entries)
			for i, entry := range d.files {
				now.entries[i] = entry
			}
		}
		known[b.folder.name] = now
	}
	return known
}
