// Package server is the MCP server for Obsidian vaults: one registry of tools
// behind one pipeline, to be given to any transport.
//
// The settings come to a grant for each kind of caller: its tools, its vaults,
// and its path rules in each. The pipeline audits a call, picks its vault, and
// runs the tool on the caller's view of that vault. A Server's settings never
// change: Reload makes its successor.
package server

import (
	"cmp"
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/review"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

// Options are what a Server needs beside the settings file.
type Options struct {
	Version string
	// StateDir holds the journal, the review queue and the audit log; "" is the platform's per-user state folder.
	StateDir string
	// Ceiling is a preset that no setting gets past, or "".
	Ceiling string
	// Private are the absolute paths of files, such as the settings file, to hide from
	// tools and imports. Token files, the journal, the cache and the audit log always are.
	Private []string
	// PDFWorker is a command that runs pdfworker.Serve, with one more argument for
	// its cache folder. Without it no PDF is read.
	PDFWorker []string
	// Logger takes diagnostics; nil discards them.
	Logger *slog.Logger
	// Progress, if set, hears of long work during Call and Undo.
	Progress func(message string, done, total int)
	// Origin is kept with each change that is held for review.
	Origin Origin
	// Admits, if set, tells Approve whether a remote caller could still call, and with
	// which profile. Otherwise it keeps the one that it had.
	Admits func(name string) (profile string, admitted bool)
}

// Server serves one vault, or those under Config.Vaults. It is safe for concurrent use.
type Server struct {
	config  Config
	options Options
	folders folders
	private []string // the server's own files and folders
	audit   *policy.Audit
	limiter *policy.Limiter
	queue   *review.Queue

	vaults map[string]*servedVault
	// registry is that of any one vault. It answers for all that is the same in each: tools, vaults and rates.
	registry *registry
	listings sync.Map // of listing to mcp.Tool
	mcp      func() *mcpserver.MCPServer

	// Every call holds running for reading, so that Close can wait for them.
	running  sync.RWMutex
	lifetime context.Context
	stop     context.CancelFunc
}

// New checks the settings and returns a server. It opens no vault.
func New(config Config, options Options) (*Server, error) {
	folders, err := findFolders(options.StateDir)
	if err != nil {
		return nil, err
	}
	options.StateDir = folders.state
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	return newServer(config, options, folders)
}

func newServer(config Config, options Options, folders folders) (_ *Server, err error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	auditPath := cmp.Or(config.Audit.Path, filepath.Join(folders.state, "audit.jsonl"))
	queue := review.New(folders.state)
	private := append([]string{filepath.Join(folders.state, "journal"), queue.Dir(), folders.locks, folders.cache, auditPath}, options.Private...)
	for _, token := range config.HTTP.Tokens {
		private = append(private, token.File)
	}
	if config.Embeddings.KeyFile != "" {
		private = append(private, config.Embeddings.KeyFile)
	}
	for i, path := range private {
		if private[i], err = filepath.Abs(path); err != nil {
			return nil, err
		}
	}
	s := &Server{
		config: config, options: options, folders: folders, private: private, queue: queue,
		audit: policy.NewAudit(auditPath), limiter: policy.NewLimiter(), vaults: map[string]*servedVault{},
	}
	if err := s.addVaults(); err != nil {
		return nil, err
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

// Warm finds the default vault, recovers it and fills its index, all in the background.
func (s *Server) Warm() {
	if !s.registry.local.vaults.hasUsual {
		return
	}
	// Indexing takes every core, so a client's handshake goes first.
	const handshakeTime = 20 * time.Millisecond
	time.AfterFunc(handshakeTime, func() {
		s.running.RLock()
		defer s.running.RUnlock()
		opened, err := s.vault(s.lifetime)
		if err == nil {
			err = opened.Warm(s.lifetime)
		}
		if err != nil && s.lifetime.Err() == nil {
			s.options.Logger.Warn("the vault is not ready; each call will try again", "error", err)
		}
	})
}

// Vault returns the name and folder of the default vault.
func (s *Server) Vault(ctx context.Context) (name, root string, err error) {
	opened, err := s.vault(ctx)
	if err != nil {
		return "", "", err
	}
	return opened.Name, opened.Root, nil
}

// Close waits for the calls that are running, saves the indexes and closes the audit log.
func (s *Server) Close() error {
	s.stop()
	s.running.Lock()
	defer s.running.Unlock()
	for _, served := range s.vaults {
		served.release()
	}
	return s.audit.Close()
}

// vault opens the default vault.
func (s *Server) vault(ctx context.Context) (*vault.Vault, error) {
	name, err := s.registry.local.vaults.pick("")
	if err != nil {
		return nil, err
	}
	return s.vaults[name].open(ctx)
}
