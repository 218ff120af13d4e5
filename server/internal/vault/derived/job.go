package derived

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
)

// job runs a pass in the background, one at a time, and has no goroutine in between.
type job struct {
	pass   func(context.Context)
	logger *slog.Logger

	mu     sync.Mutex
	done   chan struct{} // nil while idle
	cancel context.CancelFunc
	again  bool
}

// Wake makes sure that a pass begins after this call.
func (j *job) Wake() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.again = true; j.done == nil {
		ctx, cancel := context.WithCancel(context.Background())
		j.done, j.cancel = make(chan struct{}), cancel
		go j.run(ctx)
	}
}

func (j *job) run(ctx context.Context) {
	for j.next(ctx) {
		func() {
			// This runs outside any call, where a panic would end the server.
			defer func() {
				if cause := recover(); cause != nil {
					j.logger.Error("background work failed", "cause", fmt.Sprint(cause))
				}
			}()
			j.pass(ctx)
		}()
	}
}

func (j *job) next(ctx context.Context) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	more := j.again && ctx.Err() == nil
	if j.again = false; !more {
		j.cancel()
		close(j.done)
		j.done = nil
	}
	return more
}

// Wait returns once the job is idle, or ctx ends.
func (j *job) Wait(ctx context.Context) {
	j.mu.Lock()
	done := j.done
	j.mu.Unlock()
	if done != nil {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}

func (j *job) stop() {
	j.mu.Lock()
	if j.done != nil {
		j.cancel()
	}
	j.mu.Unlock()
	j.Wait(context.Background())
}
