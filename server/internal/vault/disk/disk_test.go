package disk_test

import (
	"path/filepath"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/disk"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
)

func TestTheStoreContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T, dir string) store.Store {
		root, err := filepath.EvalSymlinks(dir)
		if err != nil {
			t.Fatal(err)
		}
		return disk.New(root)
	})
}
