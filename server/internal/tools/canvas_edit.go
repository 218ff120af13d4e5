package tools

import (
	"context"
	"errors"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
)

func openCanvas(ctx context.Context, d *Draft, name string) (*vault.File, *canvas.Canvas, error) {
	file, err := d.Open(ctx, name, vault.Canvas)
	if err != nil {
		return nil, nil, err
	}
	board, err := parseCanvas(file.Path(), file.Text())
	return file, board, err
}

// editCanvas applies one of the canvas package's edits to a file.
func editCanvas(ctx context.Context, d *Draft, name string, edit func(*canvas.Canvas) (string, error)) error {
	file, board, err := openCanvas(ctx, d, name)
	if err != nil {
		return err
	}
	text, err := edit(board)
	if err != nil {
		return canvasFault(err)
	}
	return file.SetText(text)
}

// putOnCanvas makes a change to an existing canvas.
func putOnCanvas(ctx context.Context, d *Draft, name string, change canvas.Change) (outcome canvas.Outcome, err error) {
	change.Files = cardFiles(ctx, d)
	err = editCanvas(ctx, d, name, func(board *canvas.Canvas) (string, error) {
		outcome, err = board.Put(change)
		return outcome.Text, err
	})
	return outcome, err
}

// fileFault carries a failed look-up through the canvas package, which puts the
// node's name before its text.
type fileFault struct{ coded *fault.Error }

func (f fileFault) Error() string { return f.coded.Cause.Error() }

func canvasFault(err error) error {
	if failed, ok := errors.AsType[fileFault](err); ok {
		return failed.coded.Code.Errorf("%w", err)
	}
	switch {
	case errors.Is(err, canvas.ErrIDTaken):
		return fault.Exists.Errorf("%w", err)
	case errors.Is(err, canvas.ErrNoSuchID):
		return fault.NotFound.Errorf("%w; call canvas_read to see the ids", err)
	case errors.Is(err, canvas.ErrAmbiguous):
		return fault.Ambiguous.Errorf("%w", err)
	case errors.Is(err, canvas.ErrTooLarge):
		return fault.TooLarge.Errorf("%w", err)
	}
	return fault.InvalidArgument.Errorf("%w", err)
}

// cardFiles finds the files that nodes name, each once. Past the first few it tries
// one listing of the vault before asking the store.
func cardFiles(ctx context.Context, d *Draft) canvas.Files {
	const few = 4
	type answer struct {
		path string
		err  error
	}
	answers := map[string]answer{}
	var listing []string
	return func(name string) (string, error) {
		if known, ok := answers[name]; ok {
			return known.path, known.err
		}
		if listing == nil && len(answers) >= few {
			listing, _ = d.AllPaths(ctx) // only a short cut
		}
		if _, listed := slices.BinarySearch(listing, name); listed {
			return name, nil
		}
		path, err := cardFile(ctx, d, name)
		if err != nil {
			answers[name] = answer{err: fileFault{fault.From(err)}}
			return "", answers[name].err
		}
		answers[name], answers[path] = answer{path: path}, answer{path: path}
		return path, nil
	}
}

// cardFile takes a path, with or without ".md". It guesses no folder.
func cardFile(ctx context.Context, d *Draft, name string) (string, error) {
	path, exists, err := d.Exists(ctx, name)
	if exists {
		return path, nil
	}
	if note, notNote := naming.WithExtension(name, vault.Note); notNote == nil && note != name {
		if path, exists, _ := d.Exists(ctx, note); exists {
			return path, nil
		}
	}
	if err != nil {
		return "", err
	}
	if path, err = d.Resolve(ctx, name, vault.AnyFile); err != nil {
		return "", err
	}
	return "", fault.NotFound.Errorf("there is no file at that path; did you mean %q?", path)
}
