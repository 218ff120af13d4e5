package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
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
