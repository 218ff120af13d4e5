package vault

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/disk"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// The routes that a write can take.
const (
	BackendCLI   = "cli"
	BackendFiles = "files"
)

const (
	diskProbeTimeout = 3 * time.Second
	// The CLI takes about 2 KB a call, so these are some 600 and 2,400 calls.
	cliAttachmentBytes = 1 << 20
	cliNoteBytes       = 4 << 20
)

// routes holds the stores that the backend setting allows.
type routes struct {
	disk   store.Store // nil if the files are out of bounds
	app    *app.Store  // nil if the app is
	reader store.Store
}

func openRoutes(ctx context.Context, options Options, target app.Target, root string) (*routes, error) {
	var r routes
	if options.Backend != BackendFiles {
		r.app = app.New(options.CLI, target)
		r.reader = r.app
	}
	if options.Backend == BackendCLI {
		return &r, nil
	}
	files := disk.New(root)
	probing, cancel := context.WithTimeout(ctx, diskProbeTimeout)
	defer cancel()
	switch err := files.Probe(probing); {
	case err == nil:
		r.disk, r.reader = files, files
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case !errors.Is(err, fs.ErrPermission) && !errors.Is(err, context.DeadlineExceeded):
		return nil, fault.NotFound.Errorf("the vault's folder cannot be opened (%w); set OBSIDIAN_MCP_VAULT or --vault to its path", err)
	case r.app == nil:
		return nil, fault.Denied.Errorf("the vault's folder cannot be read (%w); give this program access to it, or set backend to cli", err)
	}
	return &r, nil
}

// writer sends one change's steps down a route.
type writer struct {
	store.Store
	backend  string
	fallback store.Store // the disk, while the route is the app
	fellBack bool
}

func (r *routes) writer(ctx context.Context) (*writer, error) {
	switch {
	case r.app == nil:
		return &writer{Store: r.disk, backend: BackendFiles}, nil
	case r.disk == nil:
		return &writer{Store: r.app, backend: BackendCLI}, nil
	}
	err := r.app.Probe(ctx)
	if errors.Is(err, store.ErrUnavailable) {
		return &writer{Store: r.disk, backend: BackendFiles}, nil
	}
	if err != nil {
		return nil, explain(err, "")
	}
	return &writer{Store: r.app, backend: BackendCLI, fallback: r.disk}, nil
}

// apply makes a step, on disk if the app is known not to have run it.
func (w *writer) apply(ctx context.Context, step store.Step) ([][]string, error) {
	commands, err := w.Apply(ctx, step)
	if errors.Is(err, store.ErrUnavailable) && w.fallback != nil {
		w.useDisk()
		w.fellBack = true
		return w.Apply(ctx, step)
	}
	return commands, err
}

func (w *writer) useDisk() { w.Store, w.backend, w.fallback = w.fallback, BackendFiles, nil }

// fit sends a change to the disk if it is too large for the CLI, or refuses it
// if that, or undoing it, would need the disk and the disk is out of bounds.
func (r *routes) fit(w *writer, steps []store.Step, undoable bool) error {
	if w.backend != BackendCLI {
		return nil
	}
	for _, step := range steps {
		cost, limit := r.app.Cost(step), cliAttachmentBytes
		if w.fallback != nil {
			if cost > limit {
				w.useDisk()
				return nil
			}
			continue
		}
		if index.HasText(step.Path) {
			limit = cliNoteBytes
		}
		if undoable && step.Op == store.Replace {
			cost = max(cost, r.app.Cost(store.Step{Op: store.Replace, Path: step.Path, Before: step.After, After: step.Before}))
		}
		if cost > limit {
			return fault.TooLarge.Errorf("changing %q, or undoing that, means sending %d bytes through the Obsidian CLI, which carries at most %d; make a smaller change, or let the server use the vault's files (backend: auto)", step.Path, cost, limit)
		}
	}
	return nil
}
