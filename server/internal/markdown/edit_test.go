package markdown_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

func TestLines(t *testing.T) {
	for text, want := range map[string]int{"": 0, "\ufeff": 0, "a": 1, "a\n": 1, "\n\n": 2, "a\r\nb": 2} {
		if got := markdown.LineCount(text); got != want {
			t.Errorf("%q has %d lines, want %d", text, got, want)
		}
	}
	text := "\ufeffa\r\nb\r\nc"
	for lines, want := range map[[2]int]string{{1, 1}: "a\r\n", {2, 9}: "b\r\nc", {4, 4}: ""} {
		if got := markdown.LineSpan(text, lines[0], lines[1]).In(text); got != want {
			t.Errorf("lines %v are %q, want %q", lines, got, want)
		}
	}
}

func TestSection(t *testing.T) {
	doc := markdown.Scan("# T\n## A\n### Notes\n## B\n#### Notes\n## Q1: Goals\n## C# tips\n## b\n## Cafe\u0301\n### A\n## #tag\n```\n# Code\n```\n")
	for heading, line := range map[string]int{
		"T": 1, "## A": 2, "### A": 10, "A#Notes": 3, "#T#B#notes": 5, "#### Notes": 5, "q1 goals": 6, "C# tips": 7, "B": 4, " b ": 8, "CAFÉ": 9, "#tag": 11,
	} {
		if section, err := doc.Section(heading); err != nil || section.Heading.Line != line {
			t.Errorf("%q: got line %d, %v; want %d", heading, section.Heading.Line, err, line)
		}
	}
	for heading, want := range map[string]string{
		"Notes": `"A#Notes" (line 3), "B#Notes" (line 5)`, "q1-goals": `"Q1: Goals" (line 6)`, "Code": "no heading", "#": "no heading", "B#T": "no heading",
	} {
		_, err := doc.Section(heading)
		target, ok := errors.AsType[*markdown.TargetError](err)
		if !ok || target.Ambiguous != (heading == "Notes") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", heading, err, want)
		}
	}
	if _, err := markdown.Scan(strings.Repeat("# "+strings.Repeat("x", 500)+"\n", 500)).Section("y"); len(err.Error()) > 5000 {
		t.Errorf("the list of choices is %d bytes long", len(err.Error()))
	}
}

func TestBlock(t *testing.T) {
	for note, want := range map[string]string{
		"x\n\none\ntwo ^ID \n":             "one\ntwo",
		"one\n^id":                         "one",
		"- a\n- [ ] b ^id\n  - c":          "b",
		"x\n- a\n\n- b\n  - c\n\n^id\n\ny": "- a\n\n- b\n  - c",
		"> [!note]\n>\n> b\n^id":           "> [!note]\n>\n> b",
		"x\n|a|\n|-|\n|b|\n\n^id":          "|a|\n|-|\n|b|",
		"```\nx ^id\n```\n^id":             "```\nx ^id\n```",
		"![[a.png]]^id":                    "![[a.png]]",
		"a^id\n\n`b ^id`\n\nc ^id d":       "",
		"a ^id\n\nb ^id":                   "",
	} {
		if span, err := markdown.Scan(note).Block("^id"); span.In(note) != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", note, span.In(note), err)
		}
	}
}

func TestAppend(t *testing.T) {
	for _, c := range []struct {
		note, content, heading string
		inline                 bool
		want                   string
	}{
		{"last", "x", "", false, "last\nx"},
		{"", "x\r\n", "", false, "x\r\n"},
		{"\ufeff", "x", "", false, "\ufeffx"},
		{"a\r\nb", "x\ny\n", "", false, "a\r\nb\r\nx\r\ny\r\n"},
		{"a", "x", "", true, "ax"},
		{"# T\n## A\nx\n## B\n", "y", "A", false, "# T\n## A\nx\ny\n## B\n"},
		{"# A\nx\n## S\ns\n\n# B\n", "y\n", "A", false, "# A\nx\n## S\ns\ny\n\n# B\n"},
		{"# A\r\nx\r\n\r\n# B", "y", "A", true, "# A\r\nxy\r\n\r\n# B"},
		{"A\r\n--\r\nB\r\n--", "y", "A", false, "A\r\n--\r\ny\r\n\r\nB\r\n--"},
		{"A\n--\nB\n--", "y\n\n", "A", false, "A\n--\ny\n\nB\n--"},
		{"# A", "y", "A", true, "# A\ny"},
		{"# A\nx\n", "y", "A", false, "# A\nx\ny"},
	} {
		if got, err := markdown.Append(c.note, c.content, c.heading, c.inline); got != c.want || err != nil {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestRenameTag(t *testing.T) {
	for _, c := range []struct{ note, from, to, want string }{
		{"#a #A/b #ab #x/a `#a` https://example.org/#a", "a", "n/m", "#n/m #n/m/b #ab #x/a `#a` https://example.org/#a"},
		{"#a #a/b #a/b/c #a/bc", "a/b", "n", "#a #n #n/c #a/bc"},
		{framed("tags:\n  - '#a' # why\n  - a/b\ntitle: a"), "a", "n", framed("tags:\n  - '#n' # why\n  - n/b\ntitle: a")},
		{framed("tags: [a, n, b]") + "#a", "a", "n", framed("tags: [n, b]") + "#n"},
		{framed("tags: a"), "a", "true", framed(`tags: "true"`)},
		{framed(`tags: ["\u00e9"]`), "É", "n", framed(`tags: ["n"]`)},
	} {
		if got, _, err := markdown.RenameTag(c.note, c.from, c.to); got != c.want || err != nil {
			t.Errorf("%q: got %q, %v", c.note, got, err)
		}
	}
}

func TestHeadingRenameFollowsSubpaths(t *testing.T) {
	const note = "# T\n## Old ##\n### Sub\n# U\n## Old\n## Taken\n"
	for _, c := range []struct{ name, subpath, want string }{
		{"Q1: [[New]]", "#old", "#Q1 New"},
		{"New", "#T#Old#Sub", "#T#New#Sub"},
		{"New", "#U#Old", "#U#Old"},
		{"New", "#^old", "#^old"},
		{"New", "#Missing", "#Missing"},
		{"Taken", "#Taken", "#U#Taken"},
		{"U", "#U", ""},
		{"???", "#Old", ""},
	} {
		rename, err := markdown.RenameHeading(note, "T#Old", c.name)
		if err != nil || rename.Text != strings.Replace(note, "Old", c.name, 1) {
			t.Fatalf("%+v: got %+v, %v", c, rename, err)
		}
		if got, err := rename.Follow(c.subpath); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestRelink(t *testing.T) {
	rename, err := markdown.RenameHeading("# Old\n", "Old", "It's new")
	if err != nil {
		t.Fatal(err)
	}
	note := framed("up: '[[N#Old]]'") + "![[N#old\\|x]] [t](N#Old) [t](<N#Old>) [[Other#Old]] [[N#Older]] `[[N#Old]]`"
	want := framed("up: '[[N#It''s new]]'") + "![[N#It's new\\|x]] [t](N#It's%20new) [t](<N#It's new>) [[Other#Old]] [[N#Older]] `[[N#Old]]`"
	var splices []markdown.Splice
	for _, link := range markdown.Scan(note).Links {
		if link.Target == "N" {
			subpath, _ := rename.Follow(link.Subpath)
			edits, _ := markdown.Redirect(note, link, link.Target, subpath)
			splices = append(splices, edits...)
		}
	}
	if got := markdown.Apply(note, splices...); got != want {
		t.Errorf("got %q, %v", got, err)
	}
}
