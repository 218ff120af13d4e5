package settings

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

// Format writes config as a settings file that loads to the same values.
func Format(config server.Config) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(nodeFor(reflect.ValueOf(config))); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return bytes.ReplaceAll(out.Bytes(), []byte(noBreakSpace), []byte(`\u00a0`)), err
}

func nodeFor(v reflect.Value) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	add := func(name string, value reflect.Value) {
		node.Content = append(node.Content, nodeFor(reflect.ValueOf(name)), nodeFor(value))
	}
	switch v.Kind() {
	case reflect.Struct:
		for _, f := range fieldsOf(v.Type()) {
			if value := v.Field(f.index); !f.optional || !value.IsZero() {
				add(f.name, value)
			}
		}
	case reflect.Map:
		byName := func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) }
		for _, key := range slices.SortedFunc(slices.Values(v.MapKeys()), byName) {
			add(key.String(), v.MapIndex(key))
		}
	case reflect.Slice:
		node.Kind = yaml.SequenceNode
		for i := range v.Len() {
			node.Content = append(node.Content, nodeFor(v.Index(i)))
		}
	case reflect.String:
		node.SetString(v.String())
		if v.String() == "<<" || startsWithCurlyQuote(v.String()) || strings.Contains(v.String(), noBreakSpace) {
			node.Style = yaml.DoubleQuotedStyle
		}
	default:
		node.Kind, node.Value = yaml.ScalarNode, fmt.Sprint(plain(v))
	}
	return node
}

// plain returns a value as the file spells it: 720h rather than 720h0m0s.
func plain(v reflect.Value) any {
	d, ok := v.Interface().(time.Duration)
	if !ok {
		return v.Interface()
	}
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
