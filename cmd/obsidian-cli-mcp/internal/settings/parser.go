package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// What aliases may add to a file.
const (
	maxExpandedBytes = 1 << 20
	maxMergeDepth    = 16
)

// parser is a koanf.Parser that checks YAML against server.Config while line
// numbers are still known. koanf's own would lose the difference between a key
// with no value and no key, read a bare 30 as 30 nanoseconds, and turn a rule
// for the folder 01.10 into one for 1.1, which hides nothing.
type parser struct{}

func (parser) Marshal(values map[string]any) ([]byte, error) { return yaml.Marshal(values) }

func (parser) Unmarshal(data []byte) (map[string]any, error) {
	root, err := document(data)
	if err != nil || root == nil {
		return map[string]any{}, err
	}
	w := walker{budget: maxExpandedBytes}
	return w.mapping(root, configType(), "")
}

// document returns the file's one YAML document, or nil if it has none.
func document(data []byte) (*yaml.Node, error) {
	data, err := toUTF8(data)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return nil, err
	}
	var root *yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var doc yaml.Node
		switch err := decoder.Decode(&doc); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, fmt.Errorf("not valid YAML: %s; %s", strings.TrimPrefix(err.Error(), "yaml: "), syntaxHint(data))
		case len(doc.Content) == 0 || isNull(doc.Content[0]):
		case root != nil:
			return nil, fmt.Errorf("line %d: a second YAML document begins here; remove the --- line", doc.Line)
		default:
			root = doc.Content[0]
		}
	}
}

func syntaxHint(data []byte) string {
	for line := range bytes.Lines(data) {
		switch {
		case bytes.HasPrefix(line, []byte("```")):
			return "remove the ``` lines"
		case bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")):
			return "indent with spaces, not tabs"
		}
	}
	return "check the indentation, and put globs and Windows paths in 'single quotes'"
}

// walker converts nodes to plain values, guided by the Go type that each is for.
type walker struct{ budget int }

// visit follows an alias and charges for the node.
func (w *walker) visit(node *yaml.Node) (*yaml.Node, error) {
	line := node.Line
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if w.budget -= 4 + len(node.Value); w.budget < 0 {
		return nil, fmt.Errorf("line %d: aliases expand the settings past %d MiB; use fewer", line, maxExpandedBytes>>20)
	}
	return node, nil
}

func (w *walker) value(node *yaml.Node, f field, key string) (any, error) {
	switch f.typ.Kind() {
	case reflect.Struct, reflect.Map:
		return w.mapping(node, f.typ, key)
	case reflect.Slice:
		return w.list(node, f.typ.Elem(), key)
	}
	value, err := scalar(node, f)
	if err != nil {
		return nil, errorAt(node, key, err)
	}
	return value, nil
}

func (w *walker) list(node *yaml.Node, elem reflect.Type, key string) ([]any, error) {
	if node.Kind != yaml.SequenceNode {
		return nil, errorAt(node, key, expected("a list, such as [a, b]", node))
	}
	items := make([]any, len(node.Content))
	for i, item := range node.Content {
		item, err := w.visit(item)
		if err != nil {
			return nil, err
		}
		itemKey := fmt.Sprintf("%s[%d]", key, i)
		if isNull(item) || item.ShortTag() == "!!str" && strings.TrimSpace(item.Value) == "" {
			return nil, errorAt(item, itemKey, errors.New("the item is empty; remove it, or put it in quotes if it is ~ or starts with #"))
		}
		if items[i], err = w.value(item, field{typ: elem}, itemKey); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// mapping converts a node for a struct, or for a map whose keys the user names.
func (w *walker) mapping(node *yaml.Node, t reflect.Type, key string) (map[string]any, error) {
	entries, err := w.entries(node, key, 0)
	if err != nil {
		return nil, err
	}
	values := map[string]any{}
	for _, e := range entries {
		name := e.key.Value
		var f field
		if t.Kind() == reflect.Map {
			f.typ = t.Elem()
		} else if known, ok := fieldNamed(t, name); ok {
			f = known
		} else {
			return nil, errorAt(e.key, "", unknownKey(t, key, name))
		}
		switch {
		case !isNull(e.value):
			if values[name], err = w.value(e.value, f, join(key, name)); err != nil {
				return nil, err
			}
		case f.restrictsByPresence():
			return nil, errorAt(e.key, join(key, name), errors.New("the list has no value; write [] to allow nothing, or remove the key to allow everything"))
		case t.Kind() == reflect.Map:
			values[name] = map[string]any{}
		}
	}
	return values, nil
}

type entry struct{ key, value *yaml.Node }

// entries lists a mapping's own pairs, then those that << merges into it.
func (w *walker) entries(node *yaml.Node, key string, depth int) ([]entry, error) {
	if node.Kind != yaml.MappingNode {
		return nil, errorAt(node, key, expected("keys with values, such as name: value", node))
	}
	if depth > maxMergeDepth {
		return nil, errorAt(node, key, fmt.Errorf("<< is nested more than %d deep, or merges itself", maxMergeDepth))
	}
	var entries []entry
	var merged []*yaml.Node
	lines := map[string]int{}
	for i := 0; i < len(node.Content); i += 2 {
		name, err := w.visit(node.Content[i])
		if err != nil {
			return nil, err
		}
		value, err := w.visit(node.Content[i+1])
		if err != nil {
			return nil, err
		}
		if name.Kind != yaml.ScalarNode {
			return nil, errorAt(name, key, expected("a name as the key", name))
		}
		if first, ok := lines[name.Value]; ok {
			return nil, errorAt(name, join(key, name.Value), fmt.Errorf("already set on line %d; keep one of the two", first))
		}
		lines[name.Value] = name.Line
		switch {
		case name.ShortTag() != "!!merge":
			entries = append(entries, entry{name, value})
		case value.Kind == yaml.SequenceNode:
			merged = value.Content
		default:
			merged = []*yaml.Node{value}
		}
	}
	for _, source := range merged {
		source, err := w.visit(source)
		if err != nil {
			return nil, err
		}
		more, err := w.entries(source, key, depth+1)
		if err != nil {
			return nil, err
		}
		for _, e := range more {
			if _, ok := lines[e.key.Value]; !ok {
				lines[e.key.Value] = e.key.Line
				entries = append(entries, e)
			}
		}
	}
	return entries, nil
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

func errorAt(node *yaml.Node, key string, err error) error {
	if key == "" {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	return fmt.Errorf("line %d: %s: %w", node.Line, strings.Trim(quote(key), `"`), err)
}
