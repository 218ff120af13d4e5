package app

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// createCommand returns the documented create command, if that would write
// exactly this text to exactly this path.
func (s *Store) createCommand(step store.Step) ([]string, bool) {
	if step.Op != store.Create || len(step.After) > cli.Room() {
		return nil, false
	}
	text := string(step.After)
	if !carriesPath(step.Path) || !carriesText(text) {
		return nil, false
	}
	command := []string{s.address(), "create", "path=" + step.Path, "content=" + text}
	return command, cli.Room(command...) >= 0
}

// carriesPath admits only notes, since create replaces extensions that it does not know.
func carriesPath(path string) bool {
	return checkPath(path) == nil && strings.HasSuffix(path, ".md") && isPlain(path) && carriesText(path) &&
		!strings.ContainsAny(path, "\n\t*?\"<>|#^[]") && !strings.Contains("/"+path, "/ ") && !strings.Contains(path, " /")
}

// carriesText excludes the two sequences that create unescapes, which cannot
// be escaped, and characters whose fate in an argument nobody has recorded.
func carriesText(text string) bool {
	return utf8.ValidString(text) && !strings.Contains(text, `\n`) && !strings.Contains(text, `\t`) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r == '\ufeff' || unicode.IsControl(r) && r != '\n' && r != '\t' })
}

// create issues the documented command. That checks neither the vault's folder
// nor symlinks, so a Find comes first, unless the caller has just made one.
func (s *Store) create(ctx context.Context, step store.Step, command []string) ([][]string, error) {
	if !s.takeVacant(step.Path) {
		found, err := s.Find(ctx, step.Path, store.Want{})
		switch {
		case err != nil:
			return nil, err
		case found.Kind == store.Foreign:
			return nil, errForeign
		case found.Kind != store.Missing:
			return nil, store.ErrExists
		case !s.takeVacant(step.Path):
			return nil, errListed
		}
	}
	err := s.client.Exclusive(ctx, func(ctx context.Context) error {
		ctx = context.WithoutCancel(ctx)
		deadline := time.Now().Add(s.client.Timeout())
		output, err := s.run(ctx, command, startsWith("Created: "))
		if err == nil {
			err = s.checkCreated(ctx, step, strings.TrimSuffix(output, "\r"))
		}
		if inDoubt(err) {
			return s.resolveCreate(ctx, step, deadline, err)
		}
		return err
	})
	if err != nil {
		return nil, translate(err)
	}
	return [][]string{command}, nil
}

func (s *Store) checkCreated(ctx context.Context, step store.Step, output string) error {
	created, ok := strings.CutPrefix(output, "Created: ")
	switch {
	case !ok && strings.HasPrefix(output, "Error: "):
		return thrownError(output)
	case !ok:
		return garbled(output)
	case created == step.Path:
		return nil
	}
	// The app took the name to be in use, and chose "Name 1.md" instead. A plugin may have touched that.
	stray, err := s.Find(ctx, created, store.Want{Hash: true})
	if err == nil {
		_, err = s.Apply(ctx, store.Step{Op: store.Remove, Path: created, Hash: stray.Hash})
	}
	if err != nil {
		return fmt.Errorf("%w: %q was taken meanwhile, so Obsidian wrote %q, which could not be removed (%s)", store.ErrOutcomeUnknown, step.Path, created, err.Error())
	}
	return errListed
}

const maxVacant = 1000

func (s *Store) noteVacant(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.vacant) >= maxVacant {
		clear(s.vacant)
	}
	s.vacant[path] = time.Now()
}

func (s *Store) takeVacant(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer delete(s.vacant, path)
	return time.Since(s.vacant[path]) < freshFor
}
