package dataview

import (
	"regexp"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

func (fs functions) addLists() {
	fs.add("length(value)", takesNull, func(c call) Value {
		switch v := c.args[0].(type) {
		case nil:
			return 0.0
		case []Value:
			return float64(len(v))
		case string:
			return float64(len(c.units(v)))
		case query.Object, record:
			return float64(len(c.names(v)))
		}
		return c.wrong(0, "a list, a string or an object")
	})
	fs.add("map(list, function)", nullIfFirst, func(c call) Value {
		results, f := c.newList(len(c.list())), c.lambda()
		for _, item := range c.list() {
			results = append(results, c.apply(f, item))
		}
		return results
	})
	fs.add("filter(list, function)", nullIfFirst, func(c call) Value {
		f := c.lambda()
		return c.filtered(c.list(), func(item Value) bool { return truthy(c.apply(f, item)) })
	})
	fs.add("nonnull(…)", takesNull, func(c call) Value {
		return c.filtered(c.listOrArgs(), func(item Value) bool { return item != nil })
	})
	fs.add("firstvalue(list)", nullIfFirst, func(c call) Value {
		if i := slices.IndexFunc(c.list(), func(item Value) bool { return item != nil }); i >= 0 {
			return c.list()[i]
		}
		return nil
	})
	fs.add("any(…)", takesNull, func(c call) Value { return c.finds(true) })
	fs.add("none(…)", takesNull, func(c call) Value { return !c.finds(true) })
	fs.add("all(…)", takesNull, func(c call) Value { return !c.finds(false) })
	fs.add("join(list, separator*?)", takesNull, func(c call) Value {
		return c.join(asList(c.args[0]), c.textOr(1, ", "), c.toString)
	})
	fs.addReordering()
}

func (fs functions) addReordering() {
	fs.add("sort(list, function?)", takesNull, func(c call) Value {
		if c.has(1) {
			key := c.lambda()
			return c.sorted(c.list(), func(item Value) Value { return c.apply(key, item) })
		}
		if typeOf(c.args[0]) != "array" {
			return c.args[0]
		}
		return c.sorted(c.list(), nil)
	})
	fs.add("unique(list)", nullIfFirst, func(c call) Value {
		return slices.CompactFunc(c.sorted(c.list(), nil), c.equal)
	})
	fs.add("reverse(value)", takesNull, func(c call) Value {
		switch v := c.args[0].(type) {
		case []Value:
			reversed := append(c.newList(len(v)), v...)
			slices.Reverse(reversed)
			return reversed
		case string:
			letters := []rune(c.text(0))
			slices.Reverse(letters)
			return c.madeText(string(letters))
		}
		return c.args[0]
	})
	fs.add("flat(list, depth?)", takesNull, func(c call) Value {
		switch {
		case c.has(1):
			return c.flatten([]Value{}, c.list(), c.integer(1))
		case c.args[0] == nil:
			return nil
		}
		return c.flatten([]Value{}, c.list(), 1)
	})
	fs.add("slice(list, from?, to?)", takesNull, func(c call) Value {
		if !c.has(1) && c.args[0] == nil {
			return nil
		}
		list := c.list()
		bounds := [...]int{0, len(list)}
		for i := 1; c.has(i); i++ {
			bounds[i-1] = clampIndex(c.integer(i), len(list))
		}
		return list[bounds[0]:max(bounds[0], bounds[1])]
	})
}

// listOrArgs is the elements of the only argument, if that is a list, and otherwise the arguments.
func (c call) listOrArgs() []Value {
	if len(c.args) == 1 && typeOf(c.args[0]) == "array" {
		return c.list()
	}
	return c.args
}

// finds reports whether any element, or what a function makes of it, has this truth.
func (c call) finds(truth bool) bool {
	if f, isLambda := c.arg(1).(*lambda); isLambda && len(c.args) == 2 && typeOf(c.args[0]) == "array" {
		return slices.ContainsFunc(c.list(), func(item Value) bool { return truthy(c.apply(f, item)) == truth })
	}
	return slices.ContainsFunc(c.listOrArgs(), func(item Value) bool { return truthy(item) == truth })
}

func (e *evaluator) filtered(items []Value, keep func(Value) bool) []Value {
	var kept []Value
	for _, item := range items {
		if keep(item) {
			e.made(2 * query.WordBytes)
			kept = append(kept, item)
		}
	}
	return kept
}

// sorted orders items by their keys, or with no keyOf by themselves.
func (e *evaluator) sorted(items []Value, keyOf func(Value) Value) []Value {
	result, all := e.newList(len(items)), make([]*keyed[Value], len(items))
	for i, item := range items {
		e.Spend(callSteps)
		if all[i] = (&keyed[Value]{item: item, keys: items[i : i+1], place: i}); keyOf != nil {
			all[i].keys = []Value{keyOf(item)}
		}
	}
	slices.SortFunc(all, byKeys[Value](e, false))
	for _, k := range all {
		result = append(result, k.item)
	}
	return result
}

func (e *evaluator) flatten(flat, items []Value, depth int) []Value {
	defer e.descend()()
	for _, item := range items {
		if inner, isList := item.([]Value); isList && depth > 0 {
			flat = e.flatten(flat, inner, depth-1)
		} else {
			e.made(2 * query.WordBytes)
			flat = append(flat, item)
		}
	}
	return flat
}

func (e *evaluator) join(items []Value, separator string, textOf func(Value) string) string {
	var joined strings.Builder
	for i, item := range items {
		if e.Spend(evalSteps); i > 0 {
			joined.WriteString(separator)
		}
		joined.WriteString(textOf(item))
		e.Allow(float64(joined.Len()))
	}
	return e.madeText(joined.String())
}

// addSearches declares the functions that look for one value in another.
func (fs functions) addSearches() {
	fs.add("contains(whole, part*)", takesNull, func(c call) Value { return c.contains(c.args[0], c.args[1], false) })
	fs.add("icontains(whole, part*)", takesNull, func(c call) Value { return c.contains(c.args[0], c.args[1], true) })
	fs.add("econtains(whole, part*)", takesNull, func(c call) Value {
		if list, isList := c.args[0].([]Value); isList {
			return slices.ContainsFunc(list, func(item Value) bool { return c.equal(item, c.args[1]) })
		}
		return c.contains(c.args[0], c.args[1], false)
	})
	fs.add("containsword(text*, word*)", nullIfAny, func(c call) Value {
		return c.regexp(`\b`+regexp.QuoteMeta(c.text(1))+`\b`, true).Find(c.Budget, c.text(0), false) != nil
	})
}

// contains looks for a substring, an object's key or an equal value, through lists of any depth.
func (e *evaluator) contains(whole, part Value, ignoreCase bool) bool {
	wanted, isText := part.(string)
	switch whole := whole.(type) {
	case []Value:
		defer e.descend()()
		return slices.ContainsFunc(whole, func(item Value) bool { return e.contains(item, part, ignoreCase) })
	case string:
		if e.Spend(evalSteps + (len(whole)+len(wanted))/8); isText && ignoreCase {
			e.Spend((len(whole) + len(wanted)) / 2)
			return strings.Contains(strings.ToLower(whole), strings.ToLower(wanted))
		}
		return isText && strings.Contains(whole, wanted)
	case query.Object, record:
		if isText {
			e.Spend(evalSteps)
			_, found := e.get(whole, wanted)
			return found
		}
	}
	return e.equal(whole, part)
}
