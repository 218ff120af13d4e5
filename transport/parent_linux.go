package transport

import (
	"context"
	"os"

	"golang.org/x/sys/unix"
)

// awaitExit sleeps until the parent exits. It returns false if ctx ends first
// or the kernel cannot report it.
func awaitExit(ctx context.Context, parent int) bool {
	fd, err := unix.PidfdOpen(parent, 0)
	if err != nil {
		return false
	}
	// A descriptor that does not block goes to the runtime's poller.
	_ = unix.SetNonblock(fd, true)
	process := os.NewFile(uintptr(fd), "parent")
	defer process.Close()
	defer onDone(ctx, func() { _ = process.Close() })()
	conn, err := process.SyscallConn()
	return err == nil && conn.Read(func(uintptr) bool { return os.Getppid() != parent }) == nil
}
