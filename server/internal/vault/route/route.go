// Package route chooses between the two stores, and is the only place that
// knows both. Reads come from the disk where it may be used. A write goes
// through the app while that runs, so that Obsidian sees it at once, and
// otherwise to the disk. So it does too when the app has fallen silent, unless
// the journal holds a write that the app has not answered.
package route

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/disk"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// The routes that a write can take.
const (
	CLI   = "cli"
	Files = "files"
)

const diskProbeTimeout = 3 * time.Second

// Routes holds the stores that the backend setting allows.
type Routes struct {
	Name, Root string // the vault's, with the symlinks in Root resolved

	Reader store.Store
	Disk   store.Store // nil if the files are out of bounds
	app    store.App   // nil if the app is

	files  *disk.Store // Disk, by its own type
	config configFolder
}

// Open finds the vault with this name or folder; "" asks Obsidian. backend is "auto", CLI or Files.
func Open(ctx context.Context, named, backend, stateDir string, client *cli.Client) (*Routes, error) {
	if backend == Files {
		client = nil
	}
	target, err := app.Discover(ctx, client, named)
	if err != nil {
		return nil, fault.AppUnavailable.Errorf("%w", err)
	}
	r := Routes{Name: target.Name, Root: store.RealPath(target.Root)}
	r.config.memo = filepath.Join(stateDir, "config-folders", store.Hash([]byte(r.Root))[:16])
	if backend != Files {
		r.app = app.New(client, target)
		r.Reader = r.app
	}
	if backend == CLI {
		return &r, nil
	}
	files := disk.New(r.Root)
	probing, cancel := context.WithTimeout(ctx, diskProbeTimeout)
	defer cancel()
	switch err := files.Probe(probing); {
	case err == nil:
		r.Disk, r.Reader, r.files = files, files, files
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case !errors.Is(err, fs.ErrPermission) && !errors.Is(err, context.DeadlineExceeded):
		return nil, fault.NotFound.Errorf("the vault's folder cannot be opened (%w); set OBSIDIAN_MCP_VAULT or --vault to its path", err)
	case r.app == nil:
		return nil, fault.Denied.Errorf("the vault's folder cannot be read (%w); give this program access to it, or set backend to cli", err)
	}
	return &r, nil
}
