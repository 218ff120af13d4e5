package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/obsidianclimcp/obsidian-cli-mcp/auth"
	"github.com/obsidianclimcp/obsidian-cli-mcp/cmd/obsidian-cli-mcp/internal/settings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/transport"
)

// environmentCaller is the name of whoever holds OBSIDIAN_MCP_TOKEN.
const environmentCaller = "env"

func newHTTPCommand(g *globals) *cobra.Command {
	var listen string
	cmd := &cobra.Command{
		Use:   "http",
		Short: "Serve MCP over HTTP on loopback, for a tunnel",
		Long: `Serves stateless Streamable HTTP at POST /mcp, on a loopback address only.

It needs a named vault, and either Cloudflare Access (http.access in the
settings) or a capability token (http.tokens, or $` + settings.EnvToken + `).
A client sends its token as "Authorization: Bearer TOKEN" or uses /c/TOKEN/mcp.

It takes up a changed settings file by itself, and on SIGHUP.`,
		Example: `  obsidian-cli-mcp http --config ~/.config/obsidian-cli-mcp/remote.yaml
  OBSIDIAN_MCP_TOKEN=$(cat my.token) obsidian-cli-mcp http --vault ~/Notes --preset read-only`,
		Args: withUsage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			asked := hangUps()
			withFlag := func(l loaded) loaded {
				if cmd.Flags().Changed("listen") {
					l.Config.HTTP.Listen = listen
				}
				return l
			}
			first, err := g.load()
			if err != nil {
				return err
			}
			return serveHTTP(cmd.Context(), withFlag(first), asked, func(text []byte) (loaded, error) {
				l, err := g.adopt(settings.Again(g.sources(), first.Path, first.Untrusted, text))
				l.Token = first.Token // it is no longer in the environment
				return withFlag(l), err
			})
		},
	}
	cmd.Flags().StringVar(&listen, "listen", "", "a loopback `address` and port (default http.listen, else 127.0.0.1:8787)")
	return cmd
}

func serveHTTP(ctx context.Context, l loaded, asked <-chan os.Signal, reread func(text []byte) (loaded, error)) error {
	// The Obsidian CLI, git and git's hooks have no need of it.
	if err := os.Unsetenv(settings.EnvToken); err != nil {
		return err
	}
	return withRemote(l, func(r *remote) error {
		var following sync.WaitGroup
		defer following.Wait()
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		return r.listener.ListenAndServe(ctx, func(address net.Addr) {
			l.Options.Logger.Info("listening", "url", fmt.Sprintf("http://%s/mcp", address), "vault", l.Config.Vault)
			r.server.Warm()
			// At login the network may not be up yet. A failure is logged.
			go func(first *auth.Authenticator) { _ = first.FetchKeys(ctx) }(r.auth)
			following.Go(func() { r.follow(ctx, l, asked, reread) })
		})
	})
}

// checkHTTP gives the reason why the http command would refuse to start. It
// neither listens nor uses the network.
func checkHTTP(l loaded) error {
	return withRemote(l, func(*remote) error { return nil })
}

// remote is a server that is ready to listen. A reload replaces server and auth.
type remote struct {
	server   *server.Server
	auth     *auth.Authenticator
	listener *transport.HTTPServer
}

func withRemote(l loaded, work func(*remote) error) (err error) {
	r := &remote{}
	if r.server, err = l.newServer(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.server.Close()) }()

	// Every fault is reported at once, to save a round of restarts.
	options, optionsErr := httpOptions(l, r.server)
	r.auth = options.Auth
	r.listener, err = transport.NewHTTPServer(r.server.MCP(), options)
	if err := errors.Join(err, optionsErr); err != nil {
		return err
	}
	return work(r)
}

// httpOptions returns the listener's options. With an error, they admit nobody.
func httpOptions(l loaded, srv *server.Server) (transport.HTTPOptions, error) {
	var vaultErr error
	if l.Config.Vault == "" && len(l.Config.Vaults) == 0 {
		vaultErr = fmt.Errorf("no vault is named, and http never guesses one: pass --vault, or set vault in the settings or $%s",
			settings.EnvVault)
	}
	authenticator, err := auth.New(authConfig(l))
	if err = errors.Join(vaultErr, err); err != nil {
		authenticator = new(auth.Authenticator)
	}
	return transport.HTTPOptions{
		Listen:         l.Config.HTTP.Listen,
		AllowedHosts:   l.Config.HTTP.AllowedHosts,
		AllowedOrigins: l.Config.HTTP.AllowedOrigins,
		MaxBodyBytes:   l.Config.Limits.RequestBytes,
		Auth:           authenticator,
		Audit:          srv.Audit(),
		Rate:           srv.Rate,
		Logger:         l.Options.Logger,
	}, err
}

func authConfig(l loaded) auth.Config {
	access := l.Config.HTTP.Access
	config := auth.Config{
		Access: auth.Access{TeamDomain: access.TeamDomain, Audience: access.Audience},
		Logger: l.Options.Logger,
	}
	for _, identity := range access.Identities {
		config.Access.Identities = append(config.Access.Identities, auth.Rule(identity))
	}
	for _, token := range l.Config.HTTP.Tokens {
		config.Tokens = append(config.Tokens, auth.Token{Name: token.Name, File: token.File, Profile: token.Profile})
	}
	if l.Token != "" {
		config.Tokens = append(config.Tokens, auth.Token{Name: environmentCaller, Value: l.Token})
	}
	return config
}
