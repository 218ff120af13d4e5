package base

import (
	"strings"
	"unicode"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

func stringMethods() map[string]function {
	convert := func(f func(string) string) function {
		return function{arity{}, func(c call) Value { return f(c.text(c.on)) }}
	}
	test := func(f func(s, part string) bool) function {
		return function{arity{1, 1}, func(c call) Value { return c.args[0] != nil && f(c.text(c.on), c.text(c.args[0])) }}
	}
	methods := containsMethods((*evaluator).textHolds)
	methods["startsWith"], methods["endsWith"] = test(strings.HasPrefix), test(strings.HasSuffix)
	methods["lower"], methods["title"], methods["trim"] = convert(strings.ToLower), convert(title), convert(strings.TrimSpace)
	methods["reverse"] = convert(func(s string) string { return string(reversed([]rune(s))) })
	methods["slice"] = function{arity{1, 2}, func(c call) Value { return string(sliced(c, []rune(c.text(c.on)))) }}
	methods["repeat"] = function{arity{1, 1}, repeat}
	methods["split"] = function{arity{1, 2}, split}
	methods["replace"] = function{arity{2, 2}, replace}
	return methods
}

func (e *evaluator) textHolds(whole, part Value) bool {
	if part == nil {
		return false
	}
	// One link where a list was expected holds the file it reaches, not every name inside its own.
	if l, ok := whole.(link); ok {
		if other := destination(e.coerce(part, l)); other != "" {
			return l.destination == other
		}
	}
	return strings.Contains(e.text(whole), e.text(part))
}

func title(s string) string {
	startsWord := true
	return strings.Map(func(r rune) rune {
		converted := unicode.ToLower(r)
		if startsWord {
			converted = unicode.ToTitle(r)
		}
		startsWord = unicode.IsSpace(r)
		return converted
	}, s)
}

func repeat(c call) Value {
	if c.args[0] == nil {
		return nil
	}
	text, count := c.text(c.on), max(0, integer(c.args[0]))
	c.Allow(float64(len(text)) * float64(count))
	return strings.Repeat(text, count)
}

func (e *evaluator) characters(s string) []Value {
	e.Spend(len(s))
	e.Allow(float64(len(s)) * query.WordBytes)
	return mapped([]rune(s), func(r rune) Value { return string(r) })
}

func split(c call) Value {
	const most = query.MaxValueBytes/query.WordBytes + 1 // enough to be refused as too large
	text := c.text(c.on)
	var parts []string
	if pattern, ok := c.args[0].(*regex); ok {
		parts = pattern.Split(c.Budget, text, false)
	} else {
		parts = strings.SplitN(text, c.text(c.args[0]), most)
	}
	c.Spend(len(parts))
	if c.arg(1) != nil && integer(c.args[1]) >= 0 {
		parts = parts[:min(len(parts), integer(c.args[1]))]
	}
	return mapped(parts, func(s string) Value { return s })
}

func replace(c call) Value {
	text, with := c.text(c.on), c.text(c.args[1])
	if pattern, ok := c.args[0].(*regex); ok {
		return pattern.Replace(c.Budget, text, with, pattern.global)
	}
	old := c.text(c.args[0])
	c.Allow(float64(strings.Count(text, old)) * float64(len(with)))
	return strings.ReplaceAll(text, old, with)
}
