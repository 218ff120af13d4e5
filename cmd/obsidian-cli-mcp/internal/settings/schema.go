package settings

import (
	"encoding/json"
	"reflect"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

// schema is the part of JSON Schema that the settings need.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        string             `json:"type"`
	Enum        []string           `json:"enum,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	Minimum     *int               `json:"minimum,omitempty"`
	Default     any                `json:"default,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	// Additional is false, or the schema of the values of a map.
	Additional any `json:"additionalProperties,omitempty"`
}

// Schema returns the JSON Schema of the settings file, for editors.
func Schema() ([]byte, error) {
	data, err := json.MarshalIndent(rootSchema(), "", "  ")
	return append(data, '\n'), err
}

func rootSchema() *schema {
	root := schemaFor(reflect.ValueOf(server.DefaultConfig()))
	root.Dialect = "http://json-schema.org/draft-07/schema#"
	root.Title = "obsidian-cli-mcp settings"
	return root
}

// schemaFor describes v's type, with v as the default.
func schemaFor(v reflect.Value) *schema {
	s := &schema{}
	switch t := v.Type(); {
	case t.Kind() == reflect.Struct:
		s.Type, s.Additional, s.Properties = "object", false, map[string]*schema{}
		for _, f := range fieldsOf(t) {
			property := schemaFor(v.Field(f.index))
			property.Description, property.Enum = f.doc, f.choices
			s.Properties[f.name] = property
		}
		return s
	case t.Kind() == reflect.Map:
		s.Type, s.Additional = "object", schemaFor(reflect.Zero(t.Elem()))
	case t.Kind() == reflect.Slice:
		s.Type, s.Items = "array", schemaFor(reflect.Zero(t.Elem()))
	case isDuration(t):
		s.Type, s.Pattern = "string", `^([0-9]+(\.[0-9]+)?(ns|us|ms|s|m|h))+$`
	case t.Kind() == reflect.String:
		s.Type = "string"
	case t.Kind() == reflect.Bool:
		s.Type = "boolean"
	default:
		s.Type, s.Minimum = "integer", new(0)
	}
	if !v.IsZero() {
		s.Default = plain(v)
	}
	return s
}
