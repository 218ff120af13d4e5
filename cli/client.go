// Package cli runs the official Obsidian command line safely.
//
// The command reports the app's errors on stdout with exit 0, reads whatever
// stdin it inherits, mixes the output of overlapping calls, crashes the app on
// a long command line, and now and then never answers. A Client deals with all
// of that and leaves one thing to its caller: recognising success by its shape.
package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

var (
	// ErrNotRun means that the app is known not to have run the command.
	ErrNotRun = errors.New("the command was not run")
	// ErrBusy means that earlier calls kept this one waiting too long. It was not run.
	ErrBusy = errors.New("earlier calls to Obsidian are still waiting for their answers")
	// ErrTimeout means that no answer came in time. The command may have run, and may yet.
	ErrTimeout = errors.New("the Obsidian CLI timed out")
	// ErrNoReply means that the CLI ended without an answer. The command may have run.
	ErrNoReply = errors.New("the Obsidian CLI ended without an answer")
)

// Options configure a Client.
type Options struct {
	// Binary is the CLI. By default it is sought on PATH, then in its usual places.
	Binary string
	// Timeout bounds one call. The default is 15 seconds.
	Timeout time.Duration
	// LockDir is a folder through which processes take turns. With none, only
	// the calls of this Client do.
	LockDir string
}

// Client runs one command at a time. It is safe for concurrent use.
type Client struct {
	options  Options
	turn     chan struct{}
	silences sync.Map // by vault

	mu     sync.Mutex
	binary string
}

// New returns a Client. It does no work, so Obsidian need not be installed yet.
func New(options Options) *Client {
	if options.Timeout <= 0 {
		options.Timeout = 15 * time.Second
	}
	return &Client{options: options, turn: make(chan struct{}, 1)}
}

// Timeout is how long one call may take.
func (c *Client) Timeout() time.Duration { return c.options.Timeout }

// maxArgumentBytes leaves room for the binary's path in a command line of
// 3,000 bytes. Not far above that, some versions of the app hang or crash.
const maxArgumentBytes = 2850

// Room returns how many more bytes these arguments could hold. Run refuses
// them if it is negative.
func Room(args ...string) int {
	// The CLI sends its arguments to the app as JSON, where escapes count.
	var wire bytes.Buffer
	encoder := json.NewEncoder(&wire)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(args) // strings always encode
	return maxArgumentBytes - wire.Len()
}

// Run gives the CLI these arguments and returns its answer, without banners
// and without the final newline. A nil error does not mean that the command
// succeeded. The command is repeated only while the app says that it does not
// know it yet, which it does on a cold start, before running anything.
func (c *Client) Run(ctx context.Context, args ...string) (answer string, err error) {
	return c.RunUntil(ctx, nil, args...)
}

// RunUntil is Run for a command whose answer ends with a line that isLast
// recognises. It does not wait for a client that lingers after that line.
func (c *Client) RunUntil(ctx context.Context, isLast func(line string) bool, args ...string) (answer string, err error) {
	if room := Room(args...); room < 0 {
		return "", fmt.Errorf("%w: it is %d bytes longer than Obsidian takes safely", ErrNotRun, -room)
	}
	binary, err := c.Binary()
	if err != nil {
		return "", err
	}
	err = c.Exclusive(ctx, func(ctx context.Context) error {
		answer, err = c.runWarm(ctx, binary, args, isLast)
		return err
	})
	return answer, err
}

// coldStartWait is how long the app may take to register its commands.
const coldStartWait = 3 * time.Second

func (c *Client) runWarm(ctx context.Context, binary string, args []string, isLast func(string) bool) (string, error) {
	giveUp := time.Now().Add(min(coldStartWait, c.options.Timeout/2))
	for pause := 25 * time.Millisecond; ; pause *= 2 {
		answer, err := c.execute(ctx, binary, args, isLast)
		if err != nil || !strings.HasPrefix(answer, `Error: Command "`+commandName(args)+`" not found.`) {
			return answer, err
		}
		if time.Now().After(giveUp) {
			return "", fmt.Errorf("%w: Obsidian does not know the command %q; it may still be starting, or the core plugin behind it is off",
				ErrNotRun, commandName(args))
		}
		select {
		case <-time.After(min(pause, time.Until(giveUp))):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

func commandName(args []string) string {
	for _, arg := range args {
		if !strings.HasPrefix(arg, "vault=") {
			return arg
		}
	}
	return ""
}
