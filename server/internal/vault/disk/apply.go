package disk

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Apply implements store.Store.
func (s *Store) Apply(ctx context.Context, step store.Step) ([][]string, error) {
	root, err := os.OpenRoot(s.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if err = store.Patiently(ctx, func() error { return s.apply(root, step) }); errors.Is(err, fs.ErrExist) {
		err = store.ErrExists
	}
	return nil, err
}

func (s *Store) apply(root *os.Root, step store.Step) error {
	if step.Op == store.Carry {
		return s.carry(root, step)
	}
	at, err := s.locate(step.Path)
	if err != nil {
		return err
	}
	remove := func() error { return root.Remove(at.real) }
	switch step.Op {
	case store.Create:
		return s.create(root, at, step.After)
	case store.Replace:
		return s.alter(at.real, at.real, func() error { return s.replace(root, at, step.Hash, step.After) })
	case store.Move, store.RespellFolder:
		return s.move(root, at, step)
	case store.Remove:
		if err := unchanged(root, at, step.Hash); err != nil {
			return err
		}
		return s.alter(at.real, "", remove)
	case store.MakeFolder:
		if at.Kind == store.Missing && step.Like != "" {
			return s.makeLike(root, at.real, step.Like)
		}
		if at.Kind != store.Missing && at.Kind != store.Folder {
			return store.ErrExists
		}
		return s.makeFolders(root, at.real)
	case store.RemoveFolder:
		if at.Kind == store.Folder && at.Target == "" {
			_ = s.alter(at.real, "", remove) // fails on a folder that holds anything, as it should
		}
		return nil
	}
	return fmt.Errorf("unknown step %q", step.Op)
}

func (s *Store) create(root *os.Root, at location, data []byte) error {
	if at.Kind != store.Missing {
		return store.ErrExists
	}
	if err := s.makeFolders(root, path.Dir(at.real)); err != nil {
		return err
	}
	return s.alter("", at.real, func() error {
		return writeAtomically(root, at.real, data, nil, func(temporary string) error {
			return renameExclusive(root, temporary, at.real)
		})
	})
}

func (s *Store) replace(root *os.Root, at location, hash string, data []byte) error {
	if at.Kind != store.File {
		return store.ErrChanged
	}
	// Opening for writing honours a read-only mode, which a rename would not.
	old, info, err := openRegular(root, at.real, os.O_RDWR)
	if err != nil {
		return changedIfGone(err)
	}
	defer old.Close()
	publish := func(temporary string) error {
		old.Close() // Windows cannot replace an open file
		// Editors take no lock, so look as late as possible.
		if err := unchanged(root, at, hash); err != nil {
			return err
		}
		return root.Rename(temporary, at.real)
	}
	if ready := s.unstage(at.real); ready != nil {
		if bytes.Equal(ready.data, data) && os.SameFile(ready.old, info) && describe(ready.old) == describe(info) && ready.old.Mode() == info.Mode() {
			if err = publish(ready.temporary); err != nil {
				_ = root.Remove(ready.temporary)
			}
			return err
		}
		_ = root.Remove(ready.temporary) // it has attributes that the file no longer has
	}
	return writeAtomically(root, at.real, data, old, publish)
}

func (s *Store) move(root *os.Root, from location, step store.Step) error {
	to, err := s.locate(step.To)
	if err != nil {
		return err
	}
	respelling := to.real == from.real
	if respelling {
		to.real = path.Join(path.Dir(from.real), path.Base(step.To))
	}
	if step.Op == store.Move {
		err = unchanged(root, from, step.Hash)
	} else if from.Kind != store.Folder {
		err = store.ErrChanged
	}
	if err != nil {
		return err
	}
	if respelling {
		return s.alter(from.real, to.real, func() error { return respell(root, from.real, to.real) })
	}
	if to.Kind != store.Missing {
		return store.ErrExists
	}
	if err := s.makeFolders(root, path.Dir(to.real)); err != nil {
		return err
	}
	return s.alter(from.real, to.real, func() error { return renameExclusive(root, from.real, to.real) })
}

func unchanged(root *os.Root, at location, hash string) error {
	if at.Kind != store.File {
		return store.ErrChanged
	}
	file, _, err := openRegular(root, at.real, os.O_RDONLY)
	if err != nil {
		return changedIfGone(err)
	}
	defer file.Close()
	present, _, err := hashRest(context.Background(), nil, file)
	if err == nil && present != hash {
		return store.ErrChanged
	}
	return err
}

func changedIfGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return store.ErrChanged
	}
	return err
}

// Flush implements store.Store. Each file was synced as it was written, which
// leaves the folders that name them.
func (s *Store) Flush(context.Context) error {
	s.mu.Lock()
	folders := s.unsynced
	s.unsynced = map[string]bool{}
	clear(s.tracked)
	s.mu.Unlock()
	var syncs errgroup.Group
	syncs.SetLimit(syncsAtOnce)
	for folder := range folders {
		flush := func() error {
			if err := store.SyncFolder(path.Join(s.root, folder)); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return nil
		}
		if len(folders) == 1 { // waking another thread would cost a small change more than it saves
			return flush()
		}
		syncs.Go(flush)
	}
	return syncs.Wait()
}

// Settle implements store.Store. A killed process leaves only temporary files.
func (s *Store) Settle(_ context.Context, paths []string) error {
	root, err := os.OpenRoot(s.root)
	if err != nil {
		return err
	}
	defer root.Close()
	cleared := map[string]bool{}
	for _, file := range paths {
		at, err := s.locate(file)
		folder := path.Dir(at.real)
		if err != nil || at.Kind == store.Foreign || cleared[folder] {
			continue
		}
		cleared[folder] = true
		entries, _ := fs.ReadDir(root.FS(), folder) // a folder that was never made holds none
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), temporaryPrefix) {
				_ = root.Remove(path.Join(folder, entry.Name())) // litter must not stop a recovery
			}
		}
	}
	return nil
}
