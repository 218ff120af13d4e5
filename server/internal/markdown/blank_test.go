package markdown_test

import (
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

func TestLinesAreCountedThroughARunOfEmptyOnes(t *testing.T) {
	for _, empty := range []string{"\n", "\r\n", "\n\r\n", "\n \n\n"} {
		for _, before := range []string{"", "text\n", "- item\n", "-\n", "> quote\n", "    code\n"} {
			for run := 1; run < 40; run++ {
				text := before + strings.Repeat(empty, run)
				headings := markdown.Scan(text + "# Heading\n" + text).Headings
				if want := strings.Count(text, "\n") + 1; len(headings) != 1 || headings[0].Line != want {
					t.Errorf("after %q the headings are %+v, want one on line %d", text, headings, want)
				}
			}
		}
	}
}
