package markdown_test

import (
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// BenchmarkAppend times all that structure adds to a plain append to a note of about 5 KB.
func BenchmarkAppend(b *testing.B) {
	const section = "## Part\n\nSome words with a [[Link]] and a #tag, and then as many again to fill the line.\n\n- [ ] one\n  - two\n\n"
	note := "---\ntags: [a]\n---\n" + strings.Repeat(section, 45)
	b.SetBytes(int64(len(note)))
	for b.Loop() {
		edited, _ := markdown.Append(note, "a line", "", false)
		markdown.Preserve(note, edited)
	}
}
