package store

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

func isHeld(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION) ||
		errors.Is(err, windows.ERROR_USER_MAPPED_FILE)
}

// mayPass includes denied access, which is also the answer for a file that is being deleted.
func mayPass(err error) bool { return isHeld(err) || errors.Is(err, windows.ERROR_ACCESS_DENIED) }

// MarkInUse gives ErrInUse for a file that another program holds. Windows
// reports a rename over such a file, or of a folder that has one, as denied.
func MarkInUse(err error) error {
	if _, renaming := errors.AsType[*os.LinkError](err); isHeld(err) || renaming && mayPass(err) {
		return ErrInUse
	}
	return err
}
