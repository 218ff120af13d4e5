package canvas

import (
	"encoding/json"
	"unicode/utf8"
)

// Page is as much of a canvas as fits in one result.
type Page struct {
	Nodes    []Object  `json:"nodes"`
	Edges    []Object  `json:"edges"`
	Extra    Object    `json:"extra"`
	Problems []Problem `json:"problems"`
	Part     *Part     `json:"part,omitempty"`
	Total    int       `json:"total"` // nodes and edges in the whole file
}

// Part is a piece of an item too large for one page. It is kept apart from the whole
// items, so that nobody writes a shortened card back.
type Part struct {
	Of   string `json:"of"` // node, edge, extra or problem
	JSON string `json:"json"`
	Last bool   `json:"last"`
}

// Position is where a page starts: an item, and a byte within its JSON.
type Position struct{ Item, Offset int }

type entry struct {
	of      string
	object  Object
	problem Problem
}

func (e entry) encode() []byte {
	var v any = e.object
	if e.of == "problem" {
		v = e.problem
	}
	data, _ := json.Marshal(v) // both types always encode
	return data
}

// entries puts problems last: they depend on other files, and so can change between
// two pages without the canvas changing.
func (c *Canvas) entries(exists func(path string) bool) (entries []entry, items int) {
	for _, node := range c.Nodes() {
		entries = append(entries, entry{of: "node", object: node})
	}
	for _, edge := range c.Edges() {
		entries = append(entries, entry{of: "edge", object: edge})
	}
	items = len(entries)
	if extra := c.extra(); len(extra.fields) > 0 {
		entries = append(entries, entry{of: "extra", object: extra})
	}
	for _, problem := range c.Problems(exists) {
		entries = append(entries, entry{of: "problem", problem: problem})
	}
	return entries, items
}

// Page returns at most limit nodes and edges, in about room bytes of JSON at most,
// and where the next page starts. That is the zero Position after the last page.
func (c *Canvas) Page(from Position, limit, room int, exists func(path string) bool) (Page, Position) {
	entries, items := c.entries(exists)
	page := Page{Nodes: []Object{}, Edges: []Object{}, Problems: []Problem{}, Total: items}
	for i := max(from.Item, 0); i < len(entries); i++ {
		e, first := entries[i], i == from.Item
		data := e.encode()
		if first && (from.Offset > 0 || len(data) >= room) {
			start := min(max(from.Offset, 0), len(data))
			end := start + fitting(data[start:], room)
			page.Part = &Part{Of: e.of, JSON: string(data[start:end]), Last: end == len(data)}
			switch {
			case !page.Part.Last:
				return page, Position{i, end}
			case i+1 < len(entries):
				return page, Position{Item: i + 1}
			}
			break
		}
		if room -= len(data) + 1; !first && (room < 0 || i < items && i-from.Item >= limit) {
			return page, Position{Item: i}
		}
		switch e.of {
		case "node":
			page.Nodes = append(page.Nodes, e.object)
		case "edge":
			page.Edges = append(page.Edges, e.object)
		case "extra":
			page.Extra = e.object
		default:
			page.Problems = append(page.Problems, e.problem)
		}
	}
	return page, Position{}
}

// fitting returns how many bytes of compact JSON fit in room once quoted as a
// string: whole characters, and at least one.
func fitting(data []byte, room int) (n int) {
	for n < len(data) {
		_, size := utf8.DecodeRune(data[n:])
		if room -= size; data[n] == '"' || data[n] == '\\' {
			room--
		}
		if room < 0 && n > 0 {
			break
		}
		n += size
	}
	return n
}
