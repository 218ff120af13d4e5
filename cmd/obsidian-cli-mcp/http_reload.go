package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cmd/obsidian-cli-mcp/internal/settings"
)

// hangUps takes SIGHUP for a reload. For every other command it means stop.
func hangUps() <-chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Ignore(syscall.SIGHUP) // undoes main's claim
	signal.Notify(signals, syscall.SIGHUP)
	return signals
}

// follow keeps r in step with its settings file until ctx ends.
func (r *remote) follow(ctx context.Context, first loaded, asked <-chan os.Signal, reread func(text []byte) (loaded, error)) {
	log, started := first.Options.Logger, first.Config
	var retiring sync.WaitGroup
	defer retiring.Wait()
	settings.Watch(ctx, first.Path, first.Text, asked, func(text []byte, err error) {
		var l loaded
		if err == nil {
			l, err = reread(text)
		}
		if err == nil {
			err = r.reload(l, &retiring)
		}
		if err != nil {
			log.Error("the settings were not reloaded; the old ones stay in force", "file", first.Path, "error", err)
			return
		}
		for _, warning := range l.Warnings {
			log.Warn(warning)
		}
		const restart = "this setting needs a restart; its old value stays in force"
		if l.Config.HTTP.Listen != started.HTTP.Listen {
			log.Warn(restart, "key", "http.listen")
		}
		if l.Config.Audit.Path != started.Audit.Path {
			log.Warn(restart, "key", "audit.path")
		}
		log.Info("reloaded the settings", "file", first.Path)
	})
}

// reload puts l in force, whole or not at all.
func (r *remote) reload(l loaded, retiring *sync.WaitGroup) error {
	srv, err := r.server.Reload(l.Config)
	if err != nil {
		return err
	}
	options, err := httpOptions(l, srv)
	var drain func()
	if err == nil {
		options.Auth.KeepKeys(r.auth)
		drain, err = r.listener.Reload(srv.MCP(), options)
	}
	if err != nil {
		return errors.Join(err, srv.Close())
	}
	old := r.server
	r.server, r.auth = srv, options.Auth
	srv.Warm()
	retiring.Go(func() {
		drain()
		_ = old.Close() // the audit log opens again for its next line
	})
	return nil
}
