package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/auth"
	"github.com/obsidianclimcp/obsidian-cli-mcp/cmd/obsidian-cli-mcp/internal/settings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

// decide approves or rejects one change, on a server with its caller's settings as they are now.
func (r *reviewer) decide(ctx context.Context, id, wanted string) (outcome server.Review, decided bool, err error) {
	held, err := r.find(ctx, id)
	if err != nil {
		return server.Review{}, false, err
	}
	if held.Edits, held.Warnings = nil, nil; held.State != server.ReviewPending {
		return held, false, nil
	}
	l, err := r.settingsFor(held)
	if wanted == server.ReviewRejected {
		if err != nil { // they would only have said where the audit log is
			return r.server.Reject(ctx, id)
		}
		err = l.withServer(func(srv *server.Server) (err error) {
			outcome, decided, err = srv.Reject(ctx, id)
			return err
		})
		return outcome, decided, err
	}
	if err == nil && held.Transport == policy.TransportHTTP {
		l.Options.Admits, err = admitsOf(l)
	}
	if err == nil {
		err = l.withServer(func(srv *server.Server) (err error) {
			outcome, decided, err = srv.Approve(ctx, id)
			return err
		})
	}
	if err != nil && !decided {
		return held, false, fmt.Errorf("%w. It is still waiting", err)
	}
	return outcome, decided, err
}

// settingsFor loads the settings as the server that held a change would now. So
// the owner need not repeat its flags, and cannot widen its rights by forgetting one.
func (r *reviewer) settingsFor(held server.Review) (loaded, error) {
	origin := held.Origin
	g := globals{flags: settings.Flags{
		Config: origin.Settings, Untrusted: origin.Untrusted, Vault: origin.Vault,
		Backend: cmp.Or(r.flags.Backend, origin.Backend), Preset: cmp.Or(r.flags.Preset, origin.Preset),
	}}
	if r.flags.Config != "" {
		g.flags.Config, g.flags.Untrusted = r.flags.Config, r.flags.Untrusted
	} else if _, err := os.Stat(origin.Settings); origin.Settings != "" && errors.Is(err, fs.ErrNotExist) {
		return loaded{}, fmt.Errorf("it was held under %s, which is gone; name the present settings with --config", origin.Settings)
	}
	sources := g.sources()
	sources.Getenv = func(name string) string {
		if name == settings.EnvVault {
			return ""
		}
		return os.Getenv(name)
	}
	l, err := g.adopt(settings.Load(sources))
	if l.Config.Vault == "" && len(l.Config.Vaults) == 0 {
		l.Config.Vault = held.Root
	}
	return l, err
}

// admitsOf says who could still call under l, and with which profile.
func admitsOf(l loaded) (func(name string) (profile string, admitted bool), error) {
	l.Token = "" // this shell's variable says nothing of the server's
	config := authConfig(l)
	isEnvironment := func(token auth.Token) bool { return token.Name == environmentCaller }
	if config.Access.TeamDomain == "" && !slices.ContainsFunc(config.Tokens, isEnvironment) {
		// No file can revoke that caller, so it is taken to be there still.
		config.Tokens = append(config.Tokens, auth.Token{Name: environmentCaller, Value: auth.NewToken()})
	}
	config.Logger = nil
	authenticator, err := auth.New(config)
	if err != nil {
		return nil, err
	}
	return authenticator.Admits, nil
}

// walk shows each waiting change, and asks what to do with it.
func (r *reviewer) walk(ctx context.Context, keyboard io.Reader) error {
	waiting, err := r.reviews(ctx, false)
	if err != nil {
		return err
	}
	if err := printReviews(r.out, waiting); err != nil {
		return err
	}
	answers := linesFrom(keyboard)
	for i, listed := range waiting {
		held, err := r.find(ctx, listed.ID)
		if err != nil {
			return err
		}
		fmt.Fprintf(r.out, "\n[%d/%d] ", i+1, len(waiting))
		if err := printReview(r.out, held, r.colour); err != nil {
			return err
		}
		if held.State != server.ReviewPending { // decided elsewhere since the list was made
			continue
		}
		switch r.ask(ctx, answers) {
		case "approve":
			r.decideAloud(ctx, held.ID, server.ReviewApproved)
		case "reject":
			r.decideAloud(ctx, held.ID, server.ReviewRejected)
		case "quit":
			return nil
		}
	}
	return nil
}

// linesFrom reads the keyboard all the time, so that what was typed early can be told from an answer.
func linesFrom(keyboard io.Reader) <-chan string {
	lines := make(chan string, 1024)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(keyboard); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	return lines
}

// ask has no default, so that a stray Enter decides nothing. Ctrl-C and Ctrl-D quit.
func (r *reviewer) ask(ctx context.Context, answers <-chan string) string {
	for len(answers) > 0 { // typed while the last change was being made, before this one was shown
		<-answers
	}
	for {
		fmt.Fprint(r.out, "[a]pprove, [r]eject, [s]kip or [q]uit? ")
		answer, got := "", false
		select {
		case answer, got = <-answers:
		case <-ctx.Done():
		}
		if !got {
			fmt.Fprintln(r.out)
			return "quit"
		}
		answer = strings.ToLower(strings.TrimSpace(answer))
		for _, choice := range []string{"approve", "reject", "skip", "quit"} {
			if answer == choice || answer == choice[:1] {
				return choice
			}
		}
	}
}
