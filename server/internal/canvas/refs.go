package canvas

import (
	"errors"
	"fmt"
	"slices"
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

// SetSubpaths gives file nodes other subpaths, or with "" none. A node is named
// by its number among the Refs whose Field is "file". Every other byte stays.
func SetSubpaths(text string, subpaths map[int]string) string {
	root, _ := readRoot(text)
	nodes, _ := root.get("nodes")
	var out strings.Builder
	done, number := 0, 0
	for _, node := range nodes.members {
		for _, field := range node.members {
			if field.key != "file" || field.kind != kindString {
				continue
			}
			subpath, changes := subpaths[number]
			if start, end, with := subpathEdit(node.value, field, subpath); changes && start >= done {
				out.WriteString(text[done:start] + with)
				done = end
			}
			number++
		}
	}
	return out.String() + text[done:]
}

func subpathEdit(node value, file member, subpath string) (start, end int, with string) {
	for i, field := range slices.Backward(node.members) {
		switch {
		case field.key != "subpath":
		case subpath == "" && i > 0:
			return node.members[i-1].end(), field.end(), ""
		case subpath == "":
			return field.from, node.members[1].from, ""
		default:
			return field.start, field.end(), Quote(subpath)
		}
	}
	return file.end(), file.end(), `,"subpath":` + Quote(subpath)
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
