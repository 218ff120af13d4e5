package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

const docs = "../../../../docs"

func readDoc(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(docs, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestPublishedSchemaIsCurrent(t *testing.T) {
	want, err := Schema()
	if err != nil || readDoc(t, "settings.schema.json") != string(want) {
		t.Errorf("docs/settings.schema.json is out of date; run task generate (error: %v)", err)
	}
}

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(readDoc(t, "settings.schema.json")))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("settings.json", document); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("settings.json")
	defaults, err := Format(server.DefaultConfig())
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{string(defaults), aliased, "tools: {alow: []}", "tools: {allow: }", "obsidian: {timeout: 30}", "preset: all", "profiles: {a: {vault: b}}"}
	examples, _ := filepath.Glob(filepath.Join(docs, "examples", "*.yaml"))
	for _, path := range examples {
		texts = append(texts, readDoc(t, filepath.Join("examples", filepath.Base(path))))
	}
	for _, text := range texts {
		var value any
		if err := yaml.NewDecoder(strings.NewReader(text)).Decode(&value); err != nil {
			t.Fatal(err)
		}
		_, loadErr := parse(text)
		if schemaErr := schema.Validate(value); (schemaErr == nil) != (loadErr == nil) {
			t.Errorf("%s\nschema: %v\nloader: %v", text, schemaErr, loadErr)
		}
	}
}

func TestManualNamesEveryField(t *testing.T) {
	manual := readDoc(t, "configuration.md")
	var check func(key string, s *schema)
	check = func(key string, s *schema) {
		values, isMap := s.Additional.(*schema)
		switch {
		case isMap:
			check(key+".NAME", values)
		case s.Items != nil && s.Items.Properties != nil:
			check(key+"[]", s.Items)
		case s.Properties == nil && !strings.Contains(manual, "`"+key+"`"):
			t.Errorf("docs/configuration.md does not name `%s`", key)
		}
		for name, property := range s.Properties {
			check(join(key, name), property)
		}
	}
	check("", rootSchema())
}

func TestSamplesInTheManualLoad(t *testing.T) {
	for _, block := range strings.Split(readDoc(t, "configuration.md"), "```yaml\n")[1:] {
		sample, _, _ := strings.Cut(block, "```")
		mustParse(t, sample)
	}
}
