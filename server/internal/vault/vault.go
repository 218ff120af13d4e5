// Package vault is the only way from a tool to the user's files. A View reads
// what one caller may see. A Draft plans a change in memory, under the vault's
// lock and from fresh bytes; View.Change then journals and applies it.
package vault

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
)

// Options say which vault to open, and how to treat it.
type Options struct {
	Named   string // a vault's name or folder; "" asks Obsidian
	Backend string // "auto", BackendCLI or BackendFiles
	CLI     *cli.Client
	// Guard holds the top-level rules. What it hides is never even indexed.
	Guard *policy.Guard
	// Private are the absolute paths of the server's own files and folders.
	Private           []string
	StateDir, LockDir string
	Journal           journal.Limits
	NoteBytes         int64
	ImportBytes       int64
	HardDelete        bool
	Autocommit        bool
	// ReadOnly leaves an interrupted change to a server that may write.
	ReadOnly bool
	Logger   *slog.Logger
}

// Vault is one open vault, shared by all callers.
type Vault struct {
	Name, Root string

	options Options
	private []string // those of options.Private that lie in the vault, from its root
	routes  *routes
	catalog *catalog
	journal *journal.Journal
	lock    *journal.Lock

	excluded excludedFiles

	mu     sync.Mutex
	sights map[*policy.Guard]*sight
}

// sight is the vault as one set of path rules shows it.
type sight struct {
	guard *policy.Guard
	scope *index.Scope
}

// Open finds the vault and rolls back any change that a crash left half done.
func Open(ctx context.Context, options Options) (*Vault, error) {
	client := options.CLI
	if options.Backend == BackendFiles {
		client = nil
	}
	target, err := app.Discover(ctx, client, options.Named)
	if err != nil {
		return nil, fault.AppUnavailable.Errorf("%w", err)
	}
	root := RealPath(target.Root)
	routes, err := openRoutes(ctx, options, target, root)
	if err != nil {
		return nil, err
	}
	v := &Vault{
		Name: target.Name, Root: root, options: options, routes: routes,
		journal: journal.New(options.StateDir, root, options.Journal),
		lock:    journal.NewLock(options.LockDir, root),
		sights:  map[*policy.Guard]*sight{},
	}
	for _, private := range options.Private {
		for _, spelling := range []string{RealPath(private), filepath.Join(RealPath(filepath.Dir(private)), filepath.Base(private))} {
			if inside, ok := Below(root, spelling); ok {
				v.private = append(v.private, filepath.ToSlash(inside))
			}
		}
	}
	v.private = slices.Compact(v.private)
	v.catalog = newCatalog(routes.reader, options.Guard.Hiding(v.private...), options.NoteBytes, options.Logger)
	if !options.ReadOnly {
		v.recoverAtStart(ctx)
	}
	return v, nil
}

// Index brings the index up to date, filling it if need be.
func (v *Vault) Index(ctx context.Context) error {
	return v.catalog.refresh(ctx, time.Now().Add(-sweepInterval))
}

// View returns the vault as caller sees it, for one call. Callers with the
// same rules should pass the same guard, which must narrow Options.Guard.
func (v *Vault) View(caller policy.Caller, guard *policy.Guard) *View {
	v.mu.Lock()
	defer v.mu.Unlock()
	seen := v.sights[guard]
	if seen == nil {
		seen = &sight{guard: guard.Hiding(v.private...)}
		var visible func(string) bool
		if guard != v.options.Guard {
			visible = seen.guard.Visible
		}
		seen.scope = v.catalog.index.Scope(visible)
		v.sights[guard] = seen
	}
	return &View{Settings: &Settings{reader: v.routes.reader}, vault: v, caller: caller, began: time.Now(), sight: seen}
}

// RealPath resolves the symlinks in as much of path as exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}
