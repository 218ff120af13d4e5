package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

var (
	errOtherVault = fmt.Errorf("%w: it has another folder open under this vault's name", store.ErrUnavailable)
	errLate       = fmt.Errorf("%w: the command reached it after its deadline and did nothing; try again", store.ErrNoAnswer)
	errPiecesLost = fmt.Errorf("%w: it restarted while the text was being sent; try again", store.ErrNoAnswer)
	errNoListing  = errors.New("the app has forgotten the listing")
	errForeign    = errors.New("the path leads out of the vault, or is not a regular file")
	errIsFile     = fmt.Errorf("%w", store.ErrNotFolder) // the very folder asked for, not one above it
	errListed     = fmt.Errorf("%w", store.ErrExists)    // says the app, whose list of files may be behind the disk
	errGarbled    = errors.New("unexpected answer from Obsidian")
)

// refusal returns the error for a word that a snippet throws before it has
// changed anything, and nil for any other text.
func refusal(thrown string) error {
	switch thrown {
	case "vault":
		return errOtherVault
	case "late":
		return errLate
	case "pieces":
		return errPiecesLost
	case "listing":
		return errNoListing
	case "foreign":
		return errForeign
	case "file":
		return errIsFile
	case "changed":
		return store.ErrChanged
	case "large":
		return store.ErrTooLarge
	case "exists":
		return store.ErrExists
	case "Error: File already exists.", "Error: Destination file already exists!":
		return errListed
	}
	if thrown == "ENOTDIR" || strings.HasPrefix(thrown, "Error: ENOTDIR") {
		return store.ErrNotFolder
	}
	return nil
}

// An appError is an exception in the app. The command is over, but a write may
// have got part of the way.
type appError string

func (e appError) Error() string {
	// Node goes on to name the absolute path, which is not for every caller.
	text, _, _ := strings.Cut(strings.TrimPrefix(string(e), "Error: "), " '")
	return fmt.Sprintf("Obsidian failed: %.300s", text)
}

func (e appError) Is(target error) bool {
	code, _, _ := strings.Cut(strings.TrimPrefix(string(e), "Error: "), ":")
	return target == fs.ErrNotExist && code == "ENOENT" || target == fs.ErrPermission && (code == "EACCES" || code == "EPERM")
}

func thrownError(thrown string) error {
	if err := refusal(thrown); err != nil {
		return err
	}
	return appError(thrown)
}

// parseReply finds the line that answers call id, among whatever the app's
// console printed meanwhile, and decodes its value into out.
func parseReply(output, id string, out any) error {
	for line := range strings.Lines(output) {
		framed, ok := strings.CutPrefix(line, "=> ")
		if !ok {
			continue
		}
		var reply struct {
			ID    json.Number     `json:"id"`
			OK    json.RawMessage `json:"ok"`
			Error string          `json:"error"`
		}
		text, err := url.PathUnescape(framed)
		if err != nil || json.Unmarshal([]byte(text), &reply) != nil || string(reply.ID) != id {
			continue
		}
		if reply.OK == nil {
			return thrownError(reply.Error)
		}
		if out == nil || json.Unmarshal(reply.OK, out) == nil {
			return nil
		}
	}
	return garbled(output)
}

// replyTo recognises the line that answers call id, which is its first member.
func replyTo(id string) func(line string) bool {
	return func(line string) bool {
		return strings.HasPrefix(line, "=> ") && strings.Contains(line[:min(len(line), 64)], id)
	}
}

// startsWith recognises a documented command's one line of success.
func startsWith(success string) func(line string) bool {
	return func(line string) bool { return strings.HasPrefix(line, success) }
}

// garbled quotes an answer only if it is an error message: anything else could
// be another note's text.
func garbled(output string) error {
	if line, ok := errorLine(output); ok {
		return fmt.Errorf("%w: %.200q", errGarbled, line)
	}
	return errGarbled
}

// errorLine returns an answer's first line if that is an Error, a TypeError or the like.
func errorLine(output string) (line string, ok bool) {
	line, _, _ = strings.Cut(output, "\n")
	name, _, ok := strings.Cut(line, "Error: ")
	return line, ok && !strings.ContainsAny(name, " %")
}

// unanswered reports whether a command may have run without our hearing of it.
func unanswered(err error) bool {
	return errors.Is(err, cli.ErrTimeout) || errors.Is(err, cli.ErrNoReply) || errors.Is(err, errGarbled)
}

// translate gives the store's error for a call that has changed nothing.
func translate(err error) error {
	switch {
	case errors.Is(err, store.ErrUnavailable), errors.Is(err, store.ErrNoAnswer), errors.Is(err, store.ErrOutcomeUnknown):
		return err
	case errors.Is(err, cli.ErrNotRun):
		return fmt.Errorf("%w: %s", store.ErrUnavailable, strings.TrimPrefix(err.Error(), cli.ErrNotRun.Error()+": "))
	case errors.Is(err, cli.ErrBusy), unanswered(err):
		return fmt.Errorf("%w: %w", store.ErrNoAnswer, err)
	}
	return err
}

// repeat calls an attempt that is safe to repeat until it is answered: at most
// four times, and twice if the app keeps it waiting.
func repeat(attempt func() error) error {
	for tries, timeouts := 1, 0; ; tries++ {
		err := attempt()
		if errors.Is(err, cli.ErrTimeout) {
			timeouts++
		}
		if !unanswered(err) || errors.Is(err, store.ErrNoAnswer) || tries == 4 || timeouts == 2 {
			return translate(err)
		}
	}
}

// query runs a snippet that changes no file.
func (s *Store) query(ctx context.Context, snippet snippet, in input, out any) error {
	r := s.request(snippet, in, nil)
	return s.ask(ctx, func() error {
		upload, _, err := s.stage(ctx, r)
		if err != nil {
			return err
		}
		at := stamp{newID(), "0", upload}
		return s.evaluate(ctx, r.command(at), at.id, out)
	})
}

// stage sends ahead what the request's own command cannot carry. Other calls
// get their turn between the pieces.
func (s *Store) stage(ctx context.Context, r request) (upload string, commands [][]string, err error) {
	upload = newID()
	for i, piece := range r.pieces() {
		var command []string
		err := repeat(func() error {
			at := stamp{id: newID(), upload: upload}
			command = r.stageCommand(at, i, piece)
			return s.evaluate(ctx, command, at.id, nil)
		})
		if err != nil {
			return "", nil, err
		}
		commands = append(commands, command)
	}
	return upload, commands, nil
}

func (s *Store) evaluate(ctx context.Context, command []string, id string, out any) error {
	output, err := s.run(ctx, command, replyTo(id))
	if err != nil {
		return err
	}
	err = parseReply(output, id, out)
	if errors.Is(err, errOtherVault) {
		s.shadowed.Store(true)
	}
	return err
}
