// Package transport carries MCP messages to a server: over stdio for the user
// at this machine, and over authenticated loopback HTTP for everyone else.
package transport

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
)

// replyGrace is how long a stopping server waits for a client to read its
// last replies.
const replyGrace = 2 * time.Second

// ServeStdio serves one client, the local user, a JSON-RPC message per line.
//
// At the end of in it answers everything it was sent, then returns. When ctx
// ends, the parent process dies or out fails, it starts no further call,
// cancels the contexts of the running ones and waits for them to return. A
// read of in that is blocked at that moment is abandoned. A panic in a request
// is answered as an error, and goes to the default logger.
func ServeStdio(ctx context.Context, s *mcpserver.MCPServer, in io.Reader, out io.Writer, maxLineBytes int64) error {
	if maxLineBytes <= 0 {
		return fmt.Errorf("the longest request must be at least 1 byte, not %d", maxLineBytes)
	}
	if _, isFile := out.(*os.File); isFile {
		// Left alone, SIGPIPE would end the process in the middle of a change.
		// Ignoring it instead would be inherited by every child.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go watchParent(ctx, os.Getppid(), stop)
	return serveStdio(ctx, s, in, out, maxLineBytes)
}

func serveStdio(ctx context.Context, s *mcpserver.MCPServer, in io.Reader, out io.Writer, maxLineBytes int64) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	session := newStdioSession(out, stop)
	if err := s.RegisterSession(ctx, session); err != nil {
		return fmt.Errorf("start the stdio session: %w", err)
	}
	defer s.UnregisterSession(ctx, session.SessionID())
	go session.forwardNotifications()
	defer session.close()

	ctx = s.WithContext(policy.WithCaller(ctx, policy.Caller{Name: "local", Transport: policy.TransportStdio}), session)
	c := &stdioConn{
		server:  s,
		session: session,
		lines:   newLineReader(in, maxLineBytes),
		calls:   newCallQueue(),
		turn:    make(chan struct{}),
		ended:   make(chan error, 1),
	}
	go c.read(ctx)
	return errors.Join(c.wait(ctx), session.failure())
}

type stdioConn struct {
	server   *mcpserver.MCPServer
	session  *stdioSession
	lines    *lineReader
	calls    *callQueue
	turn     chan struct{} // passes the input to an idle goroutine
	ended    chan error
	handling gate
	revision string // the one agreed by initialize; it belongs to whoever has the input
}

func (c *stdioConn) wait(ctx context.Context) (err error) {
	select {
	case err = <-c.ended:
	case <-ctx.Done():
	}
	answered := c.calls.close()
	select {
	case <-answered:
		return err
	case <-ctx.Done():
	}
	c.handling.closeAndWait()
	select {
	case <-answered:
	case <-time.After(replyGrace):
	}
	return err
}

// read owns the input. The goroutine that reads a request also runs it, having
// passed the input on, so that no call waits for another thread to wake.
func (c *stdioConn) read(ctx context.Context) {
	for ctx.Err() == nil {
		line, head, err := c.lines.next()
		if tooLong, ok := errors.AsType[*lineTooLongError](err); ok {
			c.session.send(errorReply(head.id, mcp.INVALID_REQUEST, tooLong.Error()))
			continue
		}
		if err != nil {
			if errors.Is(err, io.EOF) {
				err = nil
			}
			c.ended <- err
			return
		}
		call := c.dispatch(ctx, line, head, c.answer)
		if call == nil {
			continue
		}
		select {
		case c.turn <- struct{}{}:
		default:
			go c.read(ctx)
		}
		c.run(call)
		select {
		case <-c.turn:
		case <-ctx.Done():
		}
	}
}

func (c *stdioConn) answer(reply mcp.JSONRPCMessage) {
	if reply != nil {
		c.session.send(reply)
	}
}

// dispatch deals with one message, unless it returns a call to run now.
func (c *stdioConn) dispatch(ctx context.Context, line []byte, head envelope, answer answerer) *call {
	switch {
	case !utf8.Valid(line):
		answer(errorReply(head.id, mcp.INVALID_REQUEST, notUTF8))
	case line[0] == '[' && json.Valid(line):
		c.dispatchBatch(ctx, line)
	case head.isReply:
		answer(nil) // this server asks the client nothing
	case head.badID && json.Valid(line):
		answer(errorReply(nil, mcp.INVALID_REQUEST, "invalid_argument: a request's id must be a number or a short string"))
	case head.id == nil && head.method == string(mcp.MethodNotificationCancelled):
		c.calls.cancel(cancelledID(line))
		answer(nil)
	case head.id == nil || head.method == string(mcp.MethodInitialize):
		reply := c.handle(ctx, line, head.id)
		response, _ := reply.(mcp.JSONRPCResponse)
		if agreed, ok := response.Result.(mcp.InitializeResult); ok {
			c.revision = agreed.ProtocolVersion
		}
		answer(reply)
	case head.method == string(mcp.MethodSubscriptionsListen):
		if listener := newCall(ctx, line, head.id, answer); c.calls.listen(listener) {
			go c.run(listener)
		} else {
			listener.cancel()
			answer(errorReply(head.id, mcp.INVALID_REQUEST, tooManyListeners))
		}
	default:
		if call := newCall(ctx, line, head.id, answer); c.calls.add(call) {
			return call
		}
	}
	return nil
}

func (c *stdioConn) dispatchBatch(ctx context.Context, line []byte) {
	members, refusal := splitBatch(c.revision, line)
	if refusal != "" {
		c.answer(errorReply(nil, mcp.INVALID_REQUEST, refusal))
		return
	}
	batch := &batchReplies{session: c.session, waiting: len(members)}
	for _, member := range members {
		var scanner envelopeScanner
		scanner.scan(member)
		head := scanner.envelope()
		if !fitsBatch(member, mcp.MCPMethod(head.method)) {
			batch.add(errorReply(head.id, mcp.INVALID_REQUEST, notInBatch))
		} else if call := c.dispatch(ctx, member, head, batch.add); call != nil {
			go c.run(call)
		}
	}
}

// run answers call, and then the calls that are waiting for its slot.
func (c *stdioConn) run(call *call) {
	for ; call != nil; call = c.calls.finish(call) {
		before := c.session.notified.Load()
		reply := c.handle(call.ctx, call.line, call.id)
		if c.session.notified.Load() != before {
			c.session.flushNotifications()
		}
		if call.withdrawn.Load() {
			reply = nil
		}
		call.answer(reply)
	}
}

func (c *stdioConn) handle(ctx context.Context, line []byte, id json.RawMessage) (reply mcp.JSONRPCMessage) {
	if ctx.Err() != nil || !c.handling.enter() {
		return notStarted(id)
	}
	defer c.handling.leave()
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		slog.Error("a request panicked", "cause", cause, "stack", string(debug.Stack()))
		if id != nil {
			reply = errorReply(id, mcp.INTERNAL_ERROR, "internal: the server failed on this request")
		}
	}()
	return c.server.HandleMessage(ctx, line)
}

func notStarted(id json.RawMessage) mcp.JSONRPCMessage {
	if id == nil {
		return nil
	}
	return errorReply(id, mcp.INTERNAL_ERROR, "the server is stopping and did not start this request; send it again")
}
