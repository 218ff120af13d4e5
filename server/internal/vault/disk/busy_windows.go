package disk

import (
	"errors"
	"os"
	"strings"

	"golang.org/x/sys/windows"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

func isHeld(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION) ||
		errors.Is(err, windows.ERROR_USER_MAPPED_FILE)
}

// mayPass includes denied access, which is also the answer for a file that is being deleted.
func mayPass(err error) bool { return isHeld(err) || errors.Is(err, windows.ERROR_ACCESS_DENIED) }

// markInUse gives store.ErrInUse for a file that another program holds. Windows denies a
// rename over such a file, and that is no want of rights if we could write beside it.
func markInUse(err error) error {
	if rename, ok := errors.AsType[*os.LinkError](err); isHeld(err) || ok && mayPass(err) && strings.Contains(rename.Old, temporaryPrefix) {
		return store.ErrInUse
	}
	return err
}
