package transport

import (
	"context"
	"errors"

	"golang.org/x/sys/unix"
)

// awaitExit sleeps until the parent exits. It returns false if ctx ends first
// or the kernel cannot report it.
func awaitExit(ctx context.Context, parent int) bool {
	queue, err := unix.Kqueue()
	if err != nil {
		return false
	}
	defer unix.Close(queue)
	watched := []unix.Kevent_t{
		{Ident: uint64(parent), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT},
		{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD},
	}
	if _, err := unix.Kevent(queue, watched, nil, nil); err != nil {
		return false
	}
	defer onDone(ctx, func() {
		_, _ = unix.Kevent(queue, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}, nil, nil)
	})()
	events := make([]unix.Kevent_t, 1)
	for {
		n, err := unix.Kevent(queue, nil, events, nil)
		if !errors.Is(err, unix.EINTR) {
			return n == 1 && events[0].Filter == unix.EVFILT_PROC
		}
	}
}
