package markdown

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// Limits that keep time and memory in line with the size of a note.
const (
	maxFrontmatter = 1 << 20 // bytes
	maxNesting     = 64
	maxAliased     = 1 << 20 // bytes that aliases may repeat, counting a value as at least aliasedValue
	aliasedValue   = 16
)

var errTooDeep = fmt.Errorf("values are nested more than %d deep", maxNesting)

// node is a YAML value and where it is written. An alias shares its anchor's node, but for span.
type node struct {
	value    Value
	span     Span // as written here, anchor and tag included; empty for a missing value
	source   Span // the text that spells the value
	line     int
	block    bool    // an indented list or map
	children []*node // a list's items or a map's values
	keys     []*node
	weight   int // its size with aliases expanded
	height   int
}

// treeBuilder adds byte offsets to yaml.v3's nodes, which know only where they start.
type treeBuilder struct {
	text    string // the note up to the end of the YAML
	cursor  *text.YAMLCursor
	anchors map[*yaml.Node]*node
	aliased int
}

// parseYAML reads frontmatter. The root it returns is a map.
func parseYAML(note string, span Span) (*node, error) {
	if span.End-span.Start > maxFrontmatter {
		return nil, fmt.Errorf("it is larger than %d bytes", maxFrontmatter)
	}
	// The added line makes the parser's line numbers those of the note.
	decoder := yaml.NewDecoder(strings.NewReader("\n" + span.In(note)))
	var document, extra yaml.Node
	empty := &node{value: Value{Kind: Map}, block: true}
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return empty, nil
	} else if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if err := decoder.Decode(&extra); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the end of the properties")
	}
	note = note[:span.End]
	b := treeBuilder{text: note, cursor: text.NewYAMLCursor(note, span.Start, 2), anchors: map[*yaml.Node]*node{}}
	root, err := b.build(document.Content[0], 0)
	if err == nil && root.value.Kind != Map {
		return nil, errors.New(`it must be a map of "name: value" lines`)
	}
	return root, err
}

func (b *treeBuilder) build(y *yaml.Node, depth int) (*node, error) {
	if depth > maxNesting {
		return nil, errTooDeep
	}
	start := b.cursor.Seek(y.Line, y.Column)
	if y.Kind == yaml.AliasNode {
		return b.alias(y, start, depth)
	}
	n := &node{line: y.Line, weight: aliasedValue + len(y.Value)}
	content := start
	if y.Anchor != "" || y.Style&yaml.TaggedStyle != 0 || y.Kind == yaml.ScalarNode {
		content = b.skipAnchorAndTag(start, y.Kind == yaml.ScalarNode && y.Value == "" && y.Style&^yaml.TaggedStyle == 0)
	}
	n.source = Span{content, content}
	if y.Kind == yaml.ScalarNode {
		n.value, n.source.End = scalarValue(y), b.scalarEnd(y, content)
	} else if err := b.collection(n, y, depth); err != nil {
		return nil, err
	}
	n.span = Span{start, n.source.End}
	if y.Anchor != "" {
		b.anchors[y] = n
	}
	return n, nil
}

func (b *treeBuilder) alias(y *yaml.Node, start, depth int) (*node, error) {
	anchor := b.anchors[y.Alias]
	if anchor == nil {
		return nil, fmt.Errorf("the anchor %q contains itself", y.Value)
	}
	if b.aliased += anchor.weight; b.aliased > maxAliased {
		return nil, fmt.Errorf("its aliases repeat more than %d bytes", maxAliased)
	}
	if depth+anchor.height > maxNesting {
		return nil, errTooDeep
	}
	n := *anchor
	n.span, n.block = Span{start, min(start+1+len(y.Value), len(b.text))}, false
	return &n, nil
}

func (b *treeBuilder) collection(n *node, y *yaml.Node, depth int) error {
	n.value.Kind, n.block = List, y.Style&yaml.FlowStyle == 0
	if y.Kind == yaml.MappingNode {
		n.value.Kind = Map
	}
	for i, content := range y.Content {
		child, err := b.build(content, depth+1)
		if err != nil {
			return err
		}
		n.weight, n.height = n.weight+child.weight, max(n.height, child.height+1)
		if n.block || child.span.Start < child.span.End {
			n.source.End = max(n.source.End, child.span.End)
		}
		switch {
		case n.value.Kind == List:
			n.children, n.value.Items = append(n.children, child), append(n.value.Items, child.value)
		case i%2 == 0:
			n.keys = append(n.keys, child)
		default:
			name := y.Content[i-1].Value
			if y.Content[i-1].Kind != yaml.ScalarNode {
				name = n.keys[i/2].source.In(b.text)
			}
			n.children, n.value.Fields = append(n.children, child), append(n.value.Fields, Property{name, child.value})
		}
	}
	// The pair in "[a: b]" is a flow map without braces.
	if opener := byteAt(b.text, n.source.Start); !n.block && (opener == '{' || opener == '[' && n.value.Kind == List) {
		n.source.End = min(b.skipFiller(max(n.source.End, n.source.Start+1), ",:?")+1, len(b.text))
	}
	// YAML reads a template's {{date}} as a map in a map. People mean the text.
	if raw := n.source.In(b.text); strings.HasPrefix(raw, "{{") && strings.HasSuffix(raw, "}}") {
		n.value, n.children, n.keys = Value{Kind: Text, Text: raw}, nil, nil
	}
	return n.value.Fields.checkUnique()
}

func scalarValue(y *yaml.Node) Value {
	if y.Style == 0 || y.Style == yaml.TaggedStyle && y.Tag != "!!str" {
		return plainValue(y.Value)
	}
	return Value{Kind: Text, Text: y.Value}
}

func (b *treeBuilder) scalarEnd(y *yaml.Node, i int) int {
	text := b.text
	if y.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		mark := byteAt(text, i)
		for i++; i < len(text); i++ {
			if mark == '"' && text[i] == '\\' || mark == '\'' && strings.HasPrefix(text[i:], "''") {
				i++
			} else if text[i] == mark {
				return i + 1
			}
		}
		return len(text)
	}
	end := i
	if y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		end = skip(text, i, func(c byte) bool { return !isSpace(c) })
		_, i = lineEnd(text, i)
	}
	// Folding changes only white space, so the other bytes can be counted off.
	for j := range len(y.Value) {
		if !isSpace(y.Value[j]) {
			i = min(skip(text, i, isSpace)+1, len(text))
			end = i
		}
	}
	return end
}

// skipAnchorAndTag returns where the value at i starts, or where it would if it is missing.
func (b *treeBuilder) skipAnchorAndTag(i int, missing bool) int {
	end := i
	for c := byteAt(b.text, i); c == '&' || c == '!'; c = byteAt(b.text, i) {
		end = skip(b.text, i, func(c byte) bool { return !isSpace(c) && strings.IndexByte(",]}", c) < 0 })
		if i = b.skipFiller(end, ""); missing {
			i = skip(b.text, end, isBlank)
		}
	}
	if missing {
		return end
	}
	return i
}

// skipFiller skips white space, comments and the bytes in also.
func (b *treeBuilder) skipFiller(i int, also string) int {
	for {
		i = skip(b.text, i, func(c byte) bool { return isSpace(c) || strings.IndexByte(also, c) >= 0 })
		if byteAt(b.text, i) != '#' {
			return i
		}
		_, i = lineEnd(b.text, i)
	}
}

// decodeScalar reads one quoted scalar.
func decodeScalar(raw string) (value string, ok bool) {
	err := yaml.Unmarshal([]byte(raw), &value)
	return value, err == nil
}
