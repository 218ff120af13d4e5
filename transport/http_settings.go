package transport

import (
	"errors"
	"log/slog"

	mcpserver "github.com/mark3labs/mcp-go/server"
)

// httpSettings is all that a reload replaces, in one piece, so that no request
// is admitted by one set of settings and served by another.
type httpSettings struct {
	HTTPOptions
	sites *sites
	mcp   *mcpserver.StreamableHTTPServer
	// running holds the requests that have arrived whole under these settings.
	running gate
}

func newHTTPSettings(s *mcpserver.MCPServer, options HTTPOptions) (*httpSettings, error) {
	sites, err := newSites(options.AllowedHosts, options.AllowedOrigins)
	if err != nil {
		return nil, err
	}
	if options.Auth == nil || options.Audit == nil || options.Rate == nil || options.MaxBodyBytes <= 0 {
		return nil, errors.New("HTTPOptions needs Auth, Audit, Rate and MaxBodyBytes")
	}
	// Sessions would cost memory for each handshake and belong to no caller.
	// The library logs only clients that hang up, which is no news.
	streamable := mcpserver.NewStreamableHTTPServer(s,
		mcpserver.WithStateLess(true),
		mcpserver.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)),
	)
	return &httpSettings{HTTPOptions: options, sites: sites, mcp: streamable}, nil
}

// Reload serves later requests from s, under these options. Listen, Audit and
// Logger stay as they were, and so does what each caller has spent of its rate.
// drain waits for the requests that are still running under the old settings.
// After an error nothing has changed.
func (h *HTTPServer) Reload(s *mcpserver.MCPServer, options HTTPOptions) (drain func(), err error) {
	if _, err := loopbackAddress(options.Listen); err != nil {
		return nil, err // the next start would fail
	}
	next, err := newHTTPSettings(s, options)
	if err != nil {
		return nil, err
	}
	return h.settings.Swap(next).running.closeAndWait, nil
}

// enter returns the settings in force, which are not drained until running.leave.
func (h *HTTPServer) enter() *httpSettings {
	for {
		if settings := h.settings.Load(); settings.running.enter() {
			return settings
		}
	}
}
