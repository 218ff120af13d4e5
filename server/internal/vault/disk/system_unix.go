//go:build linux || darwin

package disk

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const nonBlocking = unix.O_NONBLOCK

// folderHandle lets a sweep stat a folder's files without walking the path for each.
type folderHandle int

func openFolder(absolute string) (folderHandle, error) {
	return folderHandle(unix.AT_FDCWD).open(absolute)
}

func (f folderHandle) open(folder string) (folderHandle, error) {
	fd, err := unix.Openat(int(f), folder, forSearching|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	return folderHandle(fd), err
}

func (f folderHandle) close() { _ = unix.Close(int(f)) }

func (f folderHandle) describe() (store.Entry, error) {
	var stat unix.Stat_t
	err := unix.Fstat(int(f), &stat)
	return store.Entry{Kind: store.Folder, Modified: stat.Mtim.Nano(), Created: born(&stat), Stamp: stat.Ctim.Nano()}, err
}

func (f folderHandle) describeFile(name string) store.Entry {
	var stat unix.Stat_t
	if unix.Fstatat(int(f), name, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return store.Entry{}
	}
	return store.Entry{Kind: store.File, Size: stat.Size, Modified: stat.Mtim.Nano(), Created: born(&stat), Stamp: stat.Ctim.Nano()}
}

func (*Store) stamped(found store.Found, _ string) store.Found { return found }

func renameExclusive(root *os.Root, from, to string) error {
	source, err := root.Open(path.Dir(from))
	if err != nil {
		return err
	}
	defer source.Close()
	destination, err := root.Open(path.Dir(to))
	if err != nil {
		return err
	}
	defer destination.Close()
	err = renameNoReplace(int(source.Fd()), path.Base(from), int(destination.Fd()), path.Base(to))
	if errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return renameIfFree(root, from, to)
	}
	return err
}

// inherit gives file the mode of old and, as far as the system allows, its
// owner, extended attributes (Finder tags among them) and creation time.
func inherit(file, old *os.File) error {
	info, err := old.Stat()
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		if file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
			_ = file.Chown(-1, int(stat.Gid)) // only root can give a file away, but any member can keep its group
		}
	}
	names, _ := sized(func(buffer []byte) (int, error) { return unix.Flistxattr(int(old.Fd()), buffer) })
	for name := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == 0 }) {
		if value, err := sized(func(buffer []byte) (int, error) { return unix.Fgetxattr(int(old.Fd()), name, buffer) }); err == nil {
			_ = unix.Fsetxattr(int(file.Fd()), name, value, 0)
		}
	}
	keepCreationTime(file, info)
	if err := file.Chmod(info.Mode()); err != nil && !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, fs.ErrPermission) {
		return err // FAT and some shares have no modes to keep
	}
	return nil
}

// sized makes a call that reports the size it needs when given no buffer.
func sized(call func([]byte) (int, error)) ([]byte, error) {
	size, err := call(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buffer := make([]byte, size)
	if size, err = call(buffer); err != nil {
		return nil, err
	}
	return buffer[:size], nil
}
