// Package schema derives portable JSON Schemas from a tool's Go types, and
// decodes a call's arguments by the same description.
//
// A field is required unless its json tag has omitzero or omitempty. Other
// tags: doc, enum (comma-separated), min and max.
package schema

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Schema is the part of JSON Schema that every MCP client accepts: one type
// each, and no references or unions.
type Schema struct {
	Type                 string             `json:"type"`
	Description          string             `json:"description,omitzero"`
	Enum                 []string           `json:"enum,omitzero"`
	Minimum              *int64             `json:"minimum,omitzero"`
	Maximum              *int64             `json:"maximum,omitzero"`
	Items                *Schema            `json:"items,omitzero"`
	Properties           map[string]*Schema `json:"properties,omitzero"`
	Required             []string           `json:"required,omitzero"`
	AdditionalProperties *bool              `json:"additionalProperties,omitzero"`
}

// Shaped is a type that decodes itself and may hold unknown fields. Shape
// returns a value whose type describes it to clients, since some refuse an
// object with no declared fields. Only its JSON type is checked.
type Shaped interface{ Shape() any }

// field is one member of a JSON object, embedded structs flattened.
type field struct {
	reflect.StructField
	name     string
	required bool
}

// fieldsOf goes by JSON names, as encoding/json does. reflect.VisibleFields would
// lose a field that has the same Go name as the embedded struct that holds it.
func fieldsOf(t reflect.Type) []field {
	var fields []field
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name != "" && name != "-" && f.IsExported() {
			fields = append(fields, field{f, name, options == ""})
		} else if name == "" && f.Anonymous && indirect(f.Type).Kind() == reflect.Struct {
			for _, inner := range fieldsOf(indirect(f.Type)) {
				inner.Index = slices.Concat(f.Index, inner.Index)
				fields = append(fields, inner)
			}
		}
	}
	return fields
}

func (f field) enum() []string {
	if choices := f.Tag.Get("enum"); choices != "" {
		return strings.Split(choices, ",")
	}
	return nil
}

func (f field) bound(tag string) *int64 {
	if n, err := strconv.ParseInt(f.Tag.Get(tag), 10, 64); err == nil {
		return &n
	}
	return nil
}

// Input returns the schema of a tool's arguments.
func Input(t reflect.Type) *Schema {
	s := describe(t)
	s.AdditionalProperties = new(false)
	return s
}

func describe(t reflect.Type) *Schema {
	t = shapeOf(t)
	s := &Schema{Type: typeName(t)}
	switch t.Kind() {
	case reflect.Slice:
		s.Items = describe(t.Elem())
	case reflect.Struct:
		s.Properties = map[string]*Schema{}
		for _, f := range fieldsOf(t) {
			member := describe(f.Type)
			member.Description, member.Enum = f.Tag.Get("doc"), f.enum()
			member.Minimum, member.Maximum = f.bound("min"), f.bound("max")
			if s.Properties[f.name] = member; f.required {
				s.Required = append(s.Required, f.name)
			}
		}
	}
	return s
}

// Output returns the schema of a result made of these structs' fields. It
// stops at their types, since clients load every schema before the first call.
func Output(structs ...reflect.Type) *Schema {
	s := &Schema{Type: "object", Properties: map[string]*Schema{}}
	for _, t := range structs {
		for _, f := range fieldsOf(t) {
			s.Properties[f.name] = outline(f.Type)
		}
	}
	return s
}

func outline(t reflect.Type) *Schema {
	t = shapeOf(t)
	s := &Schema{Type: typeName(t)}
	if s.Type == "array" {
		s.Items = outline(t.Elem())
	}
	return s
}

func indirect(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

func shapeOf(t reflect.Type) reflect.Type {
	t = indirect(t)
	if shaped, ok := reflect.TypeAssert[Shaped](reflect.New(t)); ok {
		return reflect.TypeOf(shaped.Shape())
	}
	return t
}

func typeName(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[time.Time]() || t.Kind() == reflect.String:
		return "string"
	case t.Implements(reflect.TypeFor[json.Marshaler]()):
		return "object"
	case t.Kind() == reflect.Bool:
		return "boolean"
	case reflect.Zero(t).CanInt():
		return "integer"
	case reflect.Zero(t).CanFloat():
		return "number"
	case t.Kind() == reflect.Slice:
		return "array"
	}
	return "object"
}
