package server_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/schema"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

//go:generate go test . -run Generated -update

var update = flag.Bool("update", false, "rewrite the generated files instead of checking them")

// published is a tool as tools/list gives it.
type published struct {
	Name         string          `json:"name"`
	Description  string          `json:"description"`
	Annotations  map[string]bool `json:"annotations"`
	InputSchema  json.RawMessage `json:"inputSchema"`
	OutputSchema json.RawMessage `json:"outputSchema"`
}

func publishedTools(t *testing.T, preset string, eval bool) (tools []published, listBytes int) {
	t.Helper()
	v := vaulttest.New(t, "files", nil, func(c *server.Config) { c.Preset, c.Eval.Enabled = preset, eval })
	raw, failure := v.Request("tools/list", vaulttest.Args{})
	var list struct{ Tools []published }
	if err := json.Unmarshal(raw, &list); err != nil {
		t.Fatal(err, failure)
	}
	return list.Tools, len(raw)
}

// parseSchema fails on any keyword, or form of one, outside the portable few.
func parseSchema(t *testing.T, raw json.RawMessage) *schema.Schema {
	t.Helper()
	if _, err := vaulttest.CompileSchema(raw); err != nil {
		t.Fatal(err)
	}
	var parsed schema.Schema
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&parsed); err != nil || parsed.Type != "object" || parsed.Properties == nil {
		t.Fatalf("not a flat object with properties (%v): %s", err, raw)
	}
	return &parsed
}

func TestEverySchemaIsOneThatAllClientsAccept(t *testing.T) {
	t.Parallel()
	tools, _ := publishedTools(t, "extended", true)
	for _, tool := range tools {
		var lint func(where string, s *schema.Schema, input bool)
		lint = func(where string, s *schema.Schema, input bool) {
			switch {
			case s.Type == "":
				t.Errorf("%s has no type", where)
			case s.Type == "array" && s.Items == nil:
				t.Errorf("%s is an array without items", where)
			case s.Type == "array":
				lint(where+"[]", s.Items, input)
			case s.Type == "object" && input && where != tool.Name && len(s.Properties) == 0:
				t.Errorf("%s is an object with no declared field", where)
			case slices.Contains(s.Enum, ""):
				t.Errorf("%s has an empty choice", where)
			}
			for _, name := range s.Required {
				if s.Properties[name] == nil {
					t.Errorf("%s requires %s, which it does not define", where, name)
				}
			}
			for name, member := range s.Properties {
				lint(where+"."+name, member, input)
			}
		}
		input := parseSchema(t, tool.InputSchema)
		lint(tool.Name, input, true)
		lint(tool.Name+" result", parseSchema(t, tool.OutputSchema), false)

		hints := slices.Sorted(maps.Keys(tool.Annotations))
		if !slices.Equal(hints, []string{"destructiveHint", "idempotentHint", "openWorldHint", "readOnlyHint"}) {
			t.Errorf("%s has the annotations %q", tool.Name, hints)
		}
		if previews := input.Properties["dryRun"] != nil; previews == tool.Annotations["readOnlyHint"] {
			t.Errorf("%s: dryRun must be taken by exactly the tools that are not read-only", tool.Name)
		}
	}
}

func TestTheDefaultListIsThe42WithinItsBudget(t *testing.T) {
	t.Parallel()
	tools, listBytes := publishedTools(t, server.DefaultConfig().Preset, false)
	forModel := 0
	for _, tool := range tools {
		forModel += len(tool.Description) + len(tool.InputSchema)
	}
	t.Logf("%d bytes, of which %d are descriptions and input schemas", listBytes, forModel)
	if len(tools) != 42 || listBytes >= 48_000 || forModel >= 28_000 {
		t.Errorf("got %d tools; want 42, in under 48,000 and 28,000 bytes", len(tools))
	}
}

func TestTheExtendedListIsWithinItsBudget(t *testing.T) {
	t.Parallel()
	_, listBytes := publishedTools(t, "extended", true)
	if t.Logf("%d bytes", listBytes); listBytes >= 72_000 {
		t.Error("want under 72,000 bytes")
	}
}

// A line that leaves this file breaks some program written against a release.
func TestGeneratedSurfaceIsCurrent(t *testing.T) {
	t.Parallel()
	tools, _ := publishedTools(t, "extended", true)
	var out bytes.Buffer
	for _, tool := range tools {
		var list func(where string, s *schema.Schema, required bool)
		list = func(where string, s *schema.Schema, required bool) {
			out.WriteString(where + " " + typeOf(s))
			if required {
				out.WriteString(" required")
			}
			out.WriteString("\n")
			for s.Items != nil {
				s = s.Items
			}
			for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
				list(where+"."+name, s.Properties[name], slices.Contains(s.Required, name))
			}
		}
		list(tool.Name+" in", parseSchema(t, tool.InputSchema), false)
		list(tool.Name+" out", parseSchema(t, tool.OutputSchema), false)
	}
	checkGenerated(t, "testdata/surface.txt", out.Bytes())
}

func checkGenerated(t *testing.T, path string, want []byte) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, want, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is out of date (%v); run `task generate` and review the difference", path, err)
	}
}
