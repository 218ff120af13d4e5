package transport

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	maxRunningCalls = 16
	// Past either of these the input is not read until a call has finished.
	maxWaitingCalls = 4096
	maxWaitingBytes = 64 << 20
	// maxListeners bounds one client's subscriptions, on either transport.
	maxListeners = 16
)

// call is a request that has been read and not yet answered.
type call struct {
	ctx      context.Context
	cancel   context.CancelFunc
	line     []byte
	id       json.RawMessage
	listener bool
	answer   answerer
	// withdrawn means that the client cancelled it, and so expects no reply.
	withdrawn atomic.Bool
}

// An answerer is called once for each message: with its reply, or with nil if it gets none.
type answerer func(mcp.JSONRPCMessage)

func newCall(ctx context.Context, line []byte, id json.RawMessage, answer answerer) *call {
	ctx, cancel := context.WithCancel(ctx)
	return &call{ctx: ctx, cancel: cancel, line: line, id: id, answer: answer}
}

// callQueue bounds how many calls run at once. The rest wait in order, where
// a cancellation can still find them.
type callQueue struct {
	mu           sync.Mutex
	room         sync.Cond
	open         map[*call]struct{}
	waiting      []*call
	waitingBytes int
	running      int
	listeners    int
	answered     chan struct{} // made by close
}

func newCallQueue() *callQueue {
	q := &callQueue{open: map[*call]struct{}{}}
	q.room.L = &q.mu
	return q
}

// add reports whether c has a slot. If not, finish hands it out later.
func (q *callQueue) add(c *call) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.answered == nil && (len(q.waiting) >= maxWaitingCalls || q.waitingBytes >= maxWaitingBytes) {
		q.room.Wait()
	}
	if q.answered != nil {
		return false
	}
	q.open[c] = struct{}{}
	if q.running < maxRunningCalls {
		q.running++
		return true
	}
	q.waiting = append(q.waiting, c)
	q.waitingBytes += len(c.line)
	return false
}

// listen admits a subscription, which lasts too long to be given a slot.
func (q *callQueue) listen(c *call) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.answered != nil || q.listeners == maxListeners {
		return false
	}
	c.listener = true
	q.listeners++
	q.open[c] = struct{}{}
	return true
}

// finish forgets c and returns the call that takes over its slot, if any.
func (q *callQueue) finish(c *call) (next *call) {
	c.cancel()
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.open, c)
	switch {
	case c.listener:
		q.listeners--
	case len(q.waiting) == 0:
		q.running--
	default:
		next, q.waiting[0] = q.waiting[0], nil
		q.waiting = q.waiting[1:]
		q.waitingBytes -= len(next.line)
		q.room.Signal()
	}
	if q.answered != nil && len(q.open) == 0 {
		close(q.answered)
	}
	return next
}

func (q *callQueue) cancel(id json.RawMessage) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for c := range q.open {
		if sameID(c.id, id) {
			c.withdrawn.Store(true)
			c.cancel()
		}
	}
}

// close admits nothing more and ends the subscriptions. The channel closes
// once every call has been answered.
func (q *callQueue) close() <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.answered = make(chan struct{})
	if len(q.open) == 0 {
		close(q.answered)
	}
	for c := range q.open {
		if c.listener {
			c.cancel()
		}
	}
	q.room.Signal()
	return q.answered
}
