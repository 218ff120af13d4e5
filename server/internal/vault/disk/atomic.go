package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
)

// temporaryPrefix starts with a dot so that Obsidian and our own tools ignore the file.
const temporaryPrefix = ".obsidian-cli-mcp-tmp-"

// writeAtomically is the only place that writes a vault file's bytes. It
// writes and syncs a sibling of real, then lets publish rename it into place.
// The new file takes its mode and other attributes from old, if there is one.
func writeAtomically(root *os.Root, real string, data []byte, old *os.File, publish func(temporary string) error) (err error) {
	temporary := path.Join(path.Dir(real), temporaryPrefix+rand.Text()[:12])
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = 0o600 // until it has the old file's mode, which may be as strict
	}
	file, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL|nonBlocking, mode)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			file.Close()
			_ = root.Remove(temporary)
		}
	}()
	if _, err := file.Write(data); err != nil {
		return err
	}
	if old != nil {
		if err := inherit(file, old); err != nil {
			return err
		}
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return publish(temporary)
}

// renameIfFree serves file systems that cannot refuse to replace a file themselves.
func renameIfFree(root *os.Root, from, to string) error {
	if _, err := root.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return root.Rename(from, to)
}

// respell gives a file or folder another spelling of its name. Some disks that
// ignore case, as under Linux or Wine, take that for a rename to itself and do
// nothing. There it goes by a third name, a visible one in case of a crash.
func respell(root *os.Root, from, to string) error {
	if err := root.Rename(from, to); err != nil || from == to {
		return err
	}
	siblings, _ := fs.ReadDir(root.FS(), path.Dir(from)) // unlisted, the rename is taken at its word
	if !slices.ContainsFunc(siblings, func(sibling fs.DirEntry) bool { return sibling.Name() == path.Base(from) }) {
		return nil
	}
	between := path.Join(path.Dir(to), "renaming "+path.Base(to))
	if err := renameExclusive(root, from, between); err != nil {
		return err
	}
	err := renameExclusive(root, between, to)
	if err != nil {
		return errors.Join(err, renameExclusive(root, between, from))
	}
	return nil
}
