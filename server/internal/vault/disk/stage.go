package disk

import (
	"io/fs"
	"os"
	"path"

	"golang.org/x/sync/errgroup"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// syncsAtOnce is how many files are synced together. A disk serves them in about the time of one.
const syncsAtOnce = 16

// staged is the new content of a file, already synced beside it.
type staged struct {
	temporary string
	data      []byte
	old       fs.FileInfo // the file whose attributes it has
}

// Stage implements store.Stager.
func (s *Store) Stage(steps []store.Step) (discard func()) {
	root, err := os.OpenRoot(s.root)
	if err != nil {
		return func() {}
	}
	// All are found first, since each new file makes the folder's listing stale.
	wanted := map[string][]byte{}
	for _, step := range steps {
		if step.Op != store.Replace {
			continue
		}
		if at, err := s.locate(step.Path); err == nil && at.Kind == store.File {
			wanted[at.real] = step.After
			s.mu.Lock()
			s.unsynced[path.Dir(at.real)] = true
			s.mu.Unlock()
		}
	}
	var writers errgroup.Group
	writers.SetLimit(syncsAtOnce)
	for real, data := range wanted {
		writers.Go(func() error { return s.stage(root, real, data) })
	}
	_ = writers.Wait() // the step will meet the same failure, and report it
	return func() {
		defer root.Close()
		for real := range wanted {
			if unused := s.unstage(real); unused != nil {
				_ = root.Remove(unused.temporary)
			}
		}
	}
}

func (s *Store) stage(root *os.Root, real string, data []byte) error {
	old, info, err := openRegular(root, real, os.O_RDWR)
	if err != nil {
		return err
	}
	defer old.Close()
	return writeAtomically(root, real, data, old, func(temporary string) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.staged[real] = &staged{temporary: temporary, data: data, old: info}
		return nil
	})
}

// unstage hands over what is staged for a file, if anything is.
func (s *Store) unstage(real string) *staged {
	s.mu.Lock()
	defer s.mu.Unlock()
	ready := s.staged[real]
	delete(s.staged, real)
	return ready
}
