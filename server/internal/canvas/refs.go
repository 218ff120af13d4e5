package canvas

import (
	"errors"
	"fmt"
	"strings"
)

// Ref is a string of a canvas that can be searched or can name another file.
type Ref struct {
	Node       string // id of the node, or of the edge for an edge's label
	Field      string // text, file, background, label or url
	Value      string // decoded
	Subpath    string // of a file node, with its '#'
	Line       int    // in the file, from 1
	Start, End int    // the JSON string literal, quotes included
}

// Refs lists those strings of every node, and every edge's label, in file order.
func Refs(text string) ([]Ref, error) {
	root, err := readRoot(text)
	if err != nil {
		return nil, err
	}
	var refs []Ref
	line, counted := 1, 0
	for _, list := range root.members {
		if list.key != "nodes" && list.key != "edges" {
			continue
		}
		if seen, _ := root.get(list.key); seen.start != list.start {
			continue
		}
		for _, item := range list.members {
			id := item.text("id")
			for _, field := range item.members {
				if field.kind != kindString || !isRefField(list.key, field.key) {
					continue
				}
				line += strings.Count(text[counted:field.start], "\n")
				counted = field.start
				ref := Ref{Node: id, Field: field.key, Value: unquote(field.raw), Line: line, Start: field.start, End: field.end()}
				if field.key == "file" {
					ref.Subpath = item.text("subpath")
				}
				refs = append(refs, ref)
			}
		}
	}
	return refs, nil
}

// ReplaceSubpaths passes the subpath of each file node whose file matches
// through replace. Every other byte stays, and so does a canvas that is not valid.
func ReplaceSubpaths(text string, matches func(file string) bool, replace func(subpath string) (string, error)) (string, error) {
	root, _ := readRoot(text)
	nodes, _ := root.get("nodes")
	var out strings.Builder
	done := 0
	for _, node := range nodes.members {
		field, ok := node.get("subpath")
		if !ok || field.kind != kindString || node.text("file") == "" || !matches(node.text("file")) {
			continue
		}
		old := unquote(field.raw)
		subpath, err := replace(old)
		if err != nil {
			return "", err
		}
		if subpath != old {
			out.WriteString(text[done:field.start] + Quote(subpath))
			done = field.end()
		}
	}
	return out.String() + text[done:], nil
}

func isRefField(list, key string) bool {
	switch key {
	case "text", "file", "background", "url":
		return list == "nodes"
	}
	return key == "label"
}

// readRoot reads a canvas down to the fields of its nodes and edges. A blank
// file, which is how Obsidian starts a canvas, has no members.
func readRoot(text string) (value, error) {
	if isBlank(text) {
		return value{kind: kindObject}, nil
	}
	root, err := readJSON(text, 3)
	if err == nil && root.kind != kindObject {
		err = errors.New(`a canvas is a JSON object with "nodes" and "edges", and this is another kind of value`)
	}
	return root, err
}

func isBlank(text string) bool {
	return strings.TrimLeft(strings.TrimPrefix(text, bom), " \t\r\n") == ""
}

// Quote returns value as a JSON string literal, escaping only what Obsidian does.
func Quote(value string) string {
	var b strings.Builder
	b.Grow(len(value) + 2)
	b.WriteByte('"')
	for _, c := range value {
		if short := strings.IndexRune("\"\\\b\f\n\r\t", c); short >= 0 {
			b.WriteByte('\\')
			b.WriteByte(`"\bfnrt`[short])
		} else if c < ' ' {
			fmt.Fprintf(&b, `\u%04x`, c)
		} else {
			b.WriteRune(c)
		}
	}
	b.WriteByte('"')
	return b.String()
}
