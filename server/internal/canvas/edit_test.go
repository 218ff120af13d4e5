package canvas_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas/layout"
)

const (
	cardA = `{"id":"a","type":"text","text":"A","x":0,"y":0,"width":250,"height":60}`
	cardB = `{"id":"b","type":"text","text":"B","x":400,"y":0,"width":250,"height":60}`
	aToB  = `{"id":"e","fromNode":"a","fromSide":"right","toNode":"b","toSide":"left"}`
	pair  = `{"nodes":[` + cardA + `,` + cardB + `],"edges":[` + aToB + `]}`
)

func TestNewFilesAreWrittenAsObsidianWritesThem(t *testing.T) {
	want := "{\n\t\"nodes\":[\n\t\t" + cardA + `,
		{
			"id":"b",
			"type":"text",
			"text":"é <b>\n",
			"x":400,
			"y":0,
			"width":250,
			"height":60,
			"style":{
				"align":null
			},
			"tags":[1.50,"x"]
		}
	],
	"edges":[
		` + aToB + "\n\t]\n}"
	for _, blank := range []string{"", " \n", "{}"} {
		got := must(upsert(blank, cardA+`,{ "id": "b", "type": "text", "text": "\u00e9 \u003cb>\n", "x": "400", "y": 0.0, "style": {"align": null}, "tags": [1.50, "x"] }`,
			`{"id":"e","fromNode":"a","toNode":"b"}`))
		if got != want {
			t.Errorf("from %q got\n%s", blank, got)
		}
	}
}

// spellings are the ways in which programs save the same JSON.
var spellings = map[string]func(string) string{
	"minified":   func(s string) string { return s },
	"two spaces": func(s string) string { return indented(s, "  ") + "\n" },
	"windows":    func(s string) string { return "\ufeff" + strings.ReplaceAll(indented(s, "\t")+"\n", "\n", "\r\n") },
	"python":     strings.NewReplacer(`,`, `, `, `:`, `: `).Replace,
	"prettier": strings.NewReplacer(`{"nodes":[{`, "{\n  \"nodes\": [\n    { ", `}],"edges":[{`, " }\n  ],\n  \"edges\": [\n    { ",
		`},{`, " },\n    { ", `}]}`, " }\n  ]\n}\n", `,`, `, `, `:`, `: `).Replace,
}

func indented(text, indent string) string {
	var b bytes.Buffer
	return must(&b, json.Indent(&b, []byte(text), "", indent)).String()
}

func TestEditsFollowTheFilesOwnSpacing(t *testing.T) {
	cardC := strings.Replace(cardB, `"b"`, `"c"`, 1)
	for name, spell := range spellings {
		t.Run(name, func(t *testing.T) {
			got := must(upsert(spell(pair), `{"id":"a","color":2,"text":"New"},`+cardC, `{"id":"e","fromSide":null}`))
			want := strings.NewReplacer(`"A"`, `"New"`, `60},{`, `60,"color":"2"},{`, `}],`, `},`+cardC+`],`, `"fromSide":"right",`, ``).Replace(pair)
			if got != spell(want) {
				t.Errorf("got\n%s\nwant\n%s", got, spell(want))
			}
		})
	}
}

func TestValuesThatAreNotChangedKeepTheirSpelling(t *testing.T) {
	text := `{"z":1E3, "nodes" : [ {"height":6e1,"x":-0,"y":1.0,"id":"a","big":12345678901234567890123,` +
		`"text":"\u00e9\/","type":"text","width":250.5,"o":{"b":1,"a":[2.0]},"color":"1","color":"2"} ] }`
	if got := must(upsert(text, `{"id":"a","height":60,"y":1,"width":250.5,"text":"é/","o":{"a":[2],"b":1}}`, "")); got != text {
		t.Errorf("setting the same values gave %s", got)
	}
	want := strings.NewReplacer(`-0`, `7`, `,"color":"1","color":"2"`, ``, `890123,`, `890124,`).Replace(text)
	if got := must(upsert(text, `{"id":"a","x":7,"color":null,"big":12345678901234567890124}`, "")); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAMissingListIsAdded(t *testing.T) {
	got := must(upsert("{\n\t\"meta\":1,\n\t\"nodes\":null\n}", cardA+","+cardB, aToB))
	if want := "{\n\t\"meta\":1,\n\t\"nodes\":[\n\t\t" + cardA + ",\n\t\t" + cardB + "\n\t],\n\t\"edges\":[\n\t\t" + aToB + "\n\t]\n}"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestARealCanvasIsReproducedFromItsOwnItems(t *testing.T) {
	text := corpusCanvas(t)
	c := must(canvas.Parse(text))
	anyFile := func(path string) (string, error) { return path, nil }
	var ids []string
	for _, n := range readBoard(text).Nodes {
		ids = append(ids, n.ID)
	}
	emptied, _, err := c.Remove(ids, nil)
	got := must(must(canvas.Parse(must(emptied, err))).Put(canvas.Change{Nodes: c.Nodes(), Edges: c.Edges(), Files: anyFile})).Text
	if got != text {
		t.Errorf("got\n%s", got)
	}
}

func TestAChangeThatWouldAddAFaultIsRefusedByName(t *testing.T) {
	for _, c := range []struct{ nodes, edges, want string }{
		{nodes: `{"id":"n","type":"text","text":""},{"id":"n","type":"text","text":""}`, want: `node "n": duplicate id`},
		{edges: `{"id":"a","fromNode":"a","toNode":"b"}`, want: `edge "a": duplicate id`},
		{edges: `{"fromNode":"a","toNode":"z"}`, want: `edges[0]: "toNode" is "z", and no node`},
		{edges: `{"id":"e","fromNode":null}`, want: `edge "e": "fromNode" is missing`},
		{edges: `{"id":"e","toSide":"up"}`, want: `"toSide" is "up"; it must be top, right, bottom or left`},
		{edges: `{"id":"e","toEnd":"dot"}`, want: `"toEnd" is "dot"`},
		{nodes: `{"id":"n","type":"sticky"}`, want: `node "n": "type" is "sticky"`},
		{nodes: `{"id":"typo","color":"1"}`, want: `node "typo": "type" is missing`},
		{nodes: `{"id":["n"],"type":"group"}`, want: `nodes[0]: "id" is ["n"]`},
		{nodes: `{"id":"a","color":"red"}`, want: `node "a": "color" is "red"`},
		{nodes: `{"id":"a","color":"#12345"}`, want: `"color" is "#12345"`},
		{nodes: `{"id":"a","text":null}`, want: `"text" is missing`},
		{nodes: `{"id":"a","type":"link"}`, want: `"url" is missing`},
		{nodes: `{"id":"a","x":1.5}`, want: `"x" is 1.5`},
		{nodes: `{"id":"a","width":0}`, want: `"width" is 0`},
		{nodes: `{"type":"file","file":"Gone.md"}`, want: `nodes[0]: "file" is "Gone.md": no such file`},
		{nodes: `{"type":"file","file":"sky.png","subpath":"H"}`, want: `"subpath" is "H"`},
		{nodes: `{"type":"group","background":"gone.png"}`, want: `"background" is "gone.png"`},
	} {
		if _, err := upsert(pair, c.nodes, c.edges); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s%s: got %v, want %s", c.nodes, c.edges, err, c.want)
		}
	}
}

func TestOldFaultsAreReportedAndBlockNothingElse(t *testing.T) {
	text := `{"nodes":[` + cardA + `,` + cardA + `,7,{"id":"f","type":"file","file":"Gone.md","x":0,"y":0,"width":9,"color":"red"}],` +
		`"edges":[{"id":"e","fromNode":"a","toNode":"b"}]}`
	var got []string
	for _, p := range must(canvas.Parse(text)).Problems(inVault) {
		first, _, _ := strings.Cut(p.Message, ";")
		got = append(got, p.Node+"|"+p.Edge+"|"+first)
	}
	want := []string{
		`a||node "a": the id is used more than once`, `||nodes[2] is not an object`, `f||node "f": "color" is "red"`,
		`f||node "f": "file" is "Gone.md": no such file in the vault`, `f||node "f": "height" is missing`,
		`|e|edge "e": "toNode" is "b", and no node has that id`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	edited := strings.NewReplacer(`"width":9`, `"width":10`, `"toNode":"b"`, `"toNode":"b","label":"L"`).Replace(text)
	if got := must(upsert(text, `{"id":"f","width":10}`, `{"id":"e","label":"L"}`)); got != edited {
		t.Errorf("got %s", got)
	}
	if _, err := upsert(text, `{"id":"a","x":1}`, ""); !errors.Is(err, canvas.ErrAmbiguous) {
		t.Errorf("editing a repeated id gave %v", err)
	}
	if _, err := upsert(`{"nodes":{"a":1}}`, cardA, ""); err == nil {
		t.Error("nodes that are not a list were replaced")
	}
}

func TestRemovingANodeTakesItsEdges(t *testing.T) {
	text, also, err := must(canvas.Parse(pair)).Remove([]string{"a", "a"}, nil)
	if want := `{"nodes":[` + cardB + `],"edges":[]}`; err != nil || text != want || !slices.Equal(also, []string{"e"}) {
		t.Errorf("got %s, %v, %v", text, also, err)
	}
	if _, _, err := must(canvas.Parse(pair)).Remove(nil, []string{"a"}); !errors.Is(err, canvas.ErrNoSuchID) {
		t.Errorf("a node's id as an edge's gave %v", err)
	}
}

func TestFilledInValuesAreRepeatableAndExact(t *testing.T) {
	add := func(text string) string { return must(upsert(text, `{"type":"file","file":"notes/plan.md"}`, "")) }
	once := add(pair)
	if !regexp.MustCompile(`\{"id":"[0-9a-f]{16}","type":"file","file":"Notes/Plan.md","x":710,"y":0,"width":400,"height":400}`).MatchString(once) || add(pair) != once {
		t.Errorf("got %s", once)
	}
	if twice := readBoard(add(once)); twice.Nodes[2].ID == twice.Nodes[3].ID {
		t.Error("the same node added twice got the same id")
	}
}

func TestANewGroupGoesBehindItsMembers(t *testing.T) {
	b := readBoard(must(upsert(pair, `{"id":"g","type":"group","x":380,"y":-20,"width":300,"height":100}`, "")))
	if b.Nodes[1].ID != "g" {
		t.Errorf("got %v", b)
	}
}

func TestAddedNodesLandClearAndRemovingThemRestoresTheFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := spellings[rapid.SampledFrom([]string{"minified", "two spaces", "windows", "python", "prettier"}).Draw(t, "spelling")](pair)
		text, ids := original, []string(nil)
		for range between(t, 1, 5) {
			var nodes []string
			for range between(t, 1, 5) {
				ids = append(ids, fmt.Sprint("n", len(ids)))
				place := rapid.SampledFrom([]string{``, `,"x":20`, `,"y":-10`, `,"width":700`}).Draw(t, "place")
				nodes = append(nodes, fmt.Sprintf(`{"id":%q,"type":"text","text":%s%s}`, ids[len(ids)-1], canvas.Quote(rapid.String().Draw(t, "text")), place))
			}
			text = must(upsert(text, strings.Join(nodes, ","), fmt.Sprintf(`{"fromNode":%q,"toNode":%q}`, ids[len(ids)-1], ids[between(t, 0, len(ids)-1)])))
		}
		readBoard(text).requireApart(t, layout.DefaultSpacing)
		if restored, _, err := must(canvas.Parse(text)).Remove(ids, nil); err != nil || restored != original {
			t.Fatalf("got %q, %v", restored, err)
		}
	})
}

func TestCardsAreSizedToTheirText(t *testing.T) {
	size := func(text, more string) node {
		return readBoard(must(upsert("", `{"type":"text","text":`+canvas.Quote(text)+more+`}`, ""))).Nodes[0]
	}
	if n := size("Hello", ""); n.Width != 250 || n.Height != 60 {
		t.Errorf("a word got %+v", n)
	}
	for name, texts := range map[string][2]string{
		"more lines":    {"a\nb", "a\nb\nc"},
		"wide script":   {strings.Repeat("e", 60), strings.Repeat("語", 60)},
		"heading":       {"Plans for the spring season", "# Plans for the spring season"},
		"nested list":   {"one two three four five six", "- a\n\t\t- one two three four five six"},
		"visible words": {"[a](https://example.com/" + strings.Repeat("x", 200) + ")", strings.Repeat("word ", 20)},
		"embed":         {"[[sky.png]]", "![[sky.png]]"},
	} {
		if small, large := size(texts[0], `,"width":300`), size(texts[1], `,"width":300`); small.Height >= large.Height || large.Width != 300 {
			t.Errorf("%s: got %+v and %+v", name, small, large)
		}
	}
	if n := size(strings.Repeat("A sentence of ordinary words. ", 60), ""); n.Width <= 400 || n.Height > n.Width {
		t.Errorf("a long text got %d by %d", n.Width, n.Height)
	}
	refitted := readBoard(must(upsert(pair, `{"id":"a","text":"1\n2\n3","height":null},{"id":"b","text":"1\n2\n3"}`, "")))
	if a, b := refitted.node("a"), refitted.node("b"); a.Height != 110 || b.Height != 60 {
		t.Errorf("only a null height should be refitted, got %d and %d", a.Height, b.Height)
	}
}

func TestInvalidJSONIsRefusedWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"nodes\":[{},]}":              "line 2, column 13: expected a value",
		`{"nodes":[]} x`:                   "expected the end of the file",
		"{\"é\":\"a\nb\"}":                 "line 1, column 8: expected a closing quote",
		`[]`:                               "a canvas is a JSON object",
		`{"a":` + strings.Repeat("[", 1e6): "at most 64 levels",
	} {
		if _, err := canvas.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, spell := range spellings {
		f.Add(spell(pair))
	}
	f.Add(`{"nodes":[{"id":"g","type":"group","x":-1e3,"y":0.5,"width":9e6,"height":1},[],{}],"edges":null,"nodes ":"\ud83d"}`)
	f.Fuzz(func(t *testing.T, text string) {
		bare := strings.TrimPrefix(text, "\ufeff")
		trimmed := strings.Trim(bare, " \t\r\n")
		c, err := canvas.Parse(text)
		valid := trimmed == "" || trimmed[0] == '{' && json.Valid([]byte(bare))
		if (err == nil) != valid && !strings.Contains(fmt.Sprint(err), "nesting") {
			t.Fatalf("encoding/json says valid is %v; got %v", valid, err)
		}
		if err != nil {
			return
		}
		for _, ref := range must(canvas.Refs(text)) {
			if !json.Valid([]byte(text[ref.Start:ref.End])) || !json.Valid([]byte(canvas.Quote(ref.Value))) {
				t.Fatalf("bad literal in %+v", ref)
			}
		}
		problems := len(c.Problems(inVault))
		results := []string{arranged(text, layout.Options{Spacing: 10})}
		if outcome, err := c.Put(canvas.Change{Nodes: objects(`{"type":"text","text":"new","o":{"p":[]}}`)}); err == nil {
			results = append(results, outcome.Text)
		}
		for _, result := range results {
			if after, err := canvas.Parse(result); err != nil || len(after.Problems(inVault)) > problems {
				t.Fatalf("an edit damaged the file (%v): %s", err, result)
			}
		}
	})
}
