package server_test

import (
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestMain(m *testing.M) { vaulttest.Main(m) }
