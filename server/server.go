// Package server is the MCP server for one Obsidian vault: one registry of
// tools behind one pipeline, to be given to any transport.
package server

import (
	"cmp"
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
)

// Options are what a Server needs beside the settings file.
type Options struct {
	Version string
	// StateDir holds the journal and the audit log; "" is the platform's per-user state folder.
	StateDir string
	// Ceiling is a preset that no setting gets past, or "".
	Ceiling string
	// Private are the absolute paths of files, such as the settings file, to hide from
	// tools and imports. Token files, the journal and the audit log always are.
	Private []string
	// Logger takes diagnostics; nil discards them.
	Logger *slog.Logger
	// Progress, if set, hears of long work during Call and Undo.
	Progress func(message string, done, total int)
}

// Server serves one vault. It is safe for concurrent use.
type Server struct {
	config   Config
	options  Options
	registry *registry
	audit    *policy.Audit
	limiter  *policy.Limiter
	mcp      func() *mcpserver.MCPServer

	vaultOptions vault.Options
	opening      chan struct{} // held while looking for the vault
	opened       *vault.Vault

	// Every call holds running for reading, so that Close can wait for them.
	running  sync.RWMutex
	lifetime context.Context
	stop     context.CancelFunc
}

// New checks the settings and returns a server. It does not touch the vault.
func New(config Config, options Options) (*Server, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	folders, err := findFolders(options.StateDir)
	if err != nil {
		return nil, err
	}
	options.StateDir = folders.state
	auditPath := cmp.Or(config.Audit.Path, filepath.Join(folders.state, "audit.jsonl"))
	private := append([]string{filepath.Join(folders.state, "journal"), folders.locks, auditPath}, options.Private...)
	for _, token := range config.HTTP.Tokens {
		private = append(private, token.File)
	}
	for i, path := range private {
		if private[i], err = filepath.Abs(path); err != nil {
			return nil, err
		}
	}
	registry, err := newRegistry(config, options.Ceiling, private)
	if err != nil {
		return nil, err
	}
	s := &Server{
		config: config, options: options, registry: registry,
		audit: policy.NewAudit(auditPath), limiter: policy.NewLimiter(), opening: make(chan struct{}, 1),
		vaultOptions: vault.Options{
			Named: config.Vault, Backend: config.Backend, Guard: registry.local.guard, Private: private,
			CLI:      cli.New(cli.Options{Binary: config.Obsidian.Binary, Timeout: config.Obsidian.Timeout, LockDir: folders.locks}),
			StateDir: folders.state, LockDir: folders.locks,
			Journal:   journal.Limits{MaxAge: config.Journal.MaxAge, MaxBytes: config.Journal.MaxBytes},
			NoteBytes: config.Limits.NoteBytes, ImportBytes: config.Imports.MaxBytes,
			HardDelete: config.Delete.Mode == "hard", Autocommit: config.Git.Autocommit,
			ReadOnly: !registry.local.writes(), Logger: options.Logger,
		},
	}
	s.lifetime, s.stop = context.WithCancel(context.Background())
	s.mcp = sync.OnceValue(s.newMCP)
	return s, nil
}

// MCP returns the protocol server. It serves the caller that policy.WithCaller
// has put in a request's context, and nobody otherwise.
func (s *Server) MCP() *mcpserver.MCPServer { return s.mcp() }

// Audit returns the audit log, for a transport to record what it refuses.
func (s *Server) Audit() *policy.Audit { return s.audit }

// Rate returns a remote caller's budget.
func (s *Server) Rate(caller policy.Caller) policy.Rate {
	if granted := s.registry.remote[caller.Profile]; granted != nil {
		return granted.rate
	}
	return s.config.RateLimit
}

// Warm finds the vault, recovers it and fills the index, all in the background.
func (s *Server) Warm() {
	// Indexing takes every core, so a client's handshake goes first.
	const handshakeTime = 20 * time.Millisecond
	time.AfterFunc(handshakeTime, func() {
		s.running.RLock()
		defer s.running.RUnlock()
		opened, err := s.vault(s.lifetime)
		if err == nil {
			err = opened.Index(s.lifetime)
		}
		if err != nil && s.lifetime.Err() == nil {
			s.options.Logger.Warn("the vault is not ready; each call will try again", "error", err)
		}
	})
}

// Vault returns the name and folder of the vault that the server keeps to.
func (s *Server) Vault(ctx context.Context) (name, root string, err error) {
	opened, err := s.vault(ctx)
	if err != nil {
		return "", "", err
	}
	return opened.Name, opened.Root, nil
}

// Close waits for the calls that are running, and closes the audit log.
func (s *Server) Close() error {
	s.stop()
	s.running.Lock()
	defer s.running.Unlock()
	return s.audit.Close()
}

// vault looks for the vault until it has been found once.
func (s *Server) vault(ctx context.Context) (*vault.Vault, error) {
	select {
	case s.opening <- struct{}{}:
		defer func() { <-s.opening }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var err error
	if s.opened == nil {
		s.opened, err = vault.Open(ctx, s.vaultOptions)
	}
	return s.opened, err
}
