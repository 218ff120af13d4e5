package route

import (
	"context"
	"errors"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const (
	// The CLI takes about 2 KB a call, so these are some 600 and 2,400 calls.
	cliAttachmentBytes = 1 << 20
	cliNoteBytes       = 4 << 20
)

// Writer sends one change's steps down a route.
type Writer struct {
	store.Store
	// App is the running app while that is the route, and otherwise nil.
	App store.App
	// FellBack is set once the app has quit during the change.
	FellBack bool

	// Silence says why the disk is the route although the app seems to be running.
	Silence error

	fallback store.Store // the disk, while the route is the app
}

// Writer returns the route that a write takes now.
func (r *Routes) Writer(ctx context.Context) (*Writer, error) {
	switch {
	case r.app == nil:
		return &Writer{Store: r.Disk}, nil
	case r.Disk == nil:
		return &Writer{Store: r.app, App: r.app}, nil
	}
	switch err := r.probe(ctx); {
	case errors.Is(err, store.ErrUnavailable):
		return &Writer{Store: r.Disk}, nil
	case errors.Is(err, store.ErrNoAnswer):
		return &Writer{Store: r.Disk, Silence: err}, nil
	case err != nil:
		return nil, err
	}
	return &Writer{Store: r.app, App: r.app, fallback: r.Disk}, nil
}

// Backend names the route: CLI or Files.
func (w *Writer) Backend() string {
	if w.App != nil {
		return CLI
	}
	return Files
}

// Write makes a step, on disk if the app is known not to have run it.
func (w *Writer) Write(ctx context.Context, step store.Step) (store.Written, error) {
	if w.App != nil {
		written, err := w.App.Write(ctx, step)
		if !errors.Is(err, store.ErrUnavailable) || w.fallback == nil {
			return written, err
		}
		w.useDisk()
		w.FellBack = true
	}
	commands, err := w.Apply(ctx, step)
	return store.Written{Commands: commands}, err
}

// SettleChange settles both stores, since an interrupted change that began on
// backend may have taken either. One that a silent app may still be making
// cannot be settled, and so keeps every later write from the disk.
func (w *Writer) SettleChange(ctx context.Context, backend string, paths []string) error {
	if w.Silence != nil && backend == CLI {
		return w.Silence
	}
	if err := w.Settle(ctx, paths); err != nil || w.fallback == nil {
		return err
	}
	return w.fallback.Settle(ctx, paths)
}

func (w *Writer) useDisk() { w.Store, w.App, w.fallback = w.fallback, nil, nil }

// Fit sends a change to the disk if it is too large for the CLI, or refuses it
// if that, or undoing it, would need the disk and the disk is out of bounds.
func (w *Writer) Fit(steps []store.Step, undoable bool) error {
	if w.App == nil {
		return nil
	}
	for _, step := range steps {
		cost, limit := w.App.Cost(step), cliAttachmentBytes
		if w.fallback != nil {
			if cost > limit {
				w.useDisk()
				return nil
			}
			continue
		}
		if format.HasText(step.Path) {
			limit = cliNoteBytes
		}
		if undoable && step.Op == store.Replace {
			cost = max(cost, w.App.Cost(store.Step{Op: store.Replace, Path: step.Path, Before: step.After, After: step.Before}))
		}
		if cost > limit {
			return fault.TooLarge.Errorf("changing %q, or undoing that, means sending %d bytes through the Obsidian CLI, which carries at most %d; make a smaller change, or let the server use the vault's files (backend: auto)", step.Path, cost, limit)
		}
	}
	return nil
}

// Stage readies the next steps, where the store can and they are enough to gain by it.
func (w *Writer) Stage(steps []store.Step) (discard func()) {
	if stager, can := w.Store.(store.Stager); can && len(steps) > 2 {
		return stager.Stage(steps)
	}
	return func() {}
}
