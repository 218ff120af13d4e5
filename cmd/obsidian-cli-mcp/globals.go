package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cmd/obsidian-cli-mcp/internal/settings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

// globals holds the flags that every command takes.
type globals struct{ flags settings.Flags }

// loaded is what the settings file, the environment and the flags come to.
type loaded struct {
	Config  server.Config
	Options server.Options
	// Path is the absolute path of the settings file, or "".
	Path string
	// Text is what that file held.
	Text []byte
	// Untrusted says that the file was found rather than named.
	Untrusted bool
	// Token is the capability token from the environment, or "".
	Token    string
	Warnings []string
}

func (g *globals) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&g.flags.Config, "config", "", "settings `file` (default $"+settings.EnvConfig+", else ./"+settings.FileName+")")
	flags.StringVar(&g.flags.Vault, "vault", "", "a vault's `name` or folder (default $"+settings.EnvVault+", else the active one)")
	flags.StringVar(&g.flags.Backend, "backend", "", "`route` to the vault: auto, cli or files")
	flags.StringVar(&g.flags.Preset, "preset", "", "the most `tools` to offer: read-only, safe-local, full or extended")
	flags.BoolVar(&g.flags.Untrusted, "untrusted-config", false, "limit the settings file as if it were found in the working directory")
	// These fail only for a flag that does not exist.
	_ = root.MarkPersistentFlagFilename("config", "yaml", "yml")
	_ = root.MarkPersistentFlagDirname("vault")
	for _, name := range []string{"backend", "preset"} {
		_ = root.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(settings.Choices(name), cobra.ShellCompDirectiveNoFileComp))
	}
}

// load reads the settings and prints their warnings.
func (g *globals) load() (loaded, error) {
	l, err := g.read()
	printWarnings(l.Warnings)
	return l, err
}

func (g *globals) read() (loaded, error) { return g.adopt(settings.Load(g.sources())) }

func (g *globals) sources() settings.Sources {
	// A client may start the server with neither; settings says so if one is needed.
	dir, _ := os.Getwd()
	home, _ := os.UserHomeDir()
	return settings.Sources{Flags: g.flags, Getenv: os.Getenv, Dir: dir, Home: home}
}

func (g *globals) adopt(s settings.Settings, err error) (loaded, error) {
	if err != nil {
		return loaded{}, err
	}
	l := loaded{
		Config: s.Config, Path: s.Path, Text: s.Text, Untrusted: s.Untrusted, Token: s.Token, Warnings: s.Warnings,
		Options: server.Options{
			Version:   programVersion(),
			StateDir:  s.StateDir,
			Ceiling:   g.flags.Preset,
			PDFWorker: pdfWorkerCommand(),
			Logger:    stderrLogger(slog.LevelInfo),
		},
	}
	l.Options.Origin = server.Origin{Settings: s.Path, Untrusted: s.Untrusted, Backend: g.flags.Backend, Preset: g.flags.Preset}
	if g.flags.Vault != "" || strings.TrimSpace(os.Getenv(settings.EnvVault)) != "" {
		l.Options.Origin.Vault = s.Config.Vault
	}
	if s.Path != "" {
		l.Options.Private = []string{s.Path}
	}
	return l, nil
}

// newServer is server.New, with errors that name the settings file.
func (l loaded) newServer() (*server.Server, error) {
	srv, err := server.New(l.Config, l.Options)
	if err != nil && l.Path != "" {
		err = fmt.Errorf("%s: %w", l.Path, err)
	}
	return srv, err
}

// withServer runs work on a server that is set up for a person at a terminal.
// The progress line is gone by the time that it returns.
func (l loaded) withServer(work func(*server.Server) error) error {
	return l.withServerThen(work, func() error { return nil })
}

// withServerThen shows the outcome of work before it closes the server, which may have an index to save.
func (l loaded) withServerThen(work func(*server.Server) error, show func() error) error {
	progress := newProgressLine(os.Stderr)
	l.Options.Logger = stderrLogger(slog.LevelWarn)
	l.Options.Progress = progress.update
	srv, err := l.newServer()
	if err != nil {
		return err
	}
	err = work(srv)
	if progress.clear(); err == nil {
		err = show()
	}
	return errors.Join(err, srv.Close())
}

func (g *globals) withServer(work func(*server.Server) error) error {
	l, err := g.load()
	if err != nil {
		return err
	}
	return l.withServer(work)
}

func stderrLogger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}
