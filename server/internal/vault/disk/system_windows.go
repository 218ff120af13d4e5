package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const nonBlocking = 0

type folderHandle string

func openFolder(absolute string) (folderHandle, error) { return folderHandle(absolute), nil }

func (f folderHandle) open(folder string) (folderHandle, error) {
	return folderHandle(filepath.Join(string(f), folder)), nil
}

func (folderHandle) close() {}

func (f folderHandle) describe() (store.Entry, error) {
	info, err := os.Stat(string(f))
	if err != nil {
		return store.Entry{}, err
	}
	return describe(info), nil
}

func (f folderHandle) describeFile(name string) store.Entry {
	path := filepath.Join(string(f), name)
	info, err := os.Lstat(path)
	if err != nil || !store.IsFile(info) {
		return store.Entry{}
	}
	entry := describe(info)
	entry.Stamp = changeTime(path)
	return entry
}

// stamped completes a file's entry with what describe cannot tell here.
func (s *Store) stamped(found store.Found, real string) store.Found {
	if found.Kind == store.File {
		found.Stamp = changeTime(filepath.Join(s.root, real))
	}
	return found
}

// changeTime is what Unix calls ctime, which package os leaves out. It is 0 where it cannot be had.
func changeTime(path string) int64 {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shareAll, nil,
		windows.OPEN_EXISTING, windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err != nil {
		return 0
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // nothing was written
	var basic struct {                // FILE_BASIC_INFO
		_       [3]int64
		changed windows.Filetime
		_       [2]uint32
	}
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err != nil || basic.changed == (windows.Filetime{}) {
		return 0
	}
	return basic.changed.Nanoseconds()
}

func times(info fs.FileInfo) (created, changed int64) {
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		return data.CreationTime.Nanoseconds(), 0
	}
	return info.ModTime().UnixNano(), 0
}

// dataless reports whether OneDrive, or the like, has yet to download the file's bytes.
func dataless(info fs.FileInfo) bool {
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return ok && data.FileAttributes&(windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS|windows.FILE_ATTRIBUTE_OFFLINE) != 0
}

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
