package store

import (
	"errors"
	"os"
	"runtime"
	"syscall"
)

// SyncFolder makes the names in a folder durable, where the system can.
func SyncFolder(absolute string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(absolute)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
