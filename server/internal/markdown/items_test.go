package markdown_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

func TestItemsKnowTheirLinesAndParents(t *testing.T) {
	const note = "- a\n  more\n\t1. [x] b ^id\n\n  after\n- [ ]\n\ntext\n> * - c\n\n```\n- code\n```\n"
	const want = `1-2 - "a\n  more" "" -1 1|3-3 1. "b ^id" "x" 0 1|6-6 - "" " " -1 1|9-9 * "" "" -1 9|9-9 - "c" "" 3 9`
	for _, ending := range []string{"\n", "\r\n"} {
		doc, items := markdown.ScanItems(strings.ReplaceAll(note, "\n", ending))
		var got []string
		for _, item := range items {
			got = append(got, fmt.Sprintf("%d-%d %s %q %q %d %d", item.Line, item.LastLine, item.Marker.In(doc.Text),
				strings.ReplaceAll(item.Text.In(doc.Text), "\r", ""), strings.Trim(string(item.Status), "\x00"), item.Parent, item.ListLine))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("got %s", strings.Join(got, "|"))
		}
	}
}
