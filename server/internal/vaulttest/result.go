package vaulttest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/tools"
)

// Result is a tool's answer.
type Result struct {
	t    T
	JSON json.RawMessage
}

// NewResult wraps an answer that came by another way than Call.
func NewResult(t T, text string) Result { return Result{t: t, JSON: []byte(text)} }

// Decode unmarshals the result.
func (r Result) Decode(into any) {
	r.t.Helper()
	if err := json.Unmarshal(r.JSON, into); err != nil {
		r.t.Fatalf("%v", err)
	}
}

// Get returns the value at a dotted path such as "changes.0.diff": a string as
// it is, anything else as JSON, and "" if there is none.
func (r Result) Get(path string) string { return strings.Join(r.All(path), "\n") }

// All is Get for a path in which "*" stands for each item, as in "notes.*.path".
func (r Result) All(path string) []string { return pick(r.JSON, strings.Split(path, ".")) }

// Want fails the test unless All gives exactly these values.
func (r Result) Want(path string, want ...string) Result {
	r.t.Helper()
	if got := r.All(path); !slices.Equal(got, want) {
		r.t.Fatalf("%s is %.2000q, want %.2000q in %.2000s", path, got, want, r.JSON)
	}
	return r
}

func pick(raw json.RawMessage, path []string) (values []string) {
	if raw == nil {
		return nil
	}
	if len(path) == 0 {
		text := string(raw)
		_ = json.Unmarshal(raw, &text)
		return []string{text}
	}
	var (
		items   []json.RawMessage
		members map[string]json.RawMessage
	)
	if json.Unmarshal(raw, &items) != nil {
		_ = json.Unmarshal(raw, &members)
		return pick(members[path[0]], path[1:])
	}
	for i, item := range items {
		if path[0] == "*" || path[0] == strconv.Itoa(i) {
			values = append(values, pick(item, path[1:])...)
		}
	}
	return values
}

var outputSchemas sync.Map

func checkSchema(name string, result any) error {
	compiled, known := outputSchemas.Load(name)
	if !known {
		all := tools.All()
		raw, err := json.Marshal(all[slices.IndexFunc(all, func(tool *tools.Tool) bool { return tool.Name == name })].OutputSchema())
		if err != nil {
			return err
		}
		if compiled, err = CompileSchema(raw); err != nil {
			return err
		}
		outputSchemas.Store(name, compiled)
	}
	return compiled.(*jsonschema.Schema).Validate(result)
}

// CompileSchema compiles a published JSON Schema.
func CompileSchema(raw []byte) (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("mem:///schema.json", document); err != nil {
		return nil, fmt.Errorf("schema: %w", err)
	}
	return compiler.Compile("mem:///schema.json")
}
