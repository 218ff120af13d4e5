package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

type turnKey struct{ client *Client }

// Exclusive calls fn while no other call can reach the app, from this process
// or from another with the same LockDir. Calls made one after another with
// fn's context go straight through.
func (c *Client) Exclusive(ctx context.Context, fn func(context.Context) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if ctx.Value(turnKey{c}) != nil {
		return fn(ctx)
	}
	// A caller that lost a reply holds its turn for a few timeouts.
	wait, cancel := context.WithTimeoutCause(ctx, max(4*c.options.Timeout, 10*time.Second), ErrBusy)
	defer cancel()
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-wait.Done():
		return context.Cause(wait)
	}
	if dir := c.options.LockDir; dir != "" {
		lock := flock.New(filepath.Join(dir, "obsidian-cli.lock"))
		defer lock.Close()
		err := os.MkdirAll(dir, 0o700)
		if err == nil {
			_, err = lock.TryLockContext(wait, 2*time.Millisecond)
		}
		if wait.Err() != nil {
			return context.Cause(wait)
		}
		if err != nil {
			return fmt.Errorf("%w: cannot take the lock: %w", ErrNotRun, err)
		}
	}
	return fn(context.WithValue(ctx, turnKey{c}, true))
}
