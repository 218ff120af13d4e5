package transport

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	totalSlots = 64
	// callerSlots leaves most of them to the others, whatever one caller does.
	callerSlots = 16
	// callerRequests counts those that run and those that wait.
	callerRequests = 256
	slotWait       = 30 * time.Second
)

var (
	errCallerBusy = errors.New("too many requests at once")
	errServerBusy = errors.New("the server is busy")
	errStopping   = errors.New("the server is stopping")
)

// slots bounds the work in flight, in all and for each caller.
type slots struct {
	all     chan struct{}
	mu      sync.Mutex
	callers map[string]*share // only those with a request open
}

type share struct {
	running             chan struct{}
	requests, listeners int
}

func newSlots() *slots {
	return &slots{all: make(chan struct{}, totalSlots), callers: map[string]*share{}}
}

// acquire waits its turn. release may be called more than once.
func (s *slots) acquire(ctx context.Context, caller string, stopping <-chan struct{}) (release func(), err error) {
	own, ok := s.count(caller, 1, 0)
	if !ok {
		return nil, errCallerBusy
	}
	ctx, cancel := context.WithTimeout(ctx, slotWait)
	defer cancel()
	take := func(slot chan<- struct{}, busy error) error {
		select {
		case slot <- struct{}{}:
			return nil
		case <-ctx.Done():
			return busy
		case <-stopping:
			return errStopping
		}
	}
	if err = take(own.running, errCallerBusy); err == nil {
		if err = take(s.all, errServerBusy); err != nil {
			<-own.running
		}
	}
	if err != nil {
		s.count(caller, -1, 0)
		return nil, err
	}
	return sync.OnceFunc(func() {
		<-s.all
		<-own.running
		s.count(caller, -1, 0)
	}), nil
}

// listen admits one of a caller's subscriptions.
func (s *slots) listen(caller string) (release func(), ok bool) {
	_, ok = s.count(caller, 0, 1)
	return func() { s.count(caller, 0, -1) }, ok
}

// count changes a caller's totals, unless that would pass a limit.
func (s *slots) count(caller string, requests, listeners int) (*share, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.callers[caller]
	if own == nil {
		own = &share{running: make(chan struct{}, callerSlots)}
		s.callers[caller] = own
	}
	if own.requests+requests > callerRequests || own.listeners+listeners > maxListeners {
		return nil, false
	}
	own.requests += requests
	own.listeners += listeners
	if own.requests == 0 && own.listeners == 0 {
		delete(s.callers, caller)
	}
	return own, true
}
