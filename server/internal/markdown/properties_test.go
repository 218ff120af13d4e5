package markdown_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

func framed(yaml string) string { return "---\n" + yaml + "\n---\nbody\n" }

func crlf(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }

func TestReadProperties(t *testing.T) {
	for yaml, want := range map[string]string{
		"":          `{}`,
		"# comment": `{}`,
		"z: 01234\nid: 12345678901234567890\nf: 1.50\ng: .5\nh: 0x1F": `{"z":"01234","id":12345678901234567890,"f":1.50,"g":0.5,"h":"0x1F"}`,
		"d: 2027-01-03\nb: True\ny: yes\nn:\nq: '1'\nt: 12:30":        `{"d":"2027-01-03","b":true,"y":"yes","n":null,"q":"1","t":"12:30"}`,
		"day: {{date}}\nl:\n- {{date:YYYY-MM}}":                       `{"day":"{{date}}","l":["{{date:YYYY-MM}}"]}`,
		"a: &x {k: [1]}\nb: *x\n5: |\n  <\"\t":                        `{"a":{"k":[1]},"b":{"k":[1]},"5":"<\"\u0009\n"}`,
		`{"a": [1, null]}`:                                            `{"a":[1,null]}`,
	} {
		for _, note := range []string{framed(yaml), crlf(framed(yaml))} {
			doc := markdown.Scan(note)
			if got := asJSON(t, doc.Properties); got != want || doc.FrontmatterError() != nil {
				t.Errorf("%q: got %s, %v; want %s", note, got, doc.FrontmatterError(), want)
			}
		}
	}
}

func TestInvalidFrontmatterIsNamedAndNeverEdited(t *testing.T) {
	bomb := []byte("a0: &a0 [x, x, x, x, x, x, x, x]")
	for i := 1; i < 20; i++ {
		bomb = fmt.Appendf(bomb, "\na%d: &a%d [%s]", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 8))
	}
	for yaml, want := range map[string]string{
		"a: 1\nb: c: d": "line 3",
		"a: 1\na: 2":    "twice",
		"- a":           "must be a map",
		"a: &x [*x]":    "contains itself",
		"a: 1\n...\nb":  "follows the end",
		string(bomb):    "aliases",
		"a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100): "nested",
		"a: " + strings.Repeat("x", 1<<20):                          "larger",
	} {
		doc := markdown.Scan(framed(yaml))
		if err := doc.FrontmatterError(); err == nil || !strings.Contains(err.Error(), want) || doc.Properties != nil {
			t.Errorf("%.40q: got %v, want %q", yaml, err, want)
		}
		if _, err := markdown.SetProperties(framed(yaml), properties(t, `{"n":1}`)); err == nil {
			t.Errorf("%.40q was edited", yaml)
		}
	}
}

func TestAliases(t *testing.T) {
	for yaml, want := range map[string]string{"Aliases: [a, 5, '']": "[a 5]", "aliases: a, b": "[a, b]", "alias: a": "[]"} {
		if got := fmt.Sprint(markdown.Scan(framed(yaml)).Aliases()); got != want {
			t.Errorf("%q: got %s, want %s", yaml, got, want)
		}
	}
}

func properties(t testing.TB, object string) (p markdown.Properties) {
	t.Helper()
	if err := json.Unmarshal([]byte(object), &p); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestEditProperties(t *testing.T) {
	set := func(object string) markdown.PropertyEdit { return markdown.PropertyEdit{Set: properties(t, object)} }
	add := func(object string) markdown.PropertyEdit {
		return markdown.PropertyEdit{AddValues: properties(t, object)}
	}
	drop := func(object string) markdown.PropertyEdit {
		return markdown.PropertyEdit{RemoveValues: properties(t, object)}
	}
	remove := func(names ...string) markdown.PropertyEdit { return markdown.PropertyEdit{Remove: names} }
	for _, c := range []struct {
		yaml string
		edit markdown.PropertyEdit
		want string
	}{
		{"é:   old  # why\nb: 1", set(`{"É":"new"}`), "é:   new  # why\nb: 1"},
		{"a: 'old'\nb: \"old\"", set(`{"a":"it's","b":"x"}`), "a: 'it''s'\nb: \"x\""},
		{"a: 'old'", set(`{"a":"old"}`), "a: 'old'"},
		{"a:\nb: \nc: # why\nd: 1", set(`{"a":1.50,"b":true,"c":"x","d":null}`), "a: 1.50\nb: true\nc: x # why\nd:"},
		{"z: 1", set(`{"a":"5","b":"[[L]]","c":"x: y","d":"one\n---\n","e":"2027-01-03","f":"","g: h":"no"}`),
			"z: 1\na: \"5\"\nb: \"[[L]]\"\nc: \"x: y\"\nd: \"one\\n---\\n\"\ne: 2027-01-03\nf: \"\"\n\"g: h\": \"no\""},
		{"z: 1", set(`{"l":["a",{"k":1,"m":[2]},[]],"m":{"k":{}}}`), "z: 1\nl:\n  - a\n  - k: 1\n    m:\n      - 2\n  - []\nm:\n  k: {}"},
		{"z:\n- x", set(`{"l":["a"],"m":{"k":1}}`), "z:\n- x\nl:\n- a\nm:\n  k: 1"},
		{"a: 1 # why\nb: 2", set(`{"a":["x"]}`), "a: # why\n  - x\nb: 2"},
		{"a: # why\n  - x\n  - y\n# about b\nb: 2", set(`{"a":"z"}`), "a: z # why\n# about b\nb: 2"},
		{"a: |\n  x\n  # text\n\nb: one\n  two\nc: 3", set(`{"a":"y","b":"z"}`), "a: y\n\nb: z\nc: 3"},
		{"a:\n    - x # one\n    - y # two", set(`{"a":["w","y","z"]}`), "a:\n    - w\n    - y # two\n    - z"},
		{"a: [x,'y']", set(`{"a":["y","p, q"]}`), "a: ['y',\"p, q\"]"},
		{"a: {k: 1}\nday: {{date}}", set(`{"a":{"k":2},"day":"2027-01-03"}`), "a: {k: 2}\nday: 2027-01-03"},
		{"  a: 1", set(`{"b":2}`), "  a: 1\n  b: 2"},
		{"{\n  \"a\": 1,\n  \"b\": 2\n}", set(`{"a":"x","c":[1]}`), "{\n  \"a\": \"x\",\n  \"b\": 2,\n  \"c\": [1]\n}"},
		{"# why\na: 1 # note\nb: 2", remove("b", "absent"), "# why\na: 1 # note"},
		{"a:\n  - x\n  -\n\n# about b\nb: 2", remove("a"), "\n# about b\nb: 2"},
		{"tags: [a, b] # why", add(`{"tags":"c"}`), "tags: [a, b, c] # why"},
		{"tags: [\"#A\"]", add(`{"tags":"a"}`), "tags: [\"#A\"]"},
		{"l:\n  - 'a'\n# end", add(`{"l":["b","a"]}`), "l:\n  - 'a'\n  - 'b'\n# end"},
		{"l: [\n  a, # one\n  b,\n]", add(`{"l":"c"}`), "l: [\n  a, # one\n  b,\n  c,\n]"},
		{"a: x\nb:\nc: []", add(`{"a":"y","b":"y","c":"y","d":"y"}`), "a:\n  - x\n  - y\nb:\n  - y\nc: [y]\nd:\n  - y"},
		{"tags: [a, b, c]\nl: [1]", drop(`{"tags":"#B","l":"1","absent":1}`), "tags: [a, c]\nl: []"},
		{"l:\n  - a # one\n  # about b\n  - b", drop(`{"l":"a"}`), "l:\n  # about b\n  - b"},
		{"l:\n  - a\ns: a", drop(`{"l":"a","s":"a"}`), "l: []\ns:"},
	} {
		for _, form := range []func(string) string{strings.Clone, crlf} {
			got, err := markdown.EditProperties(form(framed(c.yaml)), c.edit)
			if want := form(framed(c.want)); got != want || err != nil {
				t.Errorf("%q:\n got %q, %v\nwant %q", c.yaml, got, err, want)
			}
		}
	}
}

func TestSetPropertiesAddsFrontmatter(t *testing.T) {
	for note, want := range map[string]string{
		"":              "---\nn: 1\n---\n",
		crlf("# H\n"):   crlf("---\nn: 1\n---\n# H\n"),
		"---\n---":      "---\nn: 1\n---",
		"\n---\na\n---": "---\nn: 1\n---\n\n---\na\n---",
	} {
		if got, err := markdown.SetProperties(note, properties(t, `{"n":1}`)); got != want || err != nil {
			t.Errorf("%q: got %q, %v", note, got, err)
		}
	}
}

func TestEditThatWouldReachAnotherKeyIsRefused(t *testing.T) {
	for _, object := range []string{`{"a":[1,2]}`, `{"a":2}`} {
		if got, err := markdown.SetProperties(framed("a: &x [1]\nb: *x"), properties(t, object)); err == nil {
			t.Errorf("got %q", got)
		}
	}
}
