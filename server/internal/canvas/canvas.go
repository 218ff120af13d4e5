// Package canvas reads and edits JSON Canvas files. An edit returns the file's text
// with only the values concerned replaced: unknown fields, key order, number
// spelling, spacing, line endings and a BOM all stay as they were.
package canvas

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas/layout"
)

// Empty is a canvas with nothing on it, as Obsidian writes one.
const Empty = "{\n\t\"nodes\":[],\n\t\"edges\":[]\n}"

// Kinds of refusal, for errors.Is. Any other error means that the input is invalid,
// or comes from Files.
var (
	ErrIDTaken   = errors.New("the id is taken")
	ErrNoSuchID  = errors.New("no such id")
	ErrAmbiguous = errors.New("the id is repeated")
	ErrTooLarge  = errors.New("too large")
)

// refusal has one of those kinds, and its own wording.
type refusal struct {
	kind error
	text string
}

func (r refusal) Error() string { return r.text }
func (r refusal) Unwrap() error { return r.kind }

func refuse(kind error, format string, args ...any) error {
	return refusal{kind, fmt.Sprintf(format, args...)}
}

// Canvas is a parsed file. Its edits return new text and leave it unchanged.
type Canvas struct {
	original     string
	text         string // the original, or Empty in place of one that has no members
	root         value
	nodes, edges list
	style        style
	boxes        func() []layout.Rect // of the nodes
}

// list is the "nodes" or the "edges" of a canvas.
type list struct {
	noun  string // "node" or "edge"
	value value
	items []value // none unless value is an array
	byID  map[string][]int
}

func (l list) key() string { return l.noun + "s" }

// broken reports whether the list's key holds something that is not a list.
func (l list) broken() bool { return l.value.kind != kindArray && l.value.kind != kindNull }

// Parse reads a canvas. It fails only if text is neither blank nor a JSON object;
// lesser faults are left to Problems.
func Parse(text string) (*Canvas, error) {
	root, err := readRoot(text)
	if err != nil {
		return nil, err
	}
	c := &Canvas{original: text, text: text, root: root}
	if len(root.members) == 0 {
		empty := Empty
		if strings.Contains(text, "\r\n") {
			empty = strings.ReplaceAll(Empty, "\n", "\r\n")
		}
		if isBlank(text) {
			c.text = strings.TrimRight(text, " \t\r\n") + empty
		} else {
			c.text = text[:root.start] + empty + text[root.end():]
		}
		if c.root, err = readRoot(c.text); err != nil {
			return nil, err
		}
	}
	c.nodes, c.edges = c.readList("node"), c.readList("edge")
	c.style = detectStyle(c.root, slices.Concat(c.nodes.items, c.edges.items))
	c.boxes = sync.OnceValue(func() []layout.Rect {
		boxes := make([]layout.Rect, len(c.nodes.items))
		for i, item := range c.nodes.items {
			boxes[i] = shape(Object{item.members}).Rect
		}
		return boxes
	})
	return c, nil
}

func (c *Canvas) readList(noun string) list {
	l := list{noun: noun, byID: map[string][]int{}}
	if l.value, _ = c.root.get(l.key()); l.value.kind != kindArray {
		return l
	}
	for i, m := range l.value.members {
		l.items = append(l.items, m.value)
		if id := m.text("id"); id != "" {
			l.byID[id] = append(l.byID[id], i)
		}
	}
	return l
}

// Nodes returns the nodes with all their fields.
func (c *Canvas) Nodes() []Object { return c.nodes.objects() }

// Edges returns the edges with all their fields.
func (c *Canvas) Edges() []Object { return c.edges.objects() }

func (l list) objects() []Object {
	objects := make([]Object, 0, len(l.items))
	for _, item := range l.items {
		if item.kind == kindObject {
			objects = append(objects, objectOf(item))
		}
	}
	return objects
}

// extra returns the root's other keys, along with a "nodes" or "edges" that is not a list.
func (c *Canvas) extra() Object {
	extra := objectOf(c.root)
	for _, l := range []list{c.nodes, c.edges} {
		if !l.broken() {
			extra.remove(l.key())
		}
	}
	return extra
}

// listEdit gathers the changes to one list.
type listEdit struct {
	list
	changed map[int]Object   // the whole new state of old items
	removed map[int]bool     // old items
	before  map[int][]Object // new items, by the old item that they precede; len(items) is the end
}

func (l list) edit() *listEdit {
	return &listEdit{list: l, changed: map[int]Object{}, removed: map[int]bool{}, before: map[int][]Object{}}
}

// write returns the file's text with the edits made.
func (c *Canvas) write(edits ...*listEdit) string {
	top := margin(c.style.newline)
	slots := c.root.slots()
	for _, e := range edits {
		if len(e.changed)+len(e.removed)+len(e.before) == 0 {
			continue
		}
		text := c.style.writeList(e, c.style.inside(c.root, top))
		i := slices.IndexFunc(c.root.members, func(m member) bool { return m.start == e.value.start })
		if i < 0 {
			slots = append(slots, slot{old: added, key: e.key(), text: text})
		} else {
			slots[i].text = text
		}
	}
	text := c.text[:c.root.start] + c.style.rewrite(c.root, top, slots) + c.text[c.root.end():]
	if text == c.text {
		return c.original
	}
	return text
}

func (s style) writeList(e *listEdit, own margin) string {
	array := e.value
	if array.kind != kindArray {
		array = value{kind: kindArray, raw: "[]"}
	}
	inner := s.inside(array, own)
	var slots []slot
	for i := range len(e.items) + 1 {
		for _, item := range e.before[i] {
			slots = append(slots, slot{old: added, text: s.render(item.value(), inner)})
		}
		if state, ok := e.changed[i]; ok {
			slots = append(slots, slot{old: i, text: s.writeItem(e.items[i], state, inner)})
		} else if i < len(e.items) && !e.removed[i] {
			slots = append(slots, slot{old: i, text: e.items[i].raw})
		}
	}
	return s.rewrite(array, own, slots)
}

// writeItem brings an old node or edge to a new state, touching only the fields
// whose values differ.
func (s style) writeItem(old value, state Object, own margin) string {
	inner := s.inside(old, own)
	places := make(map[string][]int, len(old.members))
	for i, m := range old.members {
		places[m.key] = append(places[m.key], i)
	}
	slots := old.slots()
	kept, after := make([]bool, len(slots)), make([][]slot, len(slots)+1)
	previous := -1
	for _, f := range state.fields {
		if len(places[f.key]) == 0 {
			after[previous+1] = append(after[previous+1], slot{old: added, key: f.key, text: s.render(f.value, inner)})
			continue
		}
		for _, previous = range places[f.key] {
			kept[previous] = true
		}
		if !equal(old.members[previous].value, f.value) {
			slots[previous].text = s.render(f.value, inner)
		}
	}
	result := after[0]
	for i, slot := range slots {
		if kept[i] {
			result = append(result, slot)
		}
		result = append(result, after[i+1]...)
	}
	return s.rewrite(old, own, result)
}
