package server_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestAMissingResourceHasTheCodeOfItsRevision(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", nil)
	const modern = `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	for meta, code := range map[string]string{"": "-32002", modern: "-32602"} {
		request := `{"jsonrpc":"2.0","id":7,"method":"resources/read","params":{"uri":"obsidian-vault://note/Gone"` + meta + `}}`
		reply, err := json.Marshal(v.Server.MCP().HandleMessage(policy.WithCaller(t.Context(), v.Caller), []byte(request)))
		if want := `"id":7,"error":{"code":` + code + `,"message":"not_found: `; !strings.Contains(string(reply), want) {
			t.Errorf("got %s, %v; want %s", reply, err, want)
		}
	}
}
