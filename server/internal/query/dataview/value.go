package dataview

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/dataview/luxon"
)

// A Value is one of query's plain values, or a time.Time, a luxon.Duration, a
// *link, an externalLink, a *lambda or a record. No value ever changes.
type Value = query.Value

// A record is an object whose fields are worked out when they are read.
type record interface {
	get(e *evaluator, name string) (Value, bool)
	names(e *evaluator) []string
}

// A binding is a row with one more field: what FLATTEN adds, or a lambda's argument.
type binding struct {
	name         string
	value, under Value
}

func (b *binding) get(e *evaluator, name string) (Value, bool) {
	if e.Spend(1); name == b.name {
		return b.value, true
	}
	return e.get(b.under, name)
}

func (b *binding) names(e *evaluator) []string { return e.addNames(e.names(b.under), b.name) }

// get reads a field of an object or a record.
func (e *evaluator) get(object Value, name string) (Value, bool) {
	switch object := object.(type) {
	case query.Object:
		e.Spend(len(object) / 4 * (1 + len(name)/query.WordBytes))
		return object.Get(name)
	case record:
		return object.get(e, name)
	}
	return nil, false
}

func (e *evaluator) names(object Value) (names []string) {
	switch object := object.(type) {
	case query.Object:
		for _, field := range object {
			names = append(names, field.Name)
		}
	case record:
		names = object.names(e)
	}
	e.Spend(callSteps + 2*len(names))
	return names
}

// addNames returns a new list that also has those of more that names lacks.
func (e *evaluator) addNames(names []string, more ...string) []string {
	e.Spend(len(names) * (1 + len(more)))
	all := slices.Clone(names)
	for _, name := range more {
		if !slices.Contains(names, name) {
			all = append(all, name)
		}
	}
	return all
}

// fields gives all of an object or a record.
func (e *evaluator) fields(object Value) query.Object {
	if plain, isPlain := object.(query.Object); isPlain {
		return plain
	}
	var fields query.Object
	for _, name := range e.names(object) {
		value, _ := e.get(object, name)
		fields = append(fields, query.Field{Name: name, Value: value})
	}
	return fields
}

// set changes an object that is still being built.
func (e *evaluator) set(object query.Object, name string, value Value) query.Object {
	e.Spend(len(object) * (1 + len(name)/query.WordBytes))
	if i := slices.IndexFunc(object, func(field query.Field) bool { return field.Name == name }); i >= 0 {
		object[i].Value = value
		return object
	}
	e.made(4 * query.WordBytes)
	return append(object, query.Field{Name: name, Value: value})
}

// typeOf gives the name that typeof does.
func typeOf(v Value) string {
	switch v.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case float64:
		return "number"
	case string:
		return "string"
	case time.Time:
		return "date"
	case luxon.Duration:
		return "duration"
	case *link:
		return "link"
	case externalLink:
		return "widget"
	case []Value:
		return "array"
	case *lambda:
		return "function"
	}
	return "object"
}

func describe(v Value) string {
	switch kind := typeOf(v); kind {
	case "null":
		return "null (or a missing field)"
	case "string":
		return "the string " + query.Quote(v.(string))
	case "array":
		return "a list"
	case "object":
		return "an object"
	default:
		return "a " + kind
	}
}

func truthy(v Value) bool {
	switch v := v.(type) {
	case bool:
		return v
	case float64:
		return v != 0
	case string:
		return v != ""
	case time.Time:
		return v.UnixMilli() != 0
	case luxon.Duration:
		return v.Millis() != 0
	case []Value:
		return len(v) > 0
	case query.Object:
		return len(v) > 0
	}
	return v != nil
}

func asList(v Value) []Value {
	if list, isList := v.([]Value); isList {
		return list
	}
	return []Value{v}
}

func listOf[T any](items []T) []Value {
	list := make([]Value, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

// orNull is null in place of an empty string.
func orNull(s string) Value {
	if s == "" {
		return nil
	}
	return s
}

// numberText writes a number as JavaScript does.
func numberText(n float64) string {
	switch size := math.Abs(n); {
	case math.IsInf(n, 0):
		return strings.TrimPrefix(strconv.FormatFloat(n, 'f', -1, 64), "+") + "inity"
	case n == 0:
		return "0"
	case size >= 1e21 || size < 1e-6:
		return strings.Replace(strconv.FormatFloat(n, 'e', -1, 64), "e-0", "e-", 1)
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// units is a string as JavaScript counts and cuts it.
func (e *evaluator) units(s string) []uint16 {
	e.Spend(len(s) / 2)
	return utf16.Encode([]rune(s))
}

func fromUnits(units []uint16) string { return string(utf16.Decode(units)) }
