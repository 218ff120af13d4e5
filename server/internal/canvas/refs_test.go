package canvas_test

import (
	"slices"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas"
)

func TestRefsFindsEveryStringAndItsPlace(t *testing.T) {
	text := "\ufeff{\r\n\"edges\":[{\"id\":\"e\",\"label\":\"why\",\"text\":\"no\"}],\r\n\"nodes\":[\r\n" +
		`{"id":"a","text":"see\n[[\u00c9t\u00e9]]","x":{"text":"no"}},` + "\r\n" +
		`{"subpath":"#H","file":"A.md","id":"b"},7,["text"],{"id":"c","url":5,"background":"p.png"}]}`
	refs, err := canvas.Refs(text)
	if err != nil {
		t.Fatal(err)
	}
	var literals []string
	for i, ref := range refs {
		literals = append(literals, text[ref.Start:ref.End])
		refs[i].Start, refs[i].End = 0, 0
	}
	want := []canvas.Ref{
		{Node: "e", Field: "label", Value: "why", Line: 2},
		{Node: "a", Field: "text", Value: "see\n[[Été]]", Line: 4},
		{Node: "b", Field: "file", Value: "A.md", Subpath: "#H", Line: 5},
		{Node: "c", Field: "background", Value: "p.png", Line: 5},
	}
	if !slices.Equal(refs, want) {
		t.Errorf("got %+v\nwant %+v", refs, want)
	}
	if want := []string{`"why"`, `"see\n[[\u00c9t\u00e9]]"`, `"A.md"`, `"p.png"`}; !slices.Equal(literals, want) {
		t.Errorf("literals are %q", literals)
	}
}

func TestQuoteEscapesOnlyWhatObsidianDoes(t *testing.T) {
	got := canvas.Quote("<é😀/&\u2028\"\\\n\r\t\b\f\x01")
	if want := "\"<é😀/&\u2028" + `\"\\\n\r\t\b\f\u0001"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
