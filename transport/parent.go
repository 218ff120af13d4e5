package transport

import (
	"context"
	"os"
	"time"
)

// watchParent calls died when the process that started this one exits. A
// client that crashes does not always close our input: another of its children
// may have inherited the pipe.
func watchParent(ctx context.Context, parent int, died func()) {
	if parent <= 1 {
		return
	}
	if awaitExit(ctx, parent) {
		died()
		return
	}
	// The system cannot tell us, so ask it now and then.
	ticker := time.NewTicker(5 * time.Second)
	defer ticker.Stop()
	for os.Getppid() == parent {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
	died()
}

// onDone calls wake when ctx ends. Once release has returned, wake is not
// running and never will, so the handle that it uses can be closed.
func onDone(ctx context.Context, wake func()) (release func()) {
	woken := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(woken)
		wake()
	})
	return func() {
		if !stop() {
			<-woken
		}
	}
}
