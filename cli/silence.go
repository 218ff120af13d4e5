package cli

import (
	"context"
	"sync"
	"time"
)

const (
	// retryEvery spaces the tries at a silent vault, each of which holds up the calls to other vaults.
	retryEvery = 10 * time.Second
	// retryGrace is how long the caller that sets off a try waits for it.
	retryGrace = 500 * time.Millisecond
)

// Silence remembers that a vault has stopped answering, so that only one caller
// waits out a timeout. A window's renderer can die while the app and its other
// vaults go on.
type Silence struct {
	limit time.Duration // for one ping

	mu      sync.Mutex
	cause   error // nil while the vault answers
	retryAt time.Time
}

// A Ping makes a harmless call. It returns nil on any clear outcome, "the app is
// not running" included, and otherwise why there was none.
type Ping func(context.Context) error

// Silence returns the record for the vault of this name or folder.
func (c *Client) Silence(vault string) *Silence {
	timeout := c.options.Timeout
	silence, _ := c.silences.LoadOrStore(vault, &Silence{limit: min(timeout, max(3*time.Second, timeout/3))})
	return silence.(*Silence)
}

// Confirm follows a call that went unanswered. It tells one lost reply from a
// vault that is silent, and returns the cause of the latter.
func (s *Silence) Confirm(ctx context.Context, ping Ping) error {
	limited, cancel := context.WithTimeout(ctx, s.limit)
	defer cancel()
	cause := ping(limited)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.Set(cause)
	return cause
}

// Set records why the vault is silent or, with nil, that it answers.
func (s *Silence) Set(cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cause = cause; cause == nil {
		s.retryAt = time.Time{}
	}
}

// Err returns why the vault is silent, or nil.
func (s *Silence) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cause
}

// Check is Err that now and then tries a silent vault again, in the background.
func (s *Silence) Check(ping Ping) error {
	s.mu.Lock()
	cause := s.cause
	due := cause != nil && !time.Now().Before(s.retryAt)
	if due {
		s.retryAt = time.Now().Add(max(retryEvery, 2*s.limit))
	}
	s.mu.Unlock()
	if !due {
		return cause
	}
	tried := make(chan error, 1)
	go func() { tried <- s.Confirm(context.Background(), ping) }()
	select {
	case cause = <-tried:
	case <-time.After(retryGrace):
	}
	return cause
}
