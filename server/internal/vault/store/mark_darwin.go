package store

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func identify(folder string) (string, error) {
	var stat unix.Stat_t
	err := unix.Stat(folder, &stat)
	return fmt.Sprintf("%x-%x-%x", stat.Dev, stat.Ino, stat.Btim.Nano()), err
}
