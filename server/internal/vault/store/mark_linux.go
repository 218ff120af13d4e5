package store

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"
)

// identify includes the time of birth, since a new folder often gets the inode of one just removed.
func identify(folder string) (string, error) {
	var full unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, folder, 0, unix.STATX_INO|unix.STATX_BTIME, &full)
	if errors.Is(err, unix.ENOSYS) || errors.Is(err, unix.EPERM) { // old kernels and some sandboxes
		var stat unix.Stat_t
		err = unix.Stat(folder, &stat)
		return fmt.Sprintf("%x-%x", stat.Dev, stat.Ino), err
	}
	return fmt.Sprintf("%x-%x-%x.%x", unix.Mkdev(full.Dev_major, full.Dev_minor), full.Ino, full.Btime.Sec, full.Btime.Nsec), err
}
