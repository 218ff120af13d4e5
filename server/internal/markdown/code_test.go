package markdown_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

const codeNote = "a `= x` %%one%% `%%not%%` <!-- two -->\r\n" +
	"> [!note]\r\n> ```base title\r\n> views:\r\n>\r\n>   - a\r\n> ```\r\n" +
	"- item\n\t~~~tasks\n\tdone\n\t~~~\n\n" +
	"%%\n```dataview\n%% shown\n\n50%% of\nit %%\n\n````md\n```base\n```\n````\n```open\nx"

func TestFindCode(t *testing.T) {
	_, code := markdown.FindCode(codeNote)
	var got []string
	for _, snippet := range slices.Concat(code.Blocks, code.Spans) {
		got = append(got, snippet.Language+":"+snippet.Source)
	}
	for _, comment := range code.Comments {
		got = append(got, comment.In(codeNote))
	}
	want := []string{
		"base:views:\n\n  - a\n", "tasks:done\n", "md:```base\n```\n", "open:x\n", ":= x", ":%%not%%",
		"%%one%%", "<!-- two -->", "%%\n```dataview\n%%",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if base := code.Blocks[0]; base.Line != 3 || !strings.HasPrefix(base.In(codeNote), "```base") || !strings.HasSuffix(base.In(codeNote), "> ```") {
		t.Errorf("line %d, %q", base.Line, base.In(codeNote))
	}
}

func FuzzFindCode(f *testing.F) {
	f.Add(codeNote)
	f.Fuzz(func(t *testing.T, note string) {
		_, code := markdown.FindCode(note)
		for _, snippet := range slices.Concat(code.Blocks, code.Spans) {
			for i := range len(snippet.Source) {
				if snippet.Source[i] != '\n' && note[snippet.Offset(i)] != snippet.Source[i] {
					t.Fatalf("byte %d of %q is not at %d", i, snippet.Source, snippet.Offset(i))
				}
			}
		}
		end := 0
		for _, comment := range code.Comments {
			if comment.Start < end || comment.End > len(note) {
				t.Fatalf("comments %v overlap", code.Comments)
			}
			end = comment.End
		}
	})
}
