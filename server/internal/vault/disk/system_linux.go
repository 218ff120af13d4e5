package disk

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// forSearching opens a folder just to look up names in it.
const forSearching = unix.O_PATH

func times(info fs.FileInfo) (created, changed int64) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		changed = stat.Ctim.Nano()
	}
	return info.ModTime().UnixNano(), changed
}

// Linux cannot set a creation time, so every save would reset one that we reported.
func born(stat *unix.Stat_t) int64 { return stat.Mtim.Nano() }

func keepCreationTime(*os.File, fs.FileInfo) {}

func dataless(fs.FileInfo) bool { return false }

func renameNoReplace(fromFolder int, from string, toFolder int, to string) error {
	return unix.Renameat2(fromFolder, from, toFolder, to, unix.RENAME_NOREPLACE)
}
