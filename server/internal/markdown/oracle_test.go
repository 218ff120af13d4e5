package markdown_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// commonMarkFacts lists the top-level headings and the internal inline links that goldmark finds.
func commonMarkFacts(note string) (facts []string) {
	source := []byte(note)
	root := goldmark.DefaultParser().Parse(text.NewReader(source))
	link := func(embed bool, destination []byte) {
		if strings.HasSuffix(string(destination), ".md") {
			facts = append(facts, fmt.Sprint("link ", embed, " ", string(destination)))
		}
	}
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			switch n := n.(type) {
			case *ast.Heading:
				if n.Parent() == root && n.Lines().Len() > 0 {
					facts = append(facts, fmt.Sprint("heading ", n.Level, " line ", markdown.LineAt(note, n.Lines().At(0).Start)))
				}
			case *ast.Link:
				link(false, n.Destination)
			case *ast.Image:
				link(true, n.Destination)
			}
		}
		return ast.WalkContinue, nil
	})
	return slices.Sorted(slices.Values(facts))
}

func scannedFacts(note string) (facts []string) {
	doc := markdown.Scan(note)
	for _, h := range doc.Headings {
		if h.Text != "" {
			facts = append(facts, fmt.Sprint("heading ", h.Level, " line ", h.Line))
		}
	}
	for _, l := range doc.Links {
		if !l.Definition && strings.HasSuffix(l.Target, ".md") {
			facts = append(facts, fmt.Sprint("link ", l.Embed, " ", l.Target))
		}
	}
	return slices.Sorted(slices.Values(facts))
}

// randomCommonMark mixes containers and leaves, with none of Obsidian's extensions. Each @ becomes a new name.
func randomCommonMark(r *rand.Rand) string {
	prefixes := []string{"> ", ">", "- ", "* ", "1. ", "2) ", "  ", "   ", "    ", " ", "\t", "-   "}
	leaves := []string{
		"", "", "text", "[a](@.md)", "![a](@.md 'title')", "[a](<@ b.md>)", "# H [a](@.md)", "### H #", "#no", "===", "---", "* * *",
		"```", "````", "~~~", "``` go", "a ` [a](@.md)", "`` ` [a](@.md) ``", "`[a](@.md)`", `\[a](@.md)`, `\![a](@.md)`, "\\` [a](@.md)",
		"[a [b](@.md) c](@.md)", "[x ![b](@.md)](@.md)", "[a](@(1).md)", "[a](@ b.md)", "[open", "close](@.md)",
		"<div>", "</div>", "<span>", "<!--", "a -->", "a <!-- [a](@.md) -->", "<pre>", "a </pre>", `a <b title="[a](@.md)">`,
		"<https://example.org/[a](@.md)>", "[r@]: https://example.org",
	}
	var note strings.Builder
	note.WriteString("\n") // never frontmatter
	for range 1 + r.IntN(8) {
		for range r.IntN(3) {
			note.WriteString(prefixes[r.IntN(len(prefixes))])
		}
		for _, c := range leaves[r.IntN(len(leaves))] + "\n" {
			if c == '@' {
				fmt.Fprint(&note, "n", note.Len())
			} else {
				note.WriteRune(c)
			}
		}
	}
	return note.String()
}

func TestScanAgreesWithGoldmark(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	failures := 0
	for i := 0; i < 20000 && failures < 5; i++ {
		note := randomCommonMark(r)
		if strings.Contains(note, "\t<") { // goldmark misses HTML after a partly consumed tab
			continue
		}
		if got, want := scannedFacts(note), commonMarkFacts(note); !slices.Equal(got, want) {
			t.Errorf("%q\n got %q\nwant %q", note, got, want)
			failures++
		}
		if lf, crlf := scannedFacts(note), scannedFacts("\ufeff"+strings.ReplaceAll(note, "\n", "\r\n")); !slices.Equal(lf, crlf) {
			t.Fatalf("%q with a BOM and CRLF gives %q, not %q", note, crlf, lf)
		}
	}
}
