package store

import (
	"errors"
	"os"
	"runtime"
	"syscall"
)

// Unpolled is a flag for opening files and folders. It means nothing for them,
// but saves the four system calls with which Go would set it and take it back.
const Unpolled = syscall.O_NONBLOCK

// SyncFolder makes the names in a folder durable, where the system can.
func SyncFolder(absolute string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.OpenFile(absolute, os.O_RDONLY|Unpolled, 0)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
