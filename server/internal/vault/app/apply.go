package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Commands returns the argv lists that Apply would issue.
func (s *Store) Commands(step store.Step) [][]string {
	if command, ok := s.createCommand(step); ok {
		return [][]string{command}
	}
	r, err := s.stepRequest(step)
	if err != nil {
		return nil
	}
	return r.commands()
}

// Cost is how many of the file's bytes Apply would have to send in pieces.
func (s *Store) Cost(step store.Step) int {
	if _, ok := s.createCommand(step); ok {
		return 0
	}
	r, err := s.stepRequest(step)
	if err != nil || r.room() >= 0 {
		return 0
	}
	return r.data
}

// Apply makes one step. The command that writes is issued once, whatever comes of it.
func (s *Store) Apply(ctx context.Context, step store.Step) ([][]string, error) {
	r, err := s.stepRequest(step)
	if err != nil {
		return nil, err
	}
	if command, ok := s.createCommand(step); ok {
		return s.create(ctx, step, command)
	}
	commands, err := s.write(ctx, r, func(ctx context.Context, deadline time.Time, cause error) error {
		return s.resolve(ctx, step, deadline, cause)
	})
	if step.Op == store.MakeFolder && errors.Is(err, errIsFile) {
		err = store.ErrExists
	}
	return commands, err
}

// write runs a writing snippet. If the snippet neither succeeds nor refuses,
// resolve is asked for the outcome, before any other call gets a turn.
func (s *Store) write(ctx context.Context, r request, resolve func(ctx context.Context, deadline time.Time, cause error) error) ([][]string, error) {
	upload, commands, err := s.stage(ctx, r)
	if err != nil {
		return nil, err
	}
	err = s.client.Exclusive(ctx, func(ctx context.Context) error {
		// Ending the CLI would not end the command, only our knowledge of it.
		ctx = context.WithoutCancel(ctx)
		deadline := time.Now().Add(s.client.Timeout())
		at := stamp{newID(), strconv.FormatInt(deadline.UnixMilli(), 10), upload}
		command := r.command(at)
		commands = append(commands, command)
		err := s.evaluate(ctx, command, at.id, nil)
		if inDoubt(err) {
			return resolve(ctx, deadline, err)
		}
		return err
	})
	if err != nil {
		return nil, translate(err)
	}
	return commands, nil
}

func (s *Store) stepRequest(step store.Step) (request, error) {
	if err := checkPath(step.Path); err != nil {
		return request{}, err
	}
	in := input{Path: step.Path}
	switch step.Op {
	case store.Create:
		in.Plain = isPlain(step.Path)
		return s.request(createSnippet, in, step.After), nil
	case store.Replace:
		before := step.Before
		if store.Hash(before) != step.Hash {
			before = nil // the file that passes the check is not this one
		}
		var data []byte
		in.Hash = step.Hash
		in.Parts, data = splices(before, step.After)
		// Read as text, any invalid byte would pass for U+FFFD. ContainsRune finds both.
		if before != nil && !bytes.ContainsRune(before, utf8.RuneError) && utf8.Valid(step.After) {
			return s.request(replaceTextSnippet, in, data), nil
		}
		return s.request(replaceBytesSnippet, in, data), nil
	case store.Move:
		in.To, in.Hash, in.Plain, in.Recase = step.To, step.Hash, isPlain(step.To), text.Fold(step.Path) == text.Fold(step.To)
		return s.request(moveSnippet, in, nil), checkPath(step.To)
	case store.Remove:
		in.Hash = step.Hash
		return s.request(removeSnippet, in, nil), nil
	case store.Carry:
		in.To = step.To
		return s.request(carrySnippet, in, nil), checkPath(step.To)
	case store.MakeFolder:
		if in.To = step.Like; step.Like != "" {
			return s.request(makeLikeSnippet, in, nil), checkPath(step.Like)
		}
		return s.request(makeFolderSnippet, in, nil), nil
	case store.RespellFolder:
		in.To = step.To
		return s.request(respellFolderSnippet, in, nil), checkPath(step.To)
	case store.RemoveFolder:
		return s.request(removeFolderSnippet, in, nil), nil
	}
	return request{}, fmt.Errorf("unknown step %q", step.Op)
}

// isPlain reports whether the app would index a file at this path, spelt this
// way. It hides dot names, refuses some characters and respells others.
func isPlain(path string) bool {
	return !strings.Contains("/"+path, "/.") && !strings.ContainsAny(path, "\\:\u00a0\u202f")
}
