package schema_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/schema"
)

type item struct {
	Name string `json:"name"`
}

type shared struct {
	DryRun bool `json:"dryRun,omitzero"`
}

type input struct {
	Path  string   `json:"path"`
	Limit int      `json:"limit,omitzero" min:"1" max:"50"`
	Scale float64  `json:"scale,omitzero"`
	Sort  string   `json:"sort,omitzero" enum:"path,modified"`
	Open  *bool    `json:"open,omitzero"`
	Tags  []string `json:"tags,omitzero"`
	Items []item   `json:"items,omitzero"`
	shared
}

var accepted = map[string]input{
	` {"path":""} `: {},
	`{"path":"5","limit":"5","scale":"0.5","open":"false","dryRun":"true"}`: {Path: "5", Limit: 5, Scale: 0.5, Open: new(false), shared: shared{true}},
	`{"path":"[\"a\"]","tags":" [\"true\"] ","limit":5.0}`:                  {Path: `["a"]`, Tags: []string{"true"}, Limit: 5},
	`{"path":"null","limit":null,"open":null,"sort":""}`:                    {Path: "null"},
	`{"path":"a","items":["{\"name\":\"b\"}"]}`:                             {Path: "a", Items: []item{{"b"}}},
	`"{\"path\":\"a\\\\nabla\"}"`:                                           {Path: `a\nabla`},
	`{"path":"\ud83d\ude00 \\ud83d"}`:                                       {Path: `😀 \ud83d`},
}

var refused = map[string]string{
	``:                               `missing argument "path"`,
	`{"path":null}`:                  `missing argument "path"`,
	`[]`:                             "must be a JSON object",
	`{"path":`:                       "not valid JSON",
	"{\"path\":\"\xff\"}":            "UTF-8",
	`{"file_path":"a"}`:              `did you mean "path"`,
	`{"path":"a","dryrun":true}`:     `did you mean "dryRun"`,
	`{"path":5}`:                     `"path" must be a JSON string`,
	`{"path":"a","dryRun":"yes"}`:    `"dryRun" must be a JSON boolean`,
	`{"path":"a","dryRun":"null"}`:   `"dryRun" must be a JSON boolean`,
	`{"path":"a","dryRun":1}`:        `"dryRun" must be a JSON boolean`,
	`{"path":"a","limit":1.5}`:       `"limit" must be a JSON integer`,
	`{"path":"a","limit":1e99}`:      `"limit" must be a JSON integer`,
	`{"path":"a","limit":0}`:         "use 1 or more",
	`{"path":"a","limit":"51"}`:      "use 50 or less",
	`{"path":"a","sort":"size"}`:     "use one of path, modified",
	`{"path":"a","tags":"x"}`:        `"tags" must be a JSON array`,
	`{"path":"a","tags":["x",null]}`: `"tags[1]" must be a JSON string`,
	`{"path":"a","items":[{"n":1}]}`: `unknown argument "items[0].n"`,
}

func TestArgumentsAreCoercedButTextIsNeverTouched(t *testing.T) {
	for arguments, want := range accepted {
		var got input
		if err := schema.Decode(json.RawMessage(arguments), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, %v", arguments, got, err)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for arguments, want := range refused {
		if err := schema.Decode(json.RawMessage(arguments), new(input)); !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", arguments, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for arguments := range accepted {
		f.Add([]byte(arguments))
	}
	for arguments := range refused {
		f.Add([]byte(arguments))
	}
	f.Fuzz(func(t *testing.T, arguments []byte) {
		var first, second input
		if err := schema.Decode(arguments, &first); err != nil {
			if !fault.Is(err, fault.InvalidArgument) {
				t.Fatalf("an error of the wrong kind: %v", err)
			}
			return
		}
		plain, _ := json.Marshal(first)
		if err := schema.Decode(plain, &second); err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("%s decodes as %+v, and then as %+v (%v)", arguments, first, second, err)
		}
	})
}
