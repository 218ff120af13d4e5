package app

import (
	"bytes"
	"context"
	"encoding/json"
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
	r, err := s.stepRequest(step, way{})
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
	r, err := s.stepRequest(step, way{})
	if err != nil || r.room() >= 0 {
		return 0
	}
	return r.data
}

// Apply makes one step. A command that may have written is never issued again.
func (s *Store) Apply(ctx context.Context, step store.Step) ([][]string, error) {
	made, err := s.apply(ctx, step)
	return made.commands, err
}

// A way is how a step is made once the usual way has been refused.
type way struct {
	unlisted bool // past the app's list of files, which still has one that is gone
	large    bool // hashing the file as a stream
}

// A receipt is what is known of a write.
type receipt struct {
	commands [][]string
	id       string // of the writing snippet
	sent     time.Time
	deadline time.Time
	left     string // the hash of the file just after, if the snippet has said
}

func (s *Store) apply(ctx context.Context, step store.Step) (receipt, error) {
	for by := (way{}); ; {
		made, err := s.applyBy(ctx, step, by)
		switch {
		case errors.Is(err, errListed) && !by.unlisted:
			by.unlisted = true
		case errors.Is(err, store.ErrTooLarge) && !by.large:
			by.large = true
		case step.Op == store.MakeFolder && errors.Is(err, errIsFile):
			return receipt{}, store.ErrExists
		case err != nil:
			return receipt{}, err
		default:
			return made, nil
		}
	}
}

func (s *Store) applyBy(ctx context.Context, step store.Step, by way) (receipt, error) {
	r, err := s.stepRequest(step, by)
	if err != nil {
		return receipt{}, err
	}
	if command, ok := s.createCommand(step); ok && !by.unlisted {
		commands, err := s.create(ctx, step, command)
		return receipt{commands: commands}, err
	}
	return s.write(ctx, r, func(ctx context.Context, made *receipt, cause error) error {
		return s.resolve(ctx, step, made, cause)
	})
}

// write runs a writing snippet. If the snippet neither succeeds nor refuses,
// resolve is asked for the outcome, before any other call gets a turn.
func (s *Store) write(ctx context.Context, r request, resolve func(context.Context, *receipt, error) error) (receipt, error) {
	upload, commands, err := s.stage(ctx, r)
	if err != nil {
		return receipt{}, err
	}
	var made receipt
	err = s.client.Exclusive(ctx, func(ctx context.Context) error {
		// Ending the CLI would not end the command, only our knowledge of it.
		ctx = context.WithoutCancel(ctx)
		made = receipt{id: newID(), sent: time.Now(), deadline: time.Now().Add(s.client.Timeout())}
		command := r.command(stamp{made.id, strconv.FormatInt(made.deadline.UnixMilli(), 10), upload})
		made.commands = append(commands, command)
		err := s.evaluate(ctx, command, made.id, &made)
		if inDoubt(err) {
			return resolve(ctx, &made, err)
		}
		return err
	})
	return made, translate(err)
}

// UnmarshalJSON takes the value of a writing snippet: a hash, or just true.
func (r *receipt) UnmarshalJSON(value []byte) error {
	_ = json.Unmarshal(value, &r.left)
	return nil
}

func (s *Store) stepRequest(step store.Step, by way) (request, error) {
	if err := checkPath(step.Path); err != nil {
		return request{}, err
	}
	in := input{Path: step.Path}
	switch step.Op {
	case store.Create:
		in.Plain = isPlain(step.Path) && !by.unlisted
		return s.request(createSnippet, in, step.After), nil
	case store.Replace:
		before := step.Before
		if store.Hash(before) != step.Hash {
			before = nil // the file that passes the check is not this one
		}
		var data []byte
		in.Hash = step.Hash
		in.Parts, data = splices(before, step.After)
		if before != nil && survivesAsText(before) && survivesAsText(step.After) {
			return s.request(replaceTextSnippet, in, data), nil
		}
		return s.request(replaceBytesSnippet, in, data), nil
	case store.Move:
		in.To, in.Hash = step.To, step.Hash
		if isHidden(step.To) && !isHidden(step.Path) {
			return s.request(toTrashSnippet.withSum(by.large), in, nil), checkPath(step.To)
		}
		in.Plain, in.Recase = isPlain(step.To) && !by.unlisted, text.Fold(step.Path) == text.Fold(step.To)
		return s.request(moveSnippet.withSum(by.large), in, nil), checkPath(step.To)
	case store.Remove:
		in.Hash = step.Hash
		return s.request(removeSnippet.withSum(by.large), in, nil), nil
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
	return !isHidden(path) && !strings.ContainsAny(path, "\\:\u00a0\u202f")
}

func isHidden(path string) bool { return strings.Contains("/"+path, "/.") }

// survivesAsText reports whether the app's text API would show and keep these
// bytes. It reads any invalid byte as U+FFFD, both of which ContainsRune finds,
// and may drop a byte order mark.
func survivesAsText(data []byte) bool {
	return !bytes.ContainsRune(data, utf8.RuneError) && !bytes.HasPrefix(data, []byte("\ufeff"))
}
