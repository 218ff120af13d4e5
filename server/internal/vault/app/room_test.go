package app

import (
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
)

func TestEverySnippetFitsBesideAStagedInput(t *testing.T) {
	snippets := []snippet{findSnippet, listSnippet, rangeSnippet, createSnippet, replaceTextSnippet, replaceBytesSnippet, screenSnippet, tryEditorSnippet}
	for _, checking := range []snippet{moveSnippet, toTrashSnippet, removeSnippet} {
		snippets = append(snippets, checking.withSum(false), checking.withSum(true))
	}
	for _, snippet := range snippets {
		r := request{snippet: snippet, vault: "vault=" + strings.Repeat("v", 64), payload: make([]byte, 3000)}
		room := cli.Room(r.command(widestStamp)...)
		if room < 0 {
			t.Errorf("%s is %d bytes too long", snippet.function, -room)
		}
	}
}
