// Package demo drives the real server over stdio, on a copy of a sample vault.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cmd/obsidian-cli-mcp/internal/settings"
)

//go:embed all:vault
var sample embed.FS

// Run gives the tour on out, with program as the server. What the server
// reports goes to diagnostics.
func Run(ctx context.Context, program string, out, diagnostics io.Writer) (err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	scratch, err := os.MkdirTemp("", "obsidian-cli-mcp-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	t := &tour{out: out, vault: filepath.Join(scratch, "Sample")}
	notes, err := fs.Sub(sample, "vault")
	if err != nil {
		return err
	}
	if err := os.CopyFS(t.vault, notes); err != nil {
		return err
	}
	fmt.Fprintf(out, "A sample vault is in %s. Your own notes are not touched.\n", t.vault)

	t.client, err = client.NewStdioMCPClientWithOptions(program, nil, []string{"--vault", t.vault, "--backend", "files", "--preset", "extended"},
		transport.WithCommandStderrWriter(diagnostics),
		transport.WithCommandFunc(func(_ context.Context, program string, _, args []string) (*exec.Cmd, error) {
			cmd := exec.Command(program, args...)
			cmd.Dir, cmd.Env = scratch, environment(scratch)
			return cmd, nil
		}))
	if err != nil {
		return fmt.Errorf("starting the server: %w", err)
	}
	defer func() { err = errors.Join(err, t.client.Close()) }()
	if err := t.connect(ctx); err != nil {
		return fmt.Errorf("connecting to the server: %w", err)
	}
	return t.run(ctx)
}

// environment keeps the user's settings from the server, and the server's
// journal, log and locks out of the user's folders.
func environment(scratch string) []string {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "OBSIDIAN_") || strings.HasPrefix(pair, "XDG_")
	})
	for _, name := range []string{settings.EnvStateDir, "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"} {
		env = append(env, name+"="+filepath.Join(scratch, "state"))
	}
	return env
}

func (t *tour) connect(ctx context.Context) error {
	var hello mcp.InitializeRequest
	hello.Params.ClientInfo = mcp.Implementation{Name: "demo", Version: "1"}
	greeting, err := t.client.Initialize(ctx, hello)
	if err != nil {
		return err
	}
	listing, err := t.client.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return err
	}
	fmt.Fprintf(t.out, "Connected over stdio to %s, which offers %d tools under the extended preset.\n", greeting.ServerInfo.Name, len(listing.Tools))
	return nil
}
