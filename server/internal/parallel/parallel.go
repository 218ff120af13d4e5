// Package parallel spreads work over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work for 0 to n-1 on every core, until ctx ends.
func For(ctx context.Context, n int, work func(i int)) error {
	var (
		next    atomic.Int64
		workers sync.WaitGroup
	)
	take := func() {
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(take)
	}
	take()
	workers.Wait()
	return ctx.Err()
}

// Drain does a job, and all that it and later ones add, on every core, until ctx ends.
func Drain[Job any](ctx context.Context, first Job, work func(job Job, add func(...Job))) error {
	var (
		mu      sync.Mutex
		changed = sync.NewCond(&mu)
		jobs    = []Job{first}
		busy    int
	)
	add := func(more ...Job) {
		if len(more) > 0 {
			mu.Lock()
			defer mu.Unlock()
			jobs = append(jobs, more...)
			changed.Broadcast()
		}
	}
	return For(ctx, runtime.GOMAXPROCS(0), func(int) {
		mu.Lock()
		defer mu.Unlock()
		defer changed.Broadcast()
		for len(jobs)+busy > 0 && ctx.Err() == nil {
			if len(jobs) == 0 {
				changed.Wait()
				continue
			}
			job := jobs[0]
			jobs, busy = jobs[1:], busy+1
			mu.Unlock()
			work(job, add)
			mu.Lock()
			busy--
		}
	})
}
