package base

import (
	"slices"
	"strconv"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

func listMethods() map[string]function {
	convert := func(f func(*evaluator, []Value) []Value) function {
		return function{arity{}, func(c call) Value { return f(c.evaluator, c.on.([]Value)) }}
	}
	methods := containsMethods(func(e *evaluator, list, item Value) bool { return e.holds(list.([]Value), item) })
	methods["flat"] = convert(func(e *evaluator, items []Value) []Value { return e.flatten([]Value{}, items) })
	methods["reverse"] = convert(func(_ *evaluator, items []Value) []Value { return reversed(items) })
	methods["sort"], methods["unique"] = convert((*evaluator).sorted), convert((*evaluator).unique)
	methods["slice"] = function{arity{1, 2}, func(c call) Value { return sliced(c, c.on.([]Value)) }}
	methods["join"] = function{arity{1, 1}, func(c call) Value { return c.join(c.on.([]Value), c.text(c.args[0])) }}
	methods["mean"] = function{arity{}, func(c call) Value { return mean(c.numbers(c.on.([]Value))) }}
	return methods
}

func containsMethods(holds func(e *evaluator, whole, part Value) bool) map[string]function {
	return map[string]function{
		"contains": {arity{1, 1}, func(c call) Value { return holds(c.evaluator, c.on, c.args[0]) }},
		"containsAny": {arity{1, many}, func(c call) Value {
			return slices.ContainsFunc(c.spread(), func(part Value) bool { return part != nil && holds(c.evaluator, c.on, part) })
		}},
		"containsAll": {arity{1, many}, func(c call) Value {
			return !slices.ContainsFunc(c.spread(), func(part Value) bool { return !holds(c.evaluator, c.on, part) })
		}},
	}
}

func (e *evaluator) holds(items []Value, wanted Value) bool {
	return slices.ContainsFunc(items, func(item Value) bool { return e.equal(item, wanted) })
}

func (e *evaluator) flatten(flat, items []Value) []Value {
	e.Spend(len(items))
	for _, item := range items {
		if inner, ok := item.([]Value); ok {
			flat = e.flatten(flat, inner)
		} else {
			flat = append(flat, item)
		}
	}
	e.Allow(float64(len(flat)) * query.WordBytes)
	return flat
}

func reversed[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

// sliced cuts as JavaScript's slice does: a negative position counts from the end.
func sliced[T any](c call, items []T) []T {
	position := func(v Value, otherwise int) int {
		if v == nil {
			return otherwise
		}
		at := integer(v)
		if at < 0 {
			at += len(items)
		}
		return max(0, min(at, len(items)))
	}
	from := position(c.arg(0), 0)
	return items[from:max(from, position(c.arg(1), len(items)))]
}

func (e *evaluator) unique(items []Value) []Value {
	kept, seen := []Value{}, map[string]bool{}
	for _, item := range items {
		if key := e.identity(item); !seen[key] {
			kept, seen[key] = append(kept, item), true
		}
	}
	return kept
}

// identity is the same for values that count as one in unique() and in groups.
func (e *evaluator) identity(v Value) string {
	e.Spend(1)
	switch v := v.(type) {
	case link, *file:
		return "link " + e.toString(destination(v))
	case tag:
		return "tag " + strings.ToLower(strings.TrimPrefix(e.toString(v), "#"))
	case date:
		return "date " + strconv.FormatInt(v.UnixMilli(), 10)
	case []Value:
		var key strings.Builder
		for _, item := range v {
			part := e.identity(item)
			key.WriteString(strconv.Itoa(len(part)) + ":" + part)
		}
		return "list " + key.String()
	}
	return string(kindOf(v)) + " " + e.toString(v)
}

// numbers picks the numbers, and durations as milliseconds, out of values.
func (e *evaluator) numbers(values []Value) []float64 {
	e.Spend(len(values))
	var numbers []float64
	for _, v := range values {
		if isNumeric(kindOf(v)) {
			numbers = append(numbers, number(v))
		}
	}
	return numbers
}
