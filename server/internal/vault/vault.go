// Package vault is the only way from a tool to the user's files.
//
// A View reads what one caller may see, for one call: what the caller's path
// rules hide does not exist in it. A Draft lies over a view, and collects a
// change in memory, from fresh bytes. View.Change orders the draft into steps,
// records the old bytes in the journal, and has a store apply the steps. A dry
// run stops before the journal. Undo and crash recovery both work out, from a
// journal entry and what the files hold now, the way back.
//
// The packages beneath it each do one part: naming and lookup find what a
// caller means, catalog keeps the index fresh, relink mends references, settings
// reads .obsidian, route picks the store, budget bounds a draft, steps orders a
// change and reverses it, and recovery rolls one back. A View embeds three more:
// history reads the journal, live uses the app, derived has PDFs and embeddings.
package vault

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/budget"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/derived"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/history"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/live"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/lookup"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/recovery"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/route"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/settings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// The routes that a write can take.
const (
	BackendCLI   = route.CLI
	BackendFiles = route.Files
)

// The extensions by which a tool says what kind of file it works on.
const (
	AnyFile = naming.AnyFile
	Note    = format.Note
	Canvas  = format.Canvas
	Base    = format.Base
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
	routes  *route.Routes
	catalog *catalog.Catalog
	extras  derived.Set // PDF text and vectors
	journal *journal.Journal
	lock    *journal.Lock
	watch   *store.Watch
	keeper  *recovery.Keeper
	budgets *budget.Pool

	planningTime time.Duration

	excluded excludedFiles

	mu       sync.Mutex
	accesses map[*policy.Guard]*access
}

// access is one set of path rules and the part of the index that they show.
type access struct {
	guard *policy.Guard
	scope *index.Scope
}

// Open finds the vault and rolls back any change that a crash left half done.
func Open(ctx context.Context, options Options) (*Vault, error) {
	routes, err := route.Open(ctx, options.Named, options.Backend, options.StateDir, options.CLI)
	if err != nil {
		return nil, err
	}
	root := routes.Root
	reach := store.ReachOf(routes.Disk != nil)
	v := &Vault{
		Name: routes.Name, Root: root, options: options, routes: routes,
		journal: journal.New(options.StateDir, root, options.Journal),
		lock:    journal.NewLock(options.LockDir, root, reach), watch: store.NewWatch(root, reach),
		budgets: budget.NewPool(options.Journal.MaxBytes), planningTime: planningTime,
		accesses: map[*policy.Guard]*access{},
	}
	v.private = ownFiles(root, options.Private)
	v.catalog = catalog.New(routes.Reader, options.Guard.Hiding(v.private...), options.NoteBytes, options.Logger)
	v.keeper = &recovery.Keeper{
		Root: root, Journal: v.journal, Lock: v.lock, Watch: v.watch, Reader: routes.Reader,
		Image: v.wantImage(), Changed: v.catalog.Distrust, Logger: options.Logger,
	}
	if !options.ReadOnly {
		v.recoverAtStart(ctx)
	}
	return v, nil
}

// Index brings the index up to date, filling it if need be.
func (v *Vault) Index(ctx context.Context) error {
	return store.Explain(v.catalog.Refresh(ctx, time.Now().Add(-catalog.SweepInterval)), "")
}

// View returns the vault as caller sees it, for one call. Callers with the
// same rules should pass the same guard, which must narrow Options.Guard.
func (v *Vault) View(caller policy.Caller, guard *policy.Guard) *View {
	v.mu.Lock()
	defer v.mu.Unlock()
	seen := v.accesses[guard]
	if seen == nil {
		seen = &access{guard: guard.Hiding(v.private...)}
		var visible func(string) bool
		if guard != v.options.Guard {
			visible = seen.guard.Visible
		}
		seen.scope = v.catalog.Scope(visible)
		v.accesses[guard] = seen
	}
	view := &View{Settings: settings.New(v.readSettings), vault: v, caller: caller, began: time.Now(), access: seen}
	view.rules = lookup.Rules{Guard: seen.guard, Reader: v.routes.Reader, Watch: v.watch, Catalog: v.catalog}
	view.Book = history.Open(v.journal, caller, seen.guard)
	view.Session = live.Open(view.rules, live.Vault{Writer: v.writer, Paths: view.AllPaths, Alone: v.inApp})
	refresh := func(ctx context.Context) error { return view.refresh(ctx, catalog.SweepInterval) }
	view.Lens = v.extras.Lens(caller.Transport == policy.TransportCommand, refresh, view.Find)
	return view
}

func (v *Vault) readSettings(ctx context.Context, names []string) (map[string][]byte, error) {
	files, err := v.routes.Settings(ctx, names)
	return files, store.Explain(err, "the vault's settings")
}

// writer returns the route that a write takes now.
func (v *Vault) writer(ctx context.Context) (*route.Writer, error) {
	writer, err := v.routes.Writer(ctx)
	return writer, store.Explain(err, "")
}
