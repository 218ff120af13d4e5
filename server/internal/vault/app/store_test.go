package app_test

import (
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app/apptest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
)

func TestContract(t *testing.T) {
	t.Parallel()
	storetest.Run(t, func(t *testing.T, dir string) store.Store {
		obsidian := apptest.Start(t, dir)
		return app.New(cli.New(cli.Options{Binary: obsidian.Binary}), app.Target{Name: "Vault", Root: dir})
	})
}
