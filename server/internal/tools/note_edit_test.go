package tools_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// editCase is one call on a note of its own. want is the note afterwards, or
// "code: words" for a refusal.
type editCase struct{ note, tool, args, want string }

func runEditCases(t *testing.T, cases []editCase) {
	t.Helper()
	files := vaulttest.Files{}
	for i, c := range cases {
		files[fmt.Sprintf("%d.md", i)] = c.note
	}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		for i, c := range cases {
			args := strings.TrimSuffix(fmt.Sprintf(`{"path":"%d",%s`, i, c.args), ",") + "}"
			if code, words, _ := strings.Cut(c.want, ": "); slices.Contains([]string{"invalid_argument", "not_found", "ambiguous", "conflict"}, code) {
				v.Fail(c.tool, args, code, words)
				continue
			}
			v.Call(c.tool, args)
			v.Want(fmt.Sprintf("%d.md", i), c.want)
		}
	})
}

func TestLineEdits(t *testing.T) {
	t.Parallel()
	const replace, insert = "note_replace_range", "note_insert_at"
	runEditCases(t, []editCase{
		{"\ufeffa\r\nb\r\nc", replace, `"startLine":1,"endLine":"2","content":"x\ny\nz"`, "\ufeffx\r\ny\r\nz\r\nc"},
		{"a\nb\nc\n", replace, `"startLine":2,"endLine":2,"content":""`, "a\nc\n"},
		{"a\nb", replace, `"startLine":2,"endLine":2,"content":"\\nabla C:\\new"`, "a\n\\nabla C:\\new"},
		{"---\na: [\n---\n", replace, `"startLine":2,"endLine":2,"content":"a: []"`, "---\na: []\n---\n"},
		{"keep", replace, `"startLine":1,"endLine":1`, "invalid_argument: content"},
		{"a\n", replace, `"startLine":1,"endLine":2,"content":""`, "invalid_argument: 1 lines"},
		{"---\na: 1\n---\nb\n", replace, `"startLine":3,"endLine":3,"content":""`, "invalid_argument: frontmatter"},
		{"a\nb\n", insert, `"line":2,"content":"x"`, "a\nx\nb\n"},
		{"last", insert, `"line":2,"content":"x"`, "last\nx"},
		{"a\n", insert, `"line":3,"content":"x"`, "invalid_argument: 2 is the end"},
		{"a\n", insert, `"line":1,"content":"x","ifRevision":"0123"`, "conflict: read it again"},
		{"---\na: 1\n---\n", insert, `"line":1,"content":"x"`, "invalid_argument: frontmatter"},
		{"caf\xe9\n", insert, `"line":1,"content":"x"`, "invalid_argument: UTF-8"},
	})
}

func TestReplace(t *testing.T) {
	t.Parallel()
	const tool, trip = "note_replace", "---\ntitle: Trip\n---\nTrip"
	runEditCases(t, []editCase{
		{"a X b", tool, `"find":"X","content":"$& $' $$ $1 ${n}"`, "a $& $' $$ $1 ${n} b"},
		{"cat", tool, `"find":"cat","content":"dog"`, "dog"},
		{"cat", tool, `"find":"owl","content":"dog"`, "not_found: owl"},
		{"a\na", tool, `"find":"a","content":"b"`, "ambiguous: 1, 2"},
		{"a\r\nb a\r\nb", tool, `"find":"a\nb","content":"c\nd","all":true`, "c\r\nd c\r\nd"},
		{trip, tool, `"find":"Trip","content":"Trip: Rome"`, trip + ": Rome"},
		{trip, tool, `"find":"Trip","content":"Trip: Rome","all":true,"scope":"file"`, "invalid_argument: frontmatter"},
		{"# T\n### Guests\nx\n#### Sub\n## B\nx\n", tool, `"heading":"### Guests","content":"y"`, "# T\n### Guests\ny\n## B\nx\n"},
		{"# A\nx\n# B\nx\n", tool, `"heading":"B","find":"x","content":"y"`, "# A\nx\n# B\ny\n"},
		{"# A\n# A\n", tool, `"heading":"A","content":"y"`, "ambiguous: line 2"},
		{"# A\n", tool, `"heading":"B","content":"y"`, `not_found: "A" (line 1)`},
		{"a\n\nold ^b1\n", tool, `"block":"^b1","content":"new\n"`, "a\n\nnew ^b1\n"},
		{"keep", tool, `"scope":"file"`, "invalid_argument: content"},
		{"keep", tool, `"content":"x"`, "invalid_argument: say what"},
		{"keep", tool, `"content":"x","scope":"body"`, "invalid_argument: ifRevision"},
		{"# A\nkeep", tool, `"content":"x","heading":"A","find":""`, "invalid_argument: find is empty"},
		{"# A\nkeep", tool, `"content":"x","heading":"A","all":true`, "invalid_argument: all needs find"},
		{"# A\nkeep", tool, `"content":"x","heading":"A","block":"b"`, "invalid_argument: only one"},
	})
}

func TestReplaceTakesBackWhatReadGave(t *testing.T) {
	t.Parallel()
	const note = "\ufeff---\r\na: 1\r\n---\r\n# A\r\n\r\n- [ ] x ^b\r\n\r\n# B\r\nend"
	vaulttest.Each(t, vaulttest.Files{"N.md": note}, func(_ *testing.T, v *vaulttest.Vault) {
		for _, target := range []vaulttest.Args{{"heading": "A"}, {"heading": "B"}, {"block": "b"}} {
			target["path"] = "N"
			target["content"] = v.Call("note_read", target).Get("content")
			v.Call("note_replace", target).Want("changeId")
		}
		revision := v.Call("note_read", `{"path":"N"}`).Get("revision")
		whole := vaulttest.Args{"path": "N", "scope": "body", "content": "new\n", "ifRevision": revision}
		v.Call("note_replace", whole)
		v.Want("N.md", "\ufeff---\r\na: 1\r\n---\r\nnew\r\n")
		v.Fail("note_replace", whole, "conflict")
	})
}

func TestInsert(t *testing.T) {
	t.Parallel()
	const tool, note = "note_insert", "---\na: 1\n---\n# T\n## 予定 – Año\nx\n\n## B\n"
	with := func(before, text string) string { return strings.Replace(note, before, text+before, 1) }
	runEditCases(t, []editCase{
		{note, tool, `"heading":"予定 – Año","content":"ñ"`, with("\n## B", "ñ\n")},
		{note, tool, `"heading":"T#予定 – Año","content":"ñ","position":"start"`, with("x\n", "ñ\n")},
		{note, tool, `"heading":"予定 – Año","content":"ñ","position":"before"`, with("## 予", "ñ\n")},
		{note, tool, `"heading":"予定 – Año","content":"ñ","position":"after"`, with("## B", "ñ\n")},
		{note, tool, `"content":"ñ","position":"start"`, with("# T", "ñ\n")},
		{note, tool, `"content":"ñ"`, note + "ñ\n"},
		{note, tool, `"anchor":"Año","content":"ñ"`, with("x\n", "ñ\n")},
		{"- a ^b\n  - child\n- c", tool, `"block":"b","content":"- new"`, "- a ^b\n  - child\n- new\n- c"},
		{note, tool, `"anchor":"a: 1","content":"ñ"`, "not_found: line 2"},
		{note, tool, `"anchor":"x","content":"ñ","position":"start"`, "invalid_argument: before or after"},
		{note, tool, `"content":"ñ","position":"before"`, "invalid_argument: needs a heading"},
		{note, tool, `"block":"b","content":"ñ"`, "not_found: no block ids"},
		{note, tool, `"anchor":"x","heading":"B","content":"ñ"`, "invalid_argument: only one"},
	})
}

func TestSetFrontmatter(t *testing.T) {
	t.Parallel()
	const tool, delicate = "note_set_frontmatter", "day: 2027-01-03\nup: \"[[Plan]]\"\nzip: 01234\nid: 12345678901234567890\n"
	yaml := func(lines string) string { return "---\n" + lines + "---\nbody" }
	runEditCases(t, []editCase{
		{yaml(delicate), tool, `"properties":{"n":1}`, yaml(delicate + "n: 1\n")},
		{yaml("# why\na: 1 # note\nb: 2\n"), tool, `"remove":["b"]`, yaml("# why\na: 1 # note\n")},
		{"body", tool, `"properties":{"tags":"[\"a\",\"b\"]","up":"[[2027]]","cite":"[1]","e":null}`, yaml("tags:\n  - a\n  - b\nup: \"[[2027]]\"\ncite: \"[1]\"\ne:\n")},
		{"body", tool, `"properties":"{\"n\":1.50}"`, yaml("n: 1.50\n")},
		{yaml("tags: [a, b] # c\nn: [1]\n"), tool, `"addValues":[{"name":"tags","value":"c"},{"name":"n","value":2}],"removeValues":[{"name":"tags","value":"#A"}]`, yaml("tags: [b, c] # c\nn: [1, 2]\n")},
		{yaml("a: b: c\n"), tool, `"properties":{"n":1}`, "invalid_argument: not valid YAML"},
		{"body", tool, `"properties":{"a":1},"remove":["a"]`, "invalid_argument: choose one"},
		{"body", tool, ``, "invalid_argument: nothing to change"},
	})
}

func TestSetFrontmatterInARealVaultChangesOnlyThatProperty(t *testing.T) {
	t.Parallel()
	files := vaulttest.Corpus(t, "kepano-vault")
	lines := regexp.MustCompile(`(?m)^categories:.*\n([ -] .*\n)*`)
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if !strings.HasSuffix(name, ".md") {
				continue
			}
			args, doc := vaulttest.Args{"path": name, "properties": `{"categories":["[[New]]"]}`}, markdown.Scan(files[name])
			if doc.FrontmatterError() != nil {
				v.Fail("note_set_frontmatter", args, "invalid_argument", "YAML")
				continue
			}
			v.Call("note_set_frontmatter", args)
			edited, want := v.Read(name), lines.ReplaceAllString(doc.Text, "")
			if doc.Body == 0 {
				want = "---\n---\n" + want
			}
			if lines.ReplaceAllString(edited, "") != want || !strings.Contains(lines.FindString(edited), `"[[New]]"`) {
				t.Errorf("%s became\n%s", name, edited)
			}
		}
	})
}

func TestReplaceWarnsOfARepeatedHeading(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"N.md": "## A\nx\n"}, func(_ *testing.T, v *vaulttest.Vault) {
		v.Call("note_replace", `{"path":"N","heading":"A","content":"y"}`).Want("warnings.*")
		v.Call("note_replace", `{"path":"N","heading":"A","content":"## A\ny"}`).
			Want("warnings.*", "the heading line is kept, and content repeats it; leave it out of content")
	})
}

func TestNotesThatWouldBeMisreadGetAWarning(t *testing.T) {
	t.Parallel()
	const noTags = `Obsidian reads no tags from one text with commas or spaces; set tags to a list, such as ["a","b"]`
	vaulttest.Each(t, vaulttest.Files{"N.md": "", "CR.md": "# A\rx\r"}, func(_ *testing.T, v *vaulttest.Vault) {
		v.Call("note_set_frontmatter", `{"path":"N","properties":{"tags":["a"],"title":"b c"}}`).Want("warnings.*")
		v.Call("note_set_frontmatter", `{"path":"N","properties":{"tags":["a","b c"]}}`).Want("warnings.*", noTags)
		v.Call("note_set_frontmatter", `{"path":"N","addValues":[{"name":"Tags","value":"d, e"}]}`).Want("warnings.*", noTags)
		v.Call("note_read", `{"path":"CR"}`).Want("content", "# A\rx\r").
			Want("warnings.*", "its lines end in CR alone, so it is read as one line; save it with LF or CRLF endings")
	})
}

func TestBlockIDAfterANoBreakSpace(t *testing.T) {
	t.Parallel()
	runEditCases(t, []editCase{{"old\u00a0^a\n", "note_replace", `"block":"a","content":"new"`, "new ^a\n"}})
}
