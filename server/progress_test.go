package server_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/transport"
)

func TestAFirstIndexAndALargeChangeReportRisingProgress(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"Old.md": ""}
	for n := range 25 {
		files[fmt.Sprintf("Note %d.md", n)] = "[[Old]]"
	}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		requests := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"note_rename","arguments":{"path":"Old","name":"New"},"_meta":{"progressToken":"p"}}}
`
		var out strings.Builder
		if err := transport.ServeStdio(t.Context(), v.Server.MCP(), strings.NewReader(requests), &out, 1<<20); err != nil {
			t.Fatal(err)
		}
		lines := slices.Collect(strings.Lines(out.String()))
		var phases []string
		last := 0
		for _, line := range lines[1 : len(lines)-1] { // between the two replies
			var sent struct {
				Params struct {
					ProgressToken, Message string
					Progress               int
				}
			}
			if err := json.Unmarshal([]byte(line), &sent); err != nil || sent.Params.ProgressToken != "p" || sent.Params.Progress <= last {
				t.Fatalf("after progress %d came %s (%v)", last, line, err)
			}
			phases, last = append(phases, sent.Params.Message), sent.Params.Progress
		}
		if phases = slices.Compact(phases); !slices.Equal(phases, []string{"Indexing the vault", "Changing files"}) {
			t.Errorf("progress went through %q", phases)
		}
		v.Want("Note 0.md", "[[New]]")
	})
}
