package transport

import (
	"context"

	"golang.org/x/sys/windows"
)

// awaitExit sleeps until the parent exits. It returns false if ctx ends first
// or the parent cannot be opened.
func awaitExit(ctx context.Context, parent int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(parent))
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(process) }()
	done, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(done) }()
	defer onDone(ctx, func() { _ = windows.SetEvent(done) })()
	woken, err := windows.WaitForMultipleObjects([]windows.Handle{process, done}, false, windows.INFINITE)
	return err == nil && woken == windows.WAIT_OBJECT_0
}
