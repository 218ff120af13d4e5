package base

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// A kind is a value's type, under the name that isType takes.
type kind string

const (
	kindAny      kind = "any"
	kindNull     kind = "null"
	kindBoolean  kind = "boolean"
	kindNumber   kind = "number"
	kindString   kind = "string"
	kindDate     kind = "date"
	kindDuration kind = "duration"
	kindList     kind = "list"
	kindObject   kind = "object"
	kindLink     kind = "link"
	kindFile     kind = "file"
	kindRegex    kind = "regex"
)

// A tag is a string that compares without its case or its '#'.
type tag string

func kindOf(v Value) kind {
	switch v.(type) {
	case bool:
		return kindBoolean
	case float64:
		return kindNumber
	case string, tag:
		return kindString
	case date:
		return kindDate
	case duration:
		return kindDuration
	case []Value:
		return kindList
	case Object:
		return kindObject
	case link:
		return kindLink
	case *file:
		return kindFile
	case *regex:
		return kindRegex
	}
	return kindNull
}

func describe(v Value) string {
	switch v := v.(type) {
	case nil:
		return "an empty value"
	case string:
		return "the string " + query.Quote(v)
	case Object:
		return "an object"
	}
	return "a " + string(kindOf(v))
}

func isEmpty(v Value) bool {
	switch v := v.(type) {
	case string:
		return v == ""
	case []Value:
		return len(v) == 0
	case Object:
		return len(v) == 0
	}
	return v == nil
}

func truthy(v Value) bool {
	switch v := v.(type) {
	case bool:
		return v
	case float64:
		return v != 0
	case duration:
		return v.milliseconds() != 0
	}
	return !isEmpty(v)
}

// finite turns what JSON cannot hold, such as the result of dividing by zero, into nothing.
func finite(n float64) Value {
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return nil
	}
	return n + 0 // not -0
}

func asNumber(v Value) (float64, bool) {
	switch v := v.(type) {
	case float64:
		return v, true
	case duration:
		return v.milliseconds(), true
	case string:
		n, err := strconv.ParseFloat(strings.TrimSpace(v), 64)
		return n, err == nil && finite(n) != nil
	}
	return 0, false
}

func number(v Value) float64 {
	n, ok := asNumber(v)
	if !ok {
		panic(mismatchf("%s is not a number", describe(v)))
	}
	return n
}

func integer(v Value) int { return int(max(math.MinInt32, min(number(v), math.MaxInt32))) }

func asList(v Value) []Value {
	switch v := v.(type) {
	case nil:
		return []Value{}
	case []Value:
		return v
	}
	return []Value{v}
}

func mapped[In any](items []In, convert func(In) Value) []Value {
	values := make([]Value, len(items))
	for i, item := range items {
		values[i] = convert(item)
	}
	return values
}

// lookup finds a key exactly, or else ignoring case, as Obsidian does with properties.
func (e *evaluator) lookup(object Object, name string) (value Value, found bool) {
	e.Spend(len(object) * (1 + len(name)/query.WordBytes))
	for _, field := range object {
		if field.Name == name {
			return field.Value, true
		}
		if !found && strings.EqualFold(field.Name, name) {
			value, found = field.Value, true
		}
	}
	return value, found
}

// text is what the string functions see. For a link that is its target.
func (e *evaluator) text(v Value) string {
	if l, ok := v.(link); ok {
		v = l.target + l.subpath
	}
	return e.toString(v)
}

func (e *evaluator) toString(v Value) string {
	var s string
	switch v := v.(type) {
	case bool:
		s = strconv.FormatBool(v)
	case float64, duration:
		s = strconv.FormatFloat(number(v), 'f', -1, 64)
	case string:
		s = v
	case tag:
		s = string(v)
	case date:
		s = v.String()
	case link:
		s = v.String()
	case *file:
		s = v.path
	case *regex:
		s = v.source
	case []Value:
		s = e.join(v, ", ")
	case Object:
		s = "{" + e.join(mapped(v, func(f Field) Value { return f.Name + ": " + e.toString(f.Value) }), ", ") + "}"
	}
	e.Spend(1 + len(s)/query.WordBytes)
	return s
}

func (e *evaluator) join(items []Value, separator string) string {
	var joined strings.Builder
	for i, item := range items {
		if i > 0 {
			joined.WriteString(separator)
		}
		joined.WriteString(e.toString(item))
		e.Allow(float64(joined.Len()))
	}
	return joined.String()
}

// export turns the language's own types into plain values.
func (e *evaluator) export(v Value) Value {
	switch v := v.(type) {
	case nil, bool, float64, string:
		return v
	case duration:
		return v.milliseconds()
	case date:
		if v.zoned {
			return v.Format(time.RFC3339)
		}
	case []Value:
		return mapped(v, e.export)
	case Object:
		object := make(Object, len(v))
		for i, field := range v {
			object[i] = Field{Name: field.Name, Value: e.export(field.Value)}
		}
		return object
	}
	return e.toString(v)
}
