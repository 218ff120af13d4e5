package disk

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// names follows, until the next Flush, a folder that a change keeps altering.
// Without it each step would list the folder again, to learn how a name is
// spelt or that it is free in every spelling, and a large move would take quadratic time.
type names struct {
	stamp  store.Entry // of the folder, after our last step
	exact  map[string]bool
	folded map[string]int
}

func (n *names) add(name string) {
	n.exact[name] = true
	n.folded[text.Fold(shownName(name))]++
}

func (n *names) remove(name string) {
	delete(n.exact, name)
	n.folded[text.Fold(shownName(name))]--
}

// track starts to follow a folder that has just been listed, if the present change has altered it.
func (s *Store) track(folder string, listed *listing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.unsynced[folder] {
		return
	}
	n := &names{stamp: listed.stamp, exact: map[string]bool{}, folded: map[string]int{}}
	for _, c := range listed.children {
		n.add(c.name)
	}
	s.tracked[folder] = n
}

// current returns the folder's names if nobody else has altered it. The caller holds s.mu.
func (s *Store) current(folder string) *names {
	n := s.tracked[folder]
	if n != nil && n.stamp != s.stampOf(folder) {
		delete(s.tracked, folder)
		return nil
	}
	return n
}

// recall says whether a folder is known to have exactly this name, or to have it in no spelling.
func (s *Store) recall(folder, name string) (spelt, free bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := s.current(folder)
	return n != nil && n.exact[name], n != nil && n.folded[text.Fold(name)] == 0
}

// alter runs do, which takes the name gone from its folder and gives the name
// come to one. Either may be empty, and both are paths as the disk spells them.
func (s *Store) alter(gone, come string, do func() error) error {
	followed := map[string]*names{} // ours alone until they are put back
	altered := slices.DeleteFunc([]string{gone, come}, func(name string) bool { return name == "" })
	s.mu.Lock()
	for _, name := range altered {
		folder := path.Dir(name)
		if s.unsynced[folder] = true; s.current(folder) != nil {
			followed[folder] = s.tracked[folder]
			delete(s.tracked, folder)
		}
	}
	s.mu.Unlock()
	if err := do(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range altered {
		delete(s.tracked, path.Dir(name)) // a reader may have listed it meanwhile
	}
	for folder, n := range followed {
		if gone != "" && path.Dir(gone) == folder {
			n.remove(path.Base(gone))
		}
		if come != "" && path.Dir(come) == folder {
			n.add(path.Base(come))
		}
		n.stamp, s.tracked[folder] = s.stampOf(folder), n
	}
	return nil
}

func (s *Store) stampOf(folder string) store.Entry {
	info, err := os.Lstat(filepath.Join(s.root, folder))
	if err != nil {
		return store.Entry{}
	}
	return describe(info)
}
