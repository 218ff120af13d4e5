package query

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// Value is nil, a bool, a float64, a string, a []Value or an Object. While a
// query runs it may also be one of that language's own types.
type Value = any

// Object is a mapping that keeps its order.
type Object []Field

// Field is an entry of an Object.
type Field struct {
	Name  string
	Value Value
}

// Get finds a field by its exact name.
func (o Object) Get(name string) (Value, bool) {
	for i := range o {
		if o[i].Name == name {
			return o[i].Value, true
		}
	}
	return nil, false
}

// MarshalJSON writes the fields in order.
func (o Object) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	out.WriteByte('{')
	for i, field := range o {
		if i > 0 {
			out.WriteByte(',')
		}
		if err := encoder.Encode(field.Name); err != nil {
			return nil, err
		}
		out.WriteByte(':')
		if err := encoder.Encode(field.Value); err != nil {
			return nil, err
		}
	}
	out.WriteByte('}')
	return out.Bytes(), nil
}

// FromProperties gives a note's frontmatter as values.
func FromProperties(properties markdown.Properties) Object {
	object := make(Object, len(properties))
	for i, property := range properties {
		object[i] = Field{Name: property.Name, Value: fromProperty(property.Value)}
	}
	return object
}

func fromProperty(value markdown.Value) Value {
	switch value.Kind {
	case markdown.Null:
		return nil
	case markdown.Bool:
		return value.Text == "true"
	case markdown.Number:
		// As in note_read, a number such as the postcode 01234 stays text.
		written, _ := value.MarshalJSON()
		if n, err := strconv.ParseFloat(string(written), 64); err == nil {
			return n
		}
	case markdown.List:
		items := make([]Value, len(value.Items))
		for i, item := range value.Items {
			items[i] = fromProperty(item)
		}
		return items
	case markdown.Map:
		return FromProperties(value.Fields)
	}
	return value.Text
}
