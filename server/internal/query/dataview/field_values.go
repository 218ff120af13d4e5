package dataview

import (
	"maps"
	"strings"
	"time"
	"unique"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// A valueReader gives the text of fields its types.
type valueReader struct {
	path string // of the note
	zone *time.Location
}

// inline reads an inline field's value: one literal, a list of them, or else text.
func (r valueReader) inline(written string) Value {
	// The value outlives the note's text, and must not hold on to it.
	c := cursor{text: strings.Clone(norm.NFC.String(strings.TrimSpace(written)))}
	if c.done() {
		return nil
	}
	var items []Value
	for {
		item, ok := r.literal(&c)
		if items = append(items, item); ok && c.done() {
			return oneOrList(items)
		}
		if c.skipSpace(); !ok || !c.take(",") {
			return c.text
		}
		if c.skipSpace(); c.done() && len(items) == 1 { // "1," is how a list of one is written
			return items
		}
	}
}

func (r valueReader) literal(c *cursor) (Value, bool) {
	if t, ok := c.date(r.zone); ok {
		return t, true
	}
	if d, ok := c.duration(); ok {
		return d.Normalized(), true
	}
	if s, ok := c.quoted(); ok {
		return s, true
	}
	if tag, ok := c.tag(); ok {
		return tag, true
	}
	if l, ok := c.link(r.path); ok {
		return l, true
	}
	if n, ok := c.number(); ok {
		return n, true
	}
	value, ok := constants[c.name()]
	return value, ok
}

// property types a value of the frontmatter, where any string may be a date, a duration or a link.
func (r valueReader) property(v Value) Value {
	switch v := v.(type) {
	case string:
		c := cursor{text: norm.NFC.String(v)}
		if t, ok := parseDate(v, r.zone); ok {
			return t
		}
		if d, ok := parseDuration(v); ok {
			return d
		}
		if l, ok := c.link(r.path); ok && c.done() {
			return l
		}
		return c.text
	case []Value:
		items := make([]Value, len(v))
		for i, item := range v {
			items[i] = r.property(item)
		}
		return items
	case query.Object:
		object := make(query.Object, len(v))
		for i, field := range v {
			object[i] = query.Field{Name: norm.NFC.String(field.Name), Value: r.property(field.Value)}
		}
		return object
	}
	return v
}

func (r valueReader) typed(fields []inlineField) (typed query.Object) {
	for _, field := range fields {
		typed = append(typed, query.Field{Name: strings.Clone(norm.NFC.String(field.key)), Value: r.inline(field.value)})
	}
	return typed
}

func oneOrList(values []Value) Value {
	if len(values) == 1 {
		return values[0]
	}
	return values
}

// merged makes a list of the values of a repeated key. With twins, each key
// also gets its clean name, unless a field has that already.
func merged(fields query.Object, twins bool) query.Object {
	var names []string
	values := map[string][]Value{}
	add := func(name string, more ...Value) {
		if values[name] == nil {
			names = append(names, name)
		}
		values[name] = append(values[name], more...)
	}
	for _, field := range fields {
		add(field.Name, field.Value)
	}
	if twins {
		written := maps.Clone(values)
		for _, name := range names {
			if clean := cleanName(name); clean != "" && written[clean] == nil {
				add(clean, written[name]...)
			}
		}
	}
	object := make(query.Object, len(names))
	for i, name := range names { // of which notes share one copy, so that a scan of them all reads less memory
		object[i] = query.Field{Name: unique.Make(name).Value(), Value: oneOrList(values[name])}
	}
	return object
}
