package disk

import (
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const forSearching = unix.O_RDONLY

func times(info fs.FileInfo) (created, changed int64) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Birthtimespec.Nano(), stat.Ctimespec.Nano()
	}
	return info.ModTime().UnixNano(), 0
}

func born(stat *unix.Stat_t) int64 { return stat.Btim.Nano() }

// keepCreationTime relies on macOS moving a file's creation time back to any
// earlier modification time that it is given.
func keepCreationTime(file *os.File, old fs.FileInfo) {
	created, _ := times(old)
	for _, moment := range []int64{created, time.Now().UnixNano()} {
		stamp := unix.NsecToTimeval(moment)
		_ = unix.Futimes(int(file.Fd()), []unix.Timeval{stamp, stamp})
	}
}

// dataless reports whether iCloud has evicted the file's bytes.
func dataless(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Flags&unix.SF_DATALESS != 0
}

func renameNoReplace(fromFolder int, from string, toFolder int, to string) error {
	return unix.RenameatxNp(fromFolder, from, toFolder, to, unix.RENAME_EXCL)
}
