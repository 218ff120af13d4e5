package index

import (
	"reflect"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

func TestStoredArraysHoldOnlyNumbers(t *testing.T) {
	var check func(reflect.Type)
	check = func(typ reflect.Type) {
		switch kind := typ.Kind(); {
		case kind == reflect.Struct:
			for field := range typ.Fields() {
				check(field.Type)
			}
		case kind == reflect.Array:
			check(typ.Elem())
		case kind > reflect.Complex128:
			t.Errorf("a %v would not survive being written to a file", typ)
		}
	}
	for _, stored := range []any{record{}, terms.Lengths{}, tagPlace{}, TaskSpan{}, format.Piece{}, postings.End{}} {
		check(reflect.TypeOf(stored))
	}
}

func TestPropertiesComeBackAsTheyWereScanned(t *testing.T) {
	const note = "---\na: 1\nb: [x, [], {c: true, d: }]\ne: {}\nf: \"é\\n\"\n---\n"
	equal(t, "properties", vault{"a.md": note}.view().Properties("a.md"), markdown.Scan(note).Properties)
	equal(t, "the fields that appendValue knows", reflect.TypeFor[markdown.Value]().NumField(), 4)
	equal(t, "the fields that appendProperties knows", reflect.TypeFor[markdown.Property]().NumField(), 2)
}

func TestTaskLines(t *testing.T) {
	n, _ := vault{"a.md": "- [ ] a\n# One\n## Two\n- [x] b\n\t- [/] c\n# Three\n> - [ ] d\n>   - [-] e"}.view().Lookup("a.md")
	equal(t, "tasks", n.TaskLines(), []TaskLine{
		{1, ' ', "a", "", false}, {4, 'x', "b", "Two", false}, {5, '/', "c", "Two", true},
		{7, ' ', "d", "Three", false}, {8, '-', "e", "Three", true},
	})
}

func TestANoteDenseWithLinksKeepsItsTextAndIsNamed(t *testing.T) {
	for _, link := range []string{"[[a]]", "[](a)"} {
		dense := strings.Repeat(link, mostLinks+1) + " needle"
		v := vault{"dense.md": dense}.view()
		found := false
		v.Postings("needle", func(postings.List) { found = true })
		if skipped := v.Skipped(); !found || len(skipped) != 1 || !strings.Contains(skipped[0].Reason, "too many links") {
			t.Errorf("%s: found %v, skipped %v", link, found, skipped)
		}
	}
}

func TestAReadKeepsItsSnapshotAndHoldsUpNoChange(t *testing.T) {
	ix := vault{"a.md": "old"}.index()
	_ = ix.Scope(nil).Read(func(v *View) error {
		put(ix, "a.md", "new")
		ix.Compact()
		equal(t, "a later read", viewOf(ix.Scope(nil)).Text("a.md"), "new")
		equal(t, "this read", v.Text("a.md"), "old")
		return nil
	})
}

func TestSuppliedTextIsForOneVersionOfAFile(t *testing.T) {
	ix, paper := New(), File{Path: "a.pdf", Size: 1}
	ix.Put(paper, nil)
	ix.Supply(File{Path: "a.pdf", Size: 2}, "of another version")
	ix.Supply(File{Path: "gone.pdf"}, "of no file")
	equal(t, "searched", viewOf(ix.Scope(nil)).Searched().Count(), 0)
	ix.Supply(paper, "[[not a link]]")
	v := viewOf(ix.Scope(nil))
	equal(t, "searched", v.sortedPaths(v.Searched()), []string{"a.pdf"})
	equal(t, "text", v.Text("a.pdf"), "[[not a link]]")
	equal(t, "orphans and unresolved links", len(v.Orphans())+len(v.Unresolved(Area{}, 1)), 0)
}
