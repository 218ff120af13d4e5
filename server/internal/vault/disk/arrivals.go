package disk

import (
	"os"
	"path"
	"path/filepath"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// arrivals remembers, until the next Flush, the names in a folder that a change
// is filling. Without it each file would list the folder again, to rule out its
// name in another spelling, and a large move would take quadratic time.
type arrivals struct {
	real  string
	stamp store.Entry     // of the folder, after our last file
	taken map[string]bool // folded names; nil until a second file arrives
}

// locateFree is locate for a path that a step means to fill. The step calls arrived once it has.
func (s *Store) locateFree(wanted string) (at location, arrived func(), err error) {
	folder, name := path.Dir(wanted), path.Base(wanted)
	s.mu.Lock()
	known := s.filling[folder]
	delete(s.filling, folder) // ours alone until it is put back
	s.mu.Unlock()

	current := known != nil && known.taken != nil && known.stamp == s.stampOf(known.real)
	if current && !known.taken[text.Fold(name)] {
		at.Path, at.real = wanted, path.Join(known.real, name)
	} else if at, err = s.locate(wanted); err != nil {
		return location{}, nil, err
	}
	return at, func() {
		next := &arrivals{real: path.Dir(at.real)}
		if current {
			next.taken = known.taken
			next.taken[text.Fold(name)] = true
		} else if known != nil {
			next.taken = s.foldedNames(next.real)
		}
		next.stamp = s.stampOf(next.real)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.filling[folder] = next
	}, nil
}

func (s *Store) stampOf(folder string) store.Entry {
	info, err := os.Lstat(filepath.Join(s.root, folder))
	if err != nil {
		return store.Entry{}
	}
	return describe(info)
}

func (s *Store) foldedNames(folder string) map[string]bool {
	listed, err := s.folders.read(s.root, folder)
	if err != nil {
		return nil
	}
	names := make(map[string]bool, len(listed.children))
	for _, c := range listed.children {
		names[text.Fold(path.Base(c.path))] = true
	}
	return names
}
