package store

import (
	"io/fs"
	"syscall"
)

// IsFile reports whether info describes an ordinary file. Go calls each of
// OneDrive's files irregular, for being a reparse point. So it does a junction,
// which can lead out of the vault, but that is always a folder.
func IsFile(info fs.FileInfo) bool {
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	isCloudFile := ok && info.Mode().Type() == fs.ModeIrregular && data.FileAttributes&syscall.FILE_ATTRIBUTE_DIRECTORY == 0
	return isCloudFile || info.Mode().IsRegular()
}
