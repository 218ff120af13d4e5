package store

import (
	"context"
	"errors"
	"io/fs"
	"syscall"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
)

// LookError says that a path could not be examined. That proves nothing about what it holds.
type LookError struct {
	Path string
	Err  error
}

func (e *LookError) Error() string { return e.Path + ": " + e.Err.Error() }

func (e *LookError) Unwrap() error { return e.Err }

// Explain turns a store's error about path into one that a caller can act on.
func Explain(err error, path string) error {
	if _, coded := errors.AsType[*fault.Error](err); coded || err == nil {
		return err
	}
	if unseen, ok := errors.AsType[*LookError](err); ok {
		err, path = unseen.Err, unseen.Path
	}
	switch {
	case errors.Is(err, ErrAway):
		return fault.Conflict.Errorf("%w, which is missing, empty or holds other files, as when a disk is not mounted; "+
			"bring the vault back, or restart the server if this is the vault now", err)
	case errors.Is(err, ErrOutcomeUnknown):
		return fault.OutcomeUnknown.Errorf("%q may or may not have been written (%w); do not assume either: the next write first rolls this change back, so check that Obsidian responds and then send it again", path, err)
	case errors.Is(err, ErrUnavailable):
		return fault.AppUnavailable.Errorf("%w; open this vault in Obsidian with its command line interface turned on, or set backend to files", err)
	case errors.Is(err, ErrNoAnswer):
		return fault.AppUnavailable.Errorf("%w; close any dialog in Obsidian or restart it, then try again", err)
	case errors.Is(err, ErrExists):
		return fault.Exists.Errorf("%q has just been taken by another file; choose another name", path)
	case errors.Is(err, ErrChanged):
		return fault.Conflict.Errorf("%q was changed by something else during this call; read it again and retry", path)
	case errors.Is(err, ErrInUse):
		return fault.Conflict.Errorf("another program has %q open; close it there, or wait for a sync or virus scan to end, and try again", path)
	case errors.Is(err, ErrEvicted):
		return NotDownloaded(path)
	case errors.Is(err, ErrTooLarge):
		return fault.TooLarge.Errorf("%q is too large; raise limits.noteBytes or split the file", path)
	case errors.Is(err, ErrNotFolder):
		return fault.Exists.Errorf("a file stands where %q needs a folder; choose another path", path)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fault.Denied.Errorf("the system denies access to %q (%w); check the permissions of the file and its folder", path, fault.Bare(err))
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fault.Internal.Errorf("the disk is full (%w); free some space and try again", fault.Bare(err))
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case path == "":
		return fault.Internal.Errorf("%w; run `obsidian-cli-mcp doctor`", fault.Bare(err))
	}
	return fault.Internal.Errorf("%q: %w; run `obsidian-cli-mcp doctor`", path, fault.Bare(err))
}

// NotDownloaded refuses a file that iCloud has evicted.
func NotDownloaded(path string) error {
	return fault.Conflict.Errorf("%q is not downloaded from iCloud or OneDrive; open it in Finder, Explorer or Obsidian, then try again", path)
}
