package base_test

import (
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/base"
)

var linkForms = []struct {
	name, text, written, subpath string
	line                         int
}{
	{"plain", `filters: a.contains(link("Old note"))`, "Old note", "", 1},
	{"single quotes", `filters: '!a.contains(link(''Old note''))'`, "Old note", "", 1},
	{"double quotes", `filters: "\u00e9 == \"\t\" || link(\"Old\x20note\", \"x\")"`, `Old\x20note`, "", 1},
	{"expression escape", `filters: link("\u004fld note")`, `\u004fld note`, "", 1},
	{"BOM and CRLF", "\ufeff# link(\"no\")\r\nfilters:\r\n  and:\r\n    - 日本 == link(\"Old note#Top\")\r\n", "Old note", "#Top", 4},
	{"BOM on the same line", "\ufefffilters: link(\"Old note\")", "Old note", "", 1},
	{"folded in the name", "filters: link(\"Old\n  note\")\n", "Old\n  note", "", 1},
	{"block", "formulas:\n  name: |- # link\n    if(a,\n      link( 'Old note' ))\n", "Old note", "", 4},
	{"anchor", "filters: &f link(\"[[Old note#^b|shown]]\")\nviews:\n  - filters: *f\n", "Old note", "#^b", 1},
	{"flow", `filters: {and: [é, 'link("Old note")']}`, "Old note", "", 1},
}

func TestLinksAreRetargetedInEveryYAMLStyle(t *testing.T) {
	for _, form := range linkForms {
		t.Run(form.name, func(t *testing.T) {
			refs := base.Links(form.text)
			if len(refs) != 1 {
				t.Fatalf("links = %+v", refs)
			}
			ref := refs[0]
			if ref.Target != "Old note" || ref.Subpath != form.subpath || ref.Line != form.line || form.text[ref.Start:ref.End] != form.written {
				t.Fatalf("link = %+v", ref)
			}
			for _, target := range []string{"New", `A/It's "new", \ 日本`} {
				written, err := base.Retarget(form.text, ref, target)
				if err != nil {
					t.Fatal(err)
				}
				changed := form.text[:ref.Start] + written + form.text[ref.End:]
				if got := base.Links(changed); len(got) != 1 || got[0].Target != target || got[0].Subpath != form.subpath {
					t.Errorf("%s has links %+v", changed, got)
				}
			}
		})
	}
}

func TestOnlyLiteralLinkCallsAreLinks(t *testing.T) {
	for _, text := range []string{
		`filters: link("a" + b)`, `filters: x.link("a")`, `filters: unlink("a")`, `filters: a == 'link("a")'`,
		`filters: /link("a")/.matches(b)`, `filters: link("#Top")`, `filters: [link("a")`,
		"views:\n  - type: table\n    name: link(\"a\")", "properties:\n  a:\n    displayName: link(\"a\")",
	} {
		if refs := base.Links(text); len(refs) != 0 {
			t.Errorf("%s has links %+v", text, refs)
		}
	}
}

func TestRetargetRefusesWhatWouldBreakTheFile(t *testing.T) {
	const text = `filters: {and: [link("a")]}`
	for _, target := range []string{"", "a#b", "a|b", "a\nb", "a: b", "a, b"} {
		if written, err := base.Retarget(text, base.Links(text)[0], target); err == nil {
			t.Errorf("%q was written as %q", target, written)
		}
	}
}

func FuzzLinks(f *testing.F) {
	for _, form := range linkForms {
		f.Add(form.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		refs := base.Links(text)
		for i, ref := range refs {
			if ref.Line != 1+strings.Count(text[:ref.Start], "\n") {
				t.Fatalf("wrong line: %+v", ref)
			}
			written, err := base.Retarget(text, ref, "It's new")
			if err != nil {
				t.Fatal(err)
			}
			if got := base.Links(text[:ref.Start] + written + text[ref.End:]); len(got) != len(refs) || got[i].Target != "It's new" {
				t.Fatalf("after retargeting %+v: %+v", ref, got)
			}
		}
	})
}
