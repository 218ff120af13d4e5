package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/obsidianclimcp/obsidian-cli-mcp/transport"
)

func serveStdio(ctx context.Context, g *globals) error {
	l, err := g.load()
	if err != nil {
		return err
	}
	srv, err := l.newServer()
	if err != nil {
		return err
	}
	if isTerminal(os.Stdin) {
		fmt.Fprintf(os.Stderr, "Waiting for an MCP client on standard input; Ctrl-C stops.\nTo try it yourself, run %[1]s demo or %[1]s --help.\n", programName)
	}
	slog.SetDefault(l.Options.Logger)
	srv.Warm()
	err = transport.ServeStdio(ctx, srv.MCP(), os.Stdin, os.Stdout, l.Config.Limits.RequestBytes)
	return errors.Join(err, srv.Close())
}
