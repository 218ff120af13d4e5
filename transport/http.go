package transport

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/obsidianclimcp/obsidian-cli-mcp/auth"
	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
)

const (
	headerTimeout = 10 * time.Second
	// requestTimeout covers the wait for a slot and then the body.
	requestTimeout = slotWait + time.Minute
	replyTimeout   = 5 * time.Minute
	// idleTimeout outlasts cloudflared's 90 s, so that it never reuses a
	// connection that we are closing.
	idleTimeout    = 2 * time.Minute
	shutdownGrace  = 30 * time.Second
	maxHeaderBytes = 64 << 10
)

// HTTPOptions sets up an HTTPServer. Only the lists and Logger may be left out.
type HTTPOptions struct {
	// Listen is a loopback address and a port; port 0 takes a free one.
	Listen string
	// AllowedHosts are the names, beside loopback ones, that Host may hold.
	AllowedHosts []string
	// AllowedOrigins are the web pages, beside our own address, that may call.
	AllowedOrigins []string
	MaxBodyBytes   int64
	Auth           *auth.Authenticator
	// Audit records what is refused before it reaches the MCP server.
	Audit *policy.Audit
	// Rate gives a caller's budget of tool calls, resource reads and prompts.
	Rate   func(policy.Caller) policy.Rate
	Logger *slog.Logger
}

// HTTPServer serves stateless Streamable HTTP at POST /mcp and /c/TOKEN/mcp.
type HTTPServer struct {
	address  string
	logger   *slog.Logger
	settings atomic.Pointer[httpSettings]
	// subscriptions serves those of all settings. They carry nothing, and must outlast a reload.
	subscriptions *mcpserver.StreamableHTTPServer
	limiter       *policy.Limiter
	slots         *slots
	refusals      *refusalLog
	stopping      chan struct{}
	handling      gate
}

// NewHTTPServer checks options and does not yet listen.
func NewHTTPServer(s *mcpserver.MCPServer, options HTTPOptions) (*HTTPServer, error) {
	address, err := loopbackAddress(options.Listen)
	if err != nil {
		return nil, err
	}
	settings, err := newHTTPSettings(s, options)
	if err != nil {
		return nil, err
	}
	logger := cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	h := &HTTPServer{
		address:       address,
		logger:        logger,
		subscriptions: settings.mcp,
		limiter:       policy.NewLimiter(),
		slots:         newSlots(),
		refusals:      newRefusalLog(options.Audit, logger),
		stopping:      make(chan struct{}),
	}
	h.settings.Store(settings)
	return h, nil
}

// ListenAndServe serves until ctx ends, and tells ready, unless nil, where it
// listens. Requests that are running then have 30 s before their connections
// are closed; it returns only when all have finished. Call it once.
func (h *HTTPServer) ListenAndServe(ctx context.Context, ready func(net.Addr)) error {
	listener, err := net.Listen("tcp", h.address)
	if err != nil {
		return fmt.Errorf("%w; stop what uses that port, or choose another with --listen or http.listen", err)
	}
	if ready != nil {
		ready(listener.Addr())
	}
	return h.serve(ctx, listener)
}

func (h *HTTPServer) serve(ctx context.Context, listener net.Listener) (err error) {
	server := &http.Server{
		Handler:                      http.HandlerFunc(h.route),
		ReadHeaderTimeout:            headerTimeout,
		ReadTimeout:                  requestTimeout,
		WriteTimeout:                 replyTimeout,
		IdleTimeout:                  idleTimeout,
		MaxHeaderBytes:               maxHeaderBytes,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     slog.NewLogLogger(h.logger.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	close(h.stopping)
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	h.subscriptions.CloseSessions(grace)
	if server.Shutdown(grace) != nil {
		_ = server.Close()
	}
	h.handling.closeAndWait()
	h.refusals.flush()
	return err
}
