package app

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

var (
	errNotTheCLI = fmt.Errorf("%w: the obsidian command does not answer as Obsidian's CLI does; run obsidian-cli-mcp doctor", store.ErrUnavailable)
	errSilent    = fmt.Errorf("%w: the vault's window is frozen or has crashed", store.ErrNoAnswer)
	errNoScripts = fmt.Errorf("%w: its eval command does not run scripts", store.ErrNoAnswer)
)

// Probe returns nil if the app has this very folder open and runs our scripts
// there, ErrUnavailable if it is known not to have it open, and otherwise
// ErrNoAnswer. It never opens a vault.
func (s *Store) Probe(ctx context.Context) error {
	var folder string
	err := s.ask(ctx, func() error { return s.inOpenVault(ctx, probeSnippet, s.line.run, &folder) })
	switch {
	case err == nil:
		s.answered.Store(time.Now().UnixNano())
		s.configFolder.Store(&folder)
		return nil
	case errors.Is(err, errOtherVault):
		err = fmt.Errorf("%w: it has another vault open, not %q", store.ErrUnavailable, s.target.Name)
	case exitedBadly(err):
		err = errNotTheCLI
	case threw(err):
		err = fmt.Errorf("%w (%s)", errNoScripts, err.Error())
	}
	s.answered.Store(0)
	return err
}

// ConfigFolder returns the name of the settings folder at the last Probe, or "".
func (s *Store) ConfigFolder() string {
	if folder := s.configFolder.Load(); folder != nil && checkPath(*folder) == nil {
		return *folder
	}
	return ""
}

type runner func(ctx context.Context, command []string, isLast func(string) bool) (string, error)

// inOpenVault runs a snippet that takes no input. Addressing a closed vault would
// open it, so where the registry cannot tell, the snippet goes to the vault in
// front, and refuses to run unless that is ours.
func (s *Store) inOpenVault(ctx context.Context, snippet snippet, run runner, out any) error {
	registered, err := s.checkOpen()
	if err != nil {
		return err
	}
	id := newID()
	command := s.request(snippet, input{}, nil).command(stamp{id: id, deadline: "0"})
	if !registered {
		command = command[1:]
	}
	output, err := run(ctx, command, replyTo(id))
	if err != nil {
		return err
	}
	return parseReply(output, id, out)
}

// ping is the least that shows whether scripts are answered.
func (s *Store) ping(ctx context.Context) error {
	return stillSilent(s.inOpenVault(ctx, pingSnippet, func(ctx context.Context, command []string, isLast func(string) bool) (string, error) {
		return s.client.RunUntil(ctx, isLast, command...)
	}, nil))
}

// stillSilent turns the error of a ping into the cause of a silence, or nil if its outcome was clear.
func stillSilent(err error) error {
	switch {
	case errors.Is(err, cli.ErrTimeout), errors.Is(err, cli.ErrBusy), errors.Is(err, context.DeadlineExceeded):
		return errSilent
	case unanswered(err) && !exitedBadly(err):
		return fmt.Errorf("%w (%s)", errNoScripts, err.Error())
	}
	return nil
}

func exitedBadly(err error) bool {
	_, ok := errors.AsType[*exec.ExitError](err)
	return ok
}

// ask is repeat for a script. If no try is answered it finds out whether any script would be.
func (s *Store) ask(ctx context.Context, attempt func() error) error {
	err := repeat(attempt)
	if unanswered(err) && s.line.silence.Err() == nil {
		if cause := s.line.silence.Confirm(ctx, s.ping); cause != nil {
			return cause
		}
	}
	return err
}

// A line carries calls to one vault, and none while that is known to be silent.
type line struct {
	client  *cli.Client
	silence *cli.Silence
	ping    cli.Ping
}

func (l line) run(ctx context.Context, command []string, isLast func(string) bool) (output string, err error) {
	if err := l.silence.Check(l.ping); err != nil {
		return "", err
	}
	err = l.client.Exclusive(ctx, func(ctx context.Context) error {
		if err := l.silence.Err(); err != nil { // the call before this one has found out
			return err
		}
		output, err = l.client.RunUntil(ctx, isLast, command...)
		if errors.Is(err, cli.ErrTimeout) {
			if cause := l.silence.Confirm(ctx, l.ping); errors.Is(cause, store.ErrNoAnswer) {
				return timedOut{cause}
			}
		}
		return err
	})
	return output, err
}

// timedOut is a silence as the call that found it sees it: its own command may yet run.
type timedOut struct{ error }

func (e timedOut) Unwrap() []error { return []error{e.error, cli.ErrTimeout} }
