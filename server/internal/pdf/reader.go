package pdf

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/media"
)

// idleTime is how long a worker, and its memory, outlives its last request.
const idleTime = 10 * time.Second

// ErrSlow is the error for a file that overran the time limit.
var ErrSlow = errors.New("reading it took too long; split it, or save it again")

// Worker says how to run the child.
type Worker struct {
	// Command starts a program that calls pdfworker.Serve with its last argument.
	Command []string
	// CacheDir keeps the compiled engine, and is passed as that argument. "" keeps nothing.
	CacheDir string
	// Limit bounds one request; zero is MaxTime.
	Limit time.Duration
}

// Reader puts requests to one worker, one at a time. It is safe for concurrent
// use, and costs nothing until it is used.
type Reader struct {
	worker Worker
	// turn holds the running child, or nil, whenever no request has it.
	turn chan *child
}

type child struct {
	cmd       *exec.Cmd
	requests  *gob.Encoder
	responses *gob.Decoder
	idle      *time.Timer
}

// NewReader returns a reader that has no child yet.
func NewReader(worker Worker) *Reader {
	r := &Reader{worker: worker, turn: make(chan *child, 1)}
	r.turn <- nil
	return r
}

// Text returns the text of a file.
func (r *Reader) Text(ctx context.Context, file []byte) (Text, error) {
	response, err := r.ask(ctx, Request{File: file})
	return response.Text, err
}

// Draw returns a page, counted from 1, as large as fits in maxBytes. It gives the
// number of pages even with NoSuchPage.
func (r *Reader) Draw(ctx context.Context, file []byte, page, maxBytes int) (image media.Fitted, pages int, err error) {
	response, err := r.ask(ctx, Request{File: file, Draw: page, ImageBytes: maxBytes})
	return response.Image, response.Pages, err
}

// Close waits for the running request, and ends the child. A later request starts another.
func (r *Reader) Close() {
	(<-r.turn).end()
	r.turn <- nil
}

func (r *Reader) ask(ctx context.Context, request Request) (Response, error) {
	const headerWithin = 1024 + len("%PDF") // as far as the engine looks
	switch {
	case len(request.File) > MaxBytes:
		return Response{}, TooLarge
	case !bytes.Contains(request.File[:min(len(request.File), headerWithin)], []byte("%PDF")):
		return Response{}, Damaged
	}
	var running *child
	select {
	case running = <-r.turn:
		defer func() { r.turn <- running }()
	case <-ctx.Done():
		return Response{}, ctx.Err()
	}
	if running == nil {
		var err error
		if running, err = r.start(ctx); err != nil {
			return Response{}, fmt.Errorf("the PDF worker did not start (%w); if the program was moved or updated, restart it", fault.Bare(err))
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(r.worker.Limit, MaxTime), ErrSlow)
	defer cancel()
	response, err := running.exchange(ctx, &request)
	switch {
	case err != nil:
		running.end()
		running = nil
	case response.Problem != "":
		err = response.Problem
	}
	return response, err
}

// start returns once the child is ready, so that compiling the engine counts against no file.
func (r *Reader) start(ctx context.Context) (*child, error) {
	cmd := exec.Command(r.worker.Command[0], r.worker.Command[1:]...)
	cmd.Args = append(cmd.Args, r.worker.CacheDir)
	// The child gets none of our secrets. Its second thread watches for our end.
	cmd.Env = []string{"GOGC=50", "GOMAXPROCS=2", "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	started := &child{
		cmd: cmd, requests: gob.NewEncoder(in), responses: gob.NewDecoder(bufio.NewReader(out)),
		idle: time.AfterFunc(idleTime, r.rest),
	}
	ctx, cancel := context.WithTimeoutCause(ctx, MaxTime, errors.New("it was not ready in time"))
	defer cancel()
	if _, err := started.exchange(ctx, nil); err != nil {
		started.end()
		return nil, err
	}
	return started, nil
}

// rest ends the child, unless a request has it: that one sets the timer again.
func (r *Reader) rest() {
	select {
	case running := <-r.turn:
		running.end()
		r.turn <- nil
	default:
	}
}

// exchange sends a request, if given one, and reads a response. It leaves the child unfit for more if it fails.
func (c *child) exchange(ctx context.Context, request *Request) (response Response, err error) {
	defer c.idle.Reset(idleTime)
	spare := context.AfterFunc(ctx, func() { _ = c.cmd.Process.Kill() })
	if request != nil {
		err = c.requests.Encode(request)
	}
	if err == nil {
		err = c.responses.Decode(&response)
	}
	switch {
	case !spare():
		return Response{}, context.Cause(ctx)
	case errors.Is(err, io.EOF):
		return Response{}, errors.New("the PDF worker ended without an answer; check that the machine has 1 GB of memory free, and try again")
	case err != nil:
		return Response{}, fmt.Errorf("the PDF worker failed (%w); try again", fault.Bare(err))
	}
	return response, nil
}

func (c *child) end() {
	if c != nil {
		c.idle.Stop()
		_ = c.cmd.Process.Kill() // it has nothing to save, and may have ended already
		_ = c.cmd.Wait()
	}
}
