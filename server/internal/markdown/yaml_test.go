package markdown

import (
	"reflect"
	"strings"
	"testing"
)

var yamlSeeds = []string{
	"a: 1\nb: two words\nc:\n  - x\n  -\n  - \"[[L]]\"\nd: [p, 'q']\n# c\n\ntags: t\n",
	"a: &x [1, {b: c}] # c\nb: *x\nc: |\n  # text\n\n  more\nd: \"one\n  two\"\n? e\n: !!str 5\n",
	"{\"a\": [1, 2], \"b\": null}\n",
	"  a:\n  - k: v\n    l: w\n  -\n    x\n  b: {{date}}\n",
	"a: [\n  x, # c\n  y,\n]\nb: >-\n  [[L]]\n",
}

// FuzzPlainYAML checks the fast reader against the full parser.
func FuzzPlainYAML(f *testing.F) {
	for _, seed := range yamlSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, yaml string) {
		note := "---\n" + yaml + "\n---\n"
		span, _, _ := findFrontmatter(note)
		fast, full := Doc{Text: note}, Doc{Text: note}
		properties, ok := readPlainYAML(note, span, fast.addScalar)
		if !ok {
			return
		}
		tree, err := parseYAML(note, span)
		if err != nil || !properties.equal(tree.value.Fields) {
			t.Fatalf("fast reader gave %v; full parser %v, %v", properties, tree, err)
		}
		for i, property := range properties {
			full.addScalars(tree.children[i], isTagsKey(property.Name))
		}
		if !reflect.DeepEqual(fast, full) {
			t.Fatalf("fast reader found %+v, full parser %+v", fast, full)
		}
	})
}

func FuzzEditProperties(f *testing.F) {
	for _, seed := range yamlSeeds {
		for _, value := range []string{`"x: y"`, `[1,"x",{"k":[]}]`, `null`} {
			f.Add(seed, "a", value)
		}
	}
	f.Fuzz(func(t *testing.T, yaml, name, valueJSON string) {
		var value Value
		if value.UnmarshalJSON([]byte(valueJSON)) != nil {
			return
		}
		note, change := "---\n"+yaml+"\n---\nbody", []Property{{name, value}}
		body := note[Scan(note).Body:]
		for _, edit := range []PropertyEdit{{Set: change}, {Remove: []string{name}}, {AddValues: change}, {RemoveValues: change}} {
			edited, err := EditProperties(note, edit)
			if err != nil {
				continue
			}
			doc := Scan(edited)
			if got, _ := doc.Properties.Get(name); edited[doc.Body:] != body || edit.Set != nil && !got.equal(value) {
				t.Fatalf("%+v gave %q", edit, edited)
			}
		}
		// Whatever the name and value, a note without frontmatter takes them.
		if _, err := SetProperties("", change); err != nil && strings.TrimSpace(name) != "" && len(name)+len(valueJSON) < 60 && isPlainText(name) {
			t.Fatal(err)
		}
	})
}
