package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// documented issues a command about one file that is safe to repeat, and
// returns its answer if that starts as a success does.
func (s *Store) documented(ctx context.Context, path string, command []string, success string,
	isLast func(string) bool,
) (output string, err error) {
	if err := checkPath(path); err != nil {
		return "", err
	}
	if cli.Room(command...) < 0 {
		return "", fmt.Errorf("%w: the path is too long for Obsidian's command line", store.ErrTooLarge)
	}
	if err := s.checkAddress(ctx); err != nil {
		return "", err
	}
	err = s.awaitIndex(ctx, func() error {
		return repeat(func() (err error) {
			output, err = s.run(ctx, command, isLast)
			if err == nil && !strings.HasPrefix(output, success) {
				err = refusedFile(output)
			}
			return err
		})
	})
	return output, err
}

// A notFound is the app's sentence about a file or version that it does not have.
type notFound string

func (e notFound) Error() string        { return "Obsidian says: " + string(e) }
func (e notFound) Is(target error) bool { return target == fs.ErrNotExist }

func refusedFile(output string) error {
	line, _, _ := strings.Cut(output, "\n")
	if strings.HasPrefix(line, "Error: ") || strings.HasPrefix(line, "No history") {
		return notFound(fmt.Sprintf("%.300s", strings.TrimPrefix(line, "Error: ")))
	}
	return garbled(output)
}

// awaitIndex gives the app a second to notice a file that was written behind its back.
func (s *Store) awaitIndex(ctx context.Context, attempt func() error) error {
	for tries := 1; ; tries++ {
		err := attempt()
		if missing, ok := errors.AsType[notFound](err); !ok || !strings.HasPrefix(string(missing), "File ") || tries == 5 {
			return err
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
}

// checkAddress makes sure, for a command that cannot check for itself, that a
// vault addressed by name is ours.
func (s *Store) checkAddress(ctx context.Context) error {
	if _, registered := registryEntry(s.target.Root); registered {
		return nil
	}
	return s.confirm(ctx, true)
}

// VersionDiff compares two of File Recovery's versions of a file, as a unified
// diff. Version 1 is the newest snapshot and 0 the present file. A missing
// file or version gives fs.ErrNotExist.
func (s *Store) VersionDiff(ctx context.Context, path string, from, to int) (string, error) {
	var labels, texts [2]string
	for i, version := range []int{from, to} {
		label, text, err := s.version(ctx, path, version)
		if err != nil {
			return "", err
		}
		// The CLI ends every answer with a newline, so a missing one cannot be told.
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		labels[i], texts[i] = label, text
	}
	return udiff.Unified(labels[0], labels[1], texts[0], texts[1]), nil
}

func (s *Store) version(ctx context.Context, path string, number int) (label, text string, err error) {
	if number == 0 {
		found, err := s.Find(ctx, path, store.Want{Bytes: maxFileBytes})
		if err == nil && found.Kind != store.File {
			err = fmt.Errorf("%s: %w", path, fs.ErrNotExist)
		}
		// Snapshots are taken from text that has lost its byte order mark.
		return path, strings.TrimPrefix(string(found.Data), "\ufeff"), err
	}
	command := []string{s.address(), "history:read", "path=" + path, "version=" + strconv.Itoa(number)}
	output, err := s.documented(ctx, path, command, path+" (", nil)
	if err != nil {
		return "", "", err
	}
	label, text, ok := strings.Cut(output+"\n", "\n---\n")
	if !ok {
		return "", "", garbled(output)
	}
	return strings.TrimSpace(label), text, nil
}

// ActiveFile returns the path of the file on screen, or "" if there is none.
func (s *Store) ActiveFile(ctx context.Context) (path string, err error) {
	err = s.query(ctx, activeSnippet, input{}, &path)
	return path, err
}

// EvalCommand returns the argv that Eval issues.
func (s *Store) EvalCommand(code string) []string {
	return []string{s.address(), "eval", "code=" + code}
}

// Eval runs a caller's JavaScript, once, and returns what it logged and then
// its value. Code that one command line cannot hold gives ErrTooLarge.
func (s *Store) Eval(ctx context.Context, code string) (string, error) {
	command := s.EvalCommand(code)
	if room := cli.Room(command...); room < 0 {
		return "", fmt.Errorf("%w: the code is %d bytes longer than Obsidian's command line takes safely", store.ErrTooLarge, -room)
	}
	if strings.ContainsRune(code, 0) {
		return "", store.ScriptError("a command line cannot hold a NUL character")
	}
	if err := s.checkAddress(ctx); err != nil {
		return "", err
	}
	output, err := s.run(context.WithoutCancel(ctx), command, nil)
	if unanswered(err) {
		return "", unknown(err, nil)
	}
	if err != nil {
		return "", translate(err)
	}
	return evalResult(output)
}

func evalResult(output string) (string, error) {
	var result strings.Builder
	returned := false
	for line := range strings.Lines(output) {
		switch {
		case strings.HasPrefix(line, "Received CLI command"): // another caller's arguments
			continue
		case !returned && line == "(no output)":
			line, returned = "", true
		case !returned:
			line, returned = strings.CutPrefix(line, "=> ")
		}
		result.WriteString(line)
	}
	// Code that only logs has no arrow either; an exception names its class.
	text := result.String()
	for line := range strings.Lines(text) {
		if class, _, ok := strings.Cut(line, "Error: "); !returned && ok && !strings.Contains(class, " ") {
			return "", store.ScriptError(fmt.Sprintf("%.2000s", text))
		}
	}
	return text, nil
}
