package markdown_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// summary lists a note's headings, links, tags and tasks in a compact form.
func summary(note string) string {
	doc := markdown.Scan(note)
	var parts []string
	for _, h := range doc.Headings {
		parts = append(parts, fmt.Sprintf("h%d:%s@%d", h.Level, h.Text, h.Line))
	}
	for _, l := range doc.Links {
		arrow := map[bool]string{false: ">", true: "!"}[l.Embed]
		parts = append(parts, fmt.Sprintf("%s%s%s@%d", arrow, l.Target, l.Subpath, l.Line))
	}
	for _, tag := range doc.Tags {
		parts = append(parts, fmt.Sprintf("#%s@%d", tag.Name, tag.Line))
	}
	for _, task := range doc.Tasks {
		parts = append(parts, fmt.Sprintf("[%c]%s@%d", task.Status, task.Span.In(note), task.Line))
	}
	return strings.Join(parts, " ")
}

var scanCases = []struct{ name, note, want string }{
	{"wikilinks", "[[Plan]] ![[a.png|120]] [[Plan#A#B|x|y]] [[#^id]] [[ a b ]] [[a#b/c]]", ">Plan@1 !a.png@1 >Plan#A#B@1 >#^id@1 >a b@1 >a#b/c@1"},
	{"not wikilinks", "[[]] \\[[a]] [[a\nb]] [[x [[y]]", ">y@2"},
	{"escaped pipe", "| a |\n|---|\n| [[Plan\\|x]] |#t|", ">Plan@3 #t@3"},
	{"code does not span table rows", "a|b\n-|-\n`|[[x]]\n`|y", ">x@3"},
	{"markdown links", "[t](My%20Plan.md#Next%20step) [t](<a b.md>) [t](100%.md) [t](a\\(.md) [t](#H) [t](a&amp;b)", ">My Plan.md#Next step@1 >a b.md@1 >100%.md@1 >a(.md@1 >#H@1 >a&b@1"},
	{"external links", "[t](https://example.org) [t](mailto:a@example.org) [t](//example.org) [t]() <https://example.org/#a>", ""},
	{"links in link text", "[![i](a.png) [[b]]](c.md)", ">c.md@1 !a.png@1 >b@1"},
	{"definitions", "[a]: Plan.md \"t\"\n[b]:\n  <x y.md>\n[c]: https://example.org\n[[z]]\n\n[d]: two words", ">Plan.md@1 >x y.md@2 >z@5"},
	{"footnotes", "[^1]: Plan\n\n    more [[a]]", ">a@3"},
	{"code", "~~~\nbg: #aabbcc [[a]]\n- [ ] no\n~~~\n#real `#no\n[[no]]`\n\n    #no", "#real@5"},
	{"code in containers", "> ```\n> #no\n#a\n- x\n\t```\n\t#no\n\t```\n\t#b", "#a@3 #b@8"},
	{"percent comments", "%% #a [[b]] %%\n%%\n- [ ] #c\n\n# no\n%%\n- [ ] d", ">b@1 #a@1 #c@3 [ ]d@7"},
	{"empty comment", "%%%%\n# H", "h1:H@2"},
	{"html", "<!--\n#no\n\n- [ ] no\n-->\na <!-- [[no]] --> <i style=\"color: #fff\">#no</i> #a", "#a@6"},
	{"math", "$a #no [[no]]b$ $5 [[a]] and $6\n$$\n#no\n\n# no\n$$\n#b", ">a@1 #b@7"},
	{"math closed on a later line", "x $$\n#no\n$$\n\n#a\n\n$$ #b", "#a@5 #b@7"},
	{"tags", "#año/2027 #🌱 #2027 #2027a a#b #red, #v1.2 #a—b \\#no (#no) ## #ff00aa", "#año/2027@1 #🌱@1 #2027a@1 #red@1 #v1@1 #a@1 #ff00aa@1"},
	{"tags after marks", ">a\n>#a **#b** x**#no** 語\u3000#c #👩‍💻", "#a@2 #b@2 #c@2 #👩‍💻@2"},
	{"tag after an escape", `\[\[#Step two\]\] [#no] \[x#no`, "#Step@1"},
	{"headings", "# A #\n## See [[B]] #t\nC\n===\n####### no\n> # no\n- # no\n\n# C#", "h1:A@1 h2:See [[B]] #t@2 h1:C@3 h1:C#@9 >B@2 #t@2"},
	{"tasks", "- [ ] a\n\t* [x] b \n> [!note]\n> 1. [/] c\n\n2) [✓] d\n- [ ]\n- [x]no\n- [no] no\n\n[ ] no", "[ ]a@1 [x]b@2 [/]c@4 [✓]d@6 [ ]@7"},
	{"property links", "---\nup: \"[[A|x]]\"\nl:\n  - '[t](B%20b.md)'\n  - see [[no]]\nbare: [[no]]\n---\n", ">A@2 >B b.md@4"},
	{"nested property links", "---\nm: {k: [\"[[A]]\"]} # c\nq: 'x'\nb: >-\n  [[B]]\ne: '[[It''s]]'\n---\n", ">A@2 >B@5 >It's@6"},
	{"property tags", "---\nTags: [a, \"#b\", two words, 5]\ntag: no\nx: \"#no\"\n---\n", "#a@2 #b@2"},
	{"one tag", "---\ntags: a\n---", "#a@2"},
	{"comma string", "---\ntags: a, b\n---", ""},
	{"invalid frontmatter is still not body", "---\ntags: [a\n# c\n---  \n# H", "h1:H@5"},
	{"frontmatter only on the first line", "\n---\ntags: a\n---\n", "h2:tags: a@3"},
	{"unclosed frontmatter", "---\ntags: a\n...\n#b", "#b@4"},
}

func TestScan(t *testing.T) {
	for _, c := range scanCases {
		t.Run(c.name, func(t *testing.T) {
			for _, note := range []string{c.note, "\ufeff" + strings.ReplaceAll(c.note+"\n", "\n", "\r\n")} {
				if got := summary(note); got != c.want {
					t.Errorf("%q\n got %s\nwant %s", note, got, c.want)
				}
			}
		})
	}
}

func TestParagraphs(t *testing.T) {
	note := "---\na: 1\n---\n# H\none\ntwo\n\n- a\n  - b\n```\nc\n\nd\n```\n"
	var got []string
	for _, span := range markdown.Scan(note).Paragraphs() {
		got = append(got, span.In(note))
	}
	if want := []string{"H", "one\ntwo", "a", "b", "```\nc\n\nd\n```"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDecode(t *testing.T) {
	for _, c := range []struct{ data, text, encoding string }{
		{"\ufeffé\r\n", "\ufeffé\r\n", ""},
		{"", "", ""},
		{"\xff\xfe\xe9\x00\n\x00", "é\n", "UTF-16LE"},
		{"\xfe\xff\x00\xe9", "é", "UTF-16BE"},
		{"a\x00b\x00c\x00", "a\x00b\x00c\x00", "text with NUL bytes (perhaps UTF-16 without its byte order mark)"},
		{"caf\xe9 \x80", "café €", "Windows-1252"},
		{"año é \xff", "año é \ufffd", "damaged UTF-8"},
		{"\ufeffa \xff é", "a \ufffd é", "damaged UTF-8"},
	} {
		if text, encoding := markdown.Decode([]byte(c.data)); text != c.text || encoding != c.encoding {
			t.Errorf("%q: got %q, %q", c.data, text, encoding)
		}
	}
}

func TestRedirect(t *testing.T) {
	for _, c := range []struct{ note, target, want string }{
		{"![[Old#A|x]]", "a/New $1", "![[a/New $1#A|x]]"},
		{`[[Old\|x]]`, "New", `[[New\|x]]`},
		{`[t](Old.md#A%20b "title")`, "Año 100% #1 (a).md", `[t](Año%20100%25%20%231%20(a).md#A%20b "title")`},
		{"[t](Old.md)", "a).md", "[t](a%29.md)"},
		{"[t](<Old one.md>)", "New one.md", "[t](<New one.md>)"},
		{"[r]: Old.md", "New one.md", "[r]: New%20one.md"},
		{"---\nup: '[[Old]]' # c\n---\n", "It's", "---\nup: '[[It''s]]' # c\n---\n"},
		{"---\nup: [\"[[Old]]\"]\n---\n", `a "b"`, "---\nup: [\"[[a \\\"b\\\"]]\"]\n---\n"},
		{"---\nup: '[[It''s|x]]'\n---\n", "New", "---\nup: '[[New|x]]'\n---\n"},
		{"---\né: \"[[Caf\\u00e9]]\"\n---\n", "New", "---\né: \"[[New]]\"\n---\n"},
		{"---\na: &x \"[[Old]]\"\nb: *x\n---\n", "New", "---\na: &x \"[[New]]\"\nb: *x\n---\n"},
		{"[[Old]]", "a#b", ""},
		{"---\nup: >- # c\n  [[Old\n  one#A\n  b]]\n---\n", "New", "---\nup: >- # c\n  [[New#A\n  b]]\n---\n"},
		{"---\r\nup:\r\n- >\r\n  [é\r\n  t](<Old\r\n  one.md>)\r\n---\r\n", "N w.md", "---\r\nup:\r\n- >\r\n  [é\r\n  t](<N w.md>)\r\n---\r\n"},
		{"---\nup: \"[[Old\n  one]]\"\n---\n", "New", "---\nup: \"[[New]]\"\n---\n"},
	} {
		var splices []markdown.Splice
		var err error
		for _, link := range markdown.Scan(c.note).Links {
			var edits []markdown.Splice
			edits, err = markdown.Redirect(c.note, link, c.target, link.Subpath)
			splices = append(splices, edits...)
		}
		if c.want == "" {
			if err == nil {
				t.Errorf("%q: no error", c.note)
			}
			continue
		}
		got := markdown.Apply(c.note, splices...)
		if err != nil || got != c.want || markdown.Scan(got).Links[0].Target != c.target {
			t.Errorf("%q: got %q, %v; want %q", c.note, got, err, c.want)
		}
	}
}

func TestFormatLink(t *testing.T) {
	for got, want := range map[string]string{
		markdown.FormatLink("a b.png", "120", true, false): "![[a b.png|120]]",
		markdown.FormatLink("a b.png", "", true, true):     "![](a%20b.png)",
		markdown.FormatLink("x/[a].md", "", false, true):   `[\[a\]](x/[a].md)`,
		markdown.FormatLink("a#1.png", "", true, false):    "![](a%231.png)",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, c := range scanCases {
		f.Add([]byte(c.note))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		note, _ := markdown.Decode(slices.Clone(data))
		doc := markdown.Scan(note)
		onLine := func(span markdown.Span, line int) {
			if at := markdown.LineAt(note, span.Start); span.In(note) != "" && span.Start >= doc.Body && at != line {
				t.Errorf("%q is on line %d, not %d", span.In(note), at, line)
			}
		}
		for _, h := range doc.Headings {
			onLine(h.Span, h.Line)
			_, _ = doc.Section(h.Text)
		}
		for _, l := range doc.Links {
			onLine(l.Span, l.Line)
			if edits, err := markdown.Redirect(note, l, "New", l.Subpath); err == nil && !strings.Contains(markdown.Apply(note, edits...), "New") {
				t.Errorf("%q was not retargeted", l.Span.In(note))
			}
		}
		for _, tag := range doc.Tags {
			if onLine(tag.Span, tag.Line); tag.Span.In(note) != tag.Name && tag.Span.In(note) != "" {
				t.Errorf("tag %q has the span of %q", tag.Name, tag.Span.In(note))
			}
		}
		for _, task := range doc.Tasks {
			onLine(task.Span, task.Line)
		}
		for _, span := range doc.Paragraphs() {
			_ = span.In(note)
		}
		_, _, _ = markdown.Replace(note, markdown.Replacement{Block: "id", Content: "- x"})
		_, _ = markdown.Insert(note, markdown.Insertion{Block: "id", Content: "x"})
		_, _, _ = markdown.RenameTag(note, "a", "true")
	})
}

func BenchmarkScan(b *testing.B) {
	prose := strings.Repeat("The quick brown fox, año 語, jumps over the lazy dog. ", 6)
	note := "---\ntags: [a, b]\nup: \"[[Plan]]\"\nday: 2027-01-03\n---\n" +
		strings.Repeat("## Heading\n\n"+prose+"[[Some note|text]] #tag\n\n"+prose+"`code`\n\n- item\n- [ ] task\n\n", 7)
	b.SetBytes(int64(len(note)))
	b.ReportAllocs()
	for b.Loop() {
		markdown.Scan(note)
	}
}

// BenchmarkHostile scans 1 MB of each pattern that makes naive parsers quadratic.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{
		"[", "[[", "[[a]", "[a](", "[a](b \"", "[a](<", "![", "]", "` `` ", "\\``", "<!--", "<a b='", "<a b ", "<a:", "$a ", "$$\n", "a $$\n",
		"> ", "- ", "-\t", "* a\n\n", "*#a", "\\!", "[a]: b\n", "[a]: b \"\n", "[a]: b\n===\n", "a\n-|-\n", "%%\n", "[^", "#a ", "a ^b\n\n",
	} {
		note := "x\n\n" + strings.Repeat(unit, 1<<20/len(unit))
		b.Run(fmt.Sprintf("%q", unit), func(b *testing.B) {
			for b.Loop() {
				_, _ = markdown.Scan(note).Block("a")
			}
		})
	}
}
