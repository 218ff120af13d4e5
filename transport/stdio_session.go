package transport

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/mark3labs/mcp-go/mcp"
)

// stdioSession is the client as mcp-go sees it, and the only writer of its output.
type stdioSession struct {
	notifications chan mcp.JSONRPCNotification
	// notified counts attempts to notify, so that a reply waits for the
	// forwarder only if there may be something to wait for.
	notified atomic.Uint64
	flush    chan chan struct{}
	closed   chan struct{}

	mu   sync.Mutex
	out  io.Writer
	err  atomic.Pointer[error]
	stop func()
}

func newStdioSession(out io.Writer, stop func()) *stdioSession {
	return &stdioSession{
		notifications: make(chan mcp.JSONRPCNotification, 256),
		flush:         make(chan chan struct{}),
		closed:        make(chan struct{}),
		out:           out,
		stop:          stop,
	}
}

func (s *stdioSession) SessionID() string { return "stdio" }
func (s *stdioSession) Initialize()       {}

// Initialized is always true: the 2026-07-28 protocol has no handshake.
func (s *stdioSession) Initialized() bool { return true }

func (s *stdioSession) NotificationChannel() chan<- mcp.JSONRPCNotification {
	s.notified.Add(1)
	return s.notifications
}

func (s *stdioSession) forwardNotifications() {
	for {
		select {
		case notification := <-s.notifications:
			s.send(notification)
		case flushed := <-s.flush:
			for range len(s.notifications) {
				s.send(<-s.notifications)
			}
			close(flushed)
		case <-s.closed:
			return
		}
	}
}

// flushNotifications returns when those queued so far have been written.
func (s *stdioSession) flushNotifications() {
	flushed := make(chan struct{})
	select {
	case s.flush <- flushed:
		<-flushed
	case <-s.closed:
	}
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// send writes one message. The first failure stops the server.
func (s *stdioSession) send(message mcp.JSONRPCMessage) {
	line := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(line)
	encodeLine(line, message)

	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-s.closed:
		return
	default:
	}
	if s.err.Load() != nil {
		return
	}
	if _, err := s.out.Write(line.Bytes()); err != nil {
		s.err.Store(&err)
		s.stop()
	}
}

func (s *stdioSession) close() { close(s.closed) }

// failure is why the output broke, unless the client merely went away.
func (s *stdioSession) failure() error {
	err := s.err.Load()
	if err == nil || errors.Is(*err, syscall.EPIPE) || errors.Is(*err, io.ErrClosedPipe) || errors.Is(*err, os.ErrClosed) {
		return nil
	}
	return fmt.Errorf("write to the client: %w", *err)
}
