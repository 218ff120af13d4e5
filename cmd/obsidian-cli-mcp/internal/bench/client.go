package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const callTimeout = 5 * time.Minute

// A session is a running server and the leanest client that can talk to it. After its first
// failure it does nothing, and close returns that failure.
type session struct {
	contender
	cmd     *exec.Cmd
	kill    context.CancelFunc
	in      io.WriteCloser
	out     *bufio.Reader
	stderr  bytes.Buffer
	lastID  int
	err     error
	started time.Time

	tools    json.RawMessage // the result of tools/list
	listedIn time.Duration   // from the start of the process
	peak     int64           // resident bytes, known after close; 0 if the system does not say
}

// An answer is timed from before its request is written until its line has been read.
type answer struct {
	took              time.Duration
	Content           []struct{ Text string }
	StructuredContent json.RawMessage
	IsError           bool
}

func (a answer) text() string {
	if len(a.Content) == 0 {
		return ""
	}
	return a.Content[0].Text
}

func (a answer) decode(into any) error { return json.Unmarshal(a.StructuredContent, into) }

type message struct {
	Version string `json:"jsonrpc"`
	ID      int    `json:"id,omitempty"`
	Method  string `json:"method"`
	Params  any    `json:"params,omitempty"`
}

func (c contender) environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "OBSIDIAN_") })
	return append(inherited, c.env...)
}

// start runs a server as a desktop client does: handshake, then the list of tools.
func (b *bench) start(c contender, vault string) *session {
	ctx, kill := context.WithCancel(b.ctx)
	argv := c.argv(vault)
	s := &session{contender: c, kill: kill, cmd: exec.CommandContext(ctx, argv[0], argv[1:]...)}
	s.cmd.Dir, s.cmd.Env, s.cmd.Stderr = b.work, c.environment(), &s.stderr
	s.in, s.err = s.cmd.StdinPipe()
	out, err := s.cmd.StdoutPipe()
	if s.fail(err); s.err != nil {
		return s
	}
	s.out, s.started = bufio.NewReaderSize(out, 1<<20), time.Now()
	s.fail(s.cmd.Start())
	s.exchange("initialize", json.RawMessage(`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`))
	s.send(message{Method: "notifications/initialized"})
	before := time.Since(s.started)
	s.tools, s.listedIn = s.exchange("tools/list", nil)
	s.listedIn += before
	return s
}

func (s *session) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *session) send(m message) {
	m.Version = "2.0"
	line, err := json.Marshal(m)
	if s.fail(err); s.err == nil {
		_, s.err = s.in.Write(append(line, '\n'))
	}
}

func (s *session) ask(method string, params any) (id int) {
	s.lastID++
	s.send(message{ID: s.lastID, Method: method, Params: params})
	return s.lastID
}

func (s *session) exchange(method string, params any) (json.RawMessage, time.Duration) {
	defer time.AfterFunc(callTimeout, s.kill).Stop()
	began := time.Now()
	id := s.ask(method, params)
	for s.err == nil {
		line, err := s.out.ReadBytes('\n')
		took := time.Since(began)
		s.fail(err)
		var reply struct {
			ID            int
			Result, Error json.RawMessage
		}
		if s.fail(json.Unmarshal(line, &reply)); reply.ID != id {
			continue // a notification, or the reply to a cancelled call
		}
		if reply.Error != nil {
			s.fail(fmt.Errorf("%s: %s", method, reply.Error))
		}
		return reply.Result, took
	}
	return nil, 0
}

func (s *session) call(r request) (a answer) {
	result, took := s.exchange("tools/call", r)
	s.fail(json.Unmarshal(result, &a))
	if a.took = took; a.IsError {
		s.fail(fmt.Errorf("%s %v: %s", r.Name, r.Arguments, a.text()))
	}
	return a
}

// callAll makes the calls back to back. Answers are checked afterwards, so that no pause lies between them.
func (s *session) callAll(requests []request) (answers []answer, times timings) {
	for _, r := range requests {
		a := s.call(r)
		answers, times = append(answers, a), append(times, a.took)
	}
	return answers, times
}

func (s *session) close() error {
	defer s.kill()
	if s.cmd.Process != nil {
		s.peak = peakWhileRunning(s.cmd.Process.Pid)
		s.in.Close()
		defer time.AfterFunc(5*time.Second, s.kill).Stop()
		_ = s.cmd.Wait() // how a server takes the end of its input is not measured
		if s.peak == 0 {
			s.peak = peakAfterExit(s.cmd.ProcessState)
		}
	}
	if s.err != nil {
		log := s.stderr.String()
		return fmt.Errorf("%s: %w\n%s", s.name, s.err, log[max(0, len(log)-2000):])
	}
	return nil
}
