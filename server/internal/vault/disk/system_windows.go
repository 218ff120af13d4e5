package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const nonBlocking = 0

type folderHandle string

func openFolder(absolute string) (folderHandle, error) { return folderHandle(absolute), nil }

func (folderHandle) close() {}

func (f folderHandle) describe() (store.Entry, error) {
	info, err := os.Stat(string(f))
	if err != nil {
		return store.Entry{}, err
	}
	return describe(info), nil
}

func (f folderHandle) describeFile(name string) store.Entry {
	info, err := os.Lstat(filepath.Join(string(f), name))
	if err != nil || !info.Mode().IsRegular() {
		return store.Entry{}
	}
	return describe(info)
}

func times(info fs.FileInfo) (created, changed int64) {
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		return data.CreationTime.Nanoseconds(), 0
	}
	return info.ModTime().UnixNano(), 0
}

func dataless(fs.FileInfo) bool { return false }

func renameExclusive(root *os.Root, from, to string) error { return renameIfFree(root, from, to) }

// inherit gives file the creation time of old. Its permissions come from the folder.
func inherit(file, old *os.File) error {
	info, err := old.Stat()
	if err != nil {
		return err
	}
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		_ = syscall.SetFileTime(syscall.Handle(file.Fd()), &data.CreationTime, nil, nil)
	}
	return nil
}
