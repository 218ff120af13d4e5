package disk

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Children implements store.Store.
func (s *Store) Children(_ context.Context, folders []string) (paths []string, err error) {
	for _, folder := range folders {
		at, err := s.locate(folder)
		if errors.Is(err, store.ErrNotFolder) || err == nil && (at.Kind != store.Folder || at.Target != "") {
			continue
		}
		if err != nil {
			return nil, err
		}
		listed, err := s.folders.read(s.root, at.real)
		if err != nil {
			return nil, err
		}
		for _, c := range listed.children {
			if utf8.ValidString(c.name) && !strings.HasPrefix(c.name, temporaryPrefix) {
				paths = append(paths, folder+"/"+c.name)
			}
		}
	}
	return paths, nil
}

func (s *Store) carry(root *os.Root, step store.Step) error {
	var real [2]string
	for i, name := range []string{step.Path, step.To} {
		folder, err := s.locate(path.Dir(name))
		if err != nil {
			return err
		}
		if folder.Kind != store.Folder || folder.Target != "" {
			return store.ErrChanged
		}
		real[i] = path.Join(folder.real, path.Base(name))
	}
	return changedIfGone(s.alter(real[0], real[1], func() error { return renameExclusive(root, real[0], real[1]) }))
}

// makeLike makes a folder with the attributes of model. It has them before it
// has its name, so neither a reader nor a crash finds it without.
func (s *Store) makeLike(root *os.Root, real, model string) error {
	like, err := s.locate(model)
	if err != nil || like.Kind != store.Folder {
		return s.makeFolders(root, real)
	}
	if err := s.makeFolders(root, path.Dir(real)); err != nil {
		return err
	}
	return s.alter("", real, func() (err error) {
		temporary := path.Join(path.Dir(real), temporaryPrefix+rand.Text()[:12])
		if err := root.Mkdir(temporary, 0o700); err != nil {
			return err
		}
		if err = copyAttributes(root, temporary, like.real); err == nil {
			err = renameExclusive(root, temporary, real)
		}
		if err != nil {
			_ = root.Remove(temporary)
		}
		return err
	})
}

func copyAttributes(root *os.Root, folder, model string) error {
	made, err := root.Open(folder)
	if err != nil {
		return err
	}
	defer made.Close()
	old, err := root.Open(model)
	if err != nil {
		return err
	}
	defer old.Close()
	return inherit(made, old)
}

func (s *Store) makeFolders(root *os.Root, folder string) error {
	if _, err := root.Stat(folder); !errors.Is(err, fs.ErrNotExist) || folder == "." {
		return err
	}
	if err := s.makeFolders(root, path.Dir(folder)); err != nil {
		return err
	}
	return s.alter("", folder, func() error { return root.MkdirAll(folder, 0o777) })
}
