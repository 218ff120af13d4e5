package dataview

import (
	"regexp"
	"strings"
	"sync"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// addValues declares the functions that build and choose values.
func (fs functions) addValues() {
	for _, name := range []string{"list", "array"} {
		fs.add(name+"(…)", takesNull, func(c call) Value { return append(c.newList(len(c.args)), c.args...) })
	}
	fs.add("object(key?, value?, …)", takesNull, func(c call) Value {
		object := query.Object{}
		for i := 0; c.has(i); i += 2 {
			if !c.has(i + 1) {
				c.fail("expected a value after the last key of object()")
			}
			object = c.set(object, c.text(i), c.args[i+1])
		}
		return object
	})
	fs.add("extract(object*, key?, …)", takesNull, func(c call) Value {
		object := query.Object{}
		for i := 1; c.has(i); i++ {
			object = c.set(object, c.text(i), c.mustField(c.args[0], c.text(i)))
		}
		return object
	})
	fs.add("typeof(value)", takesNull, func(c call) Value { return typeOf(c.args[0]) })
	fs.add("string(value)", takesNull, func(c call) Value { return c.madeText(c.toString(c.args[0])) })
	fs.add("display(value)", takesNull, func(c call) Value { return c.display(c.args[0]) })

	orElse := func(c call) Value {
		if c.args[0] == nil {
			return c.args[1]
		}
		return c.args[0]
	}
	fs.add("default(value*, otherwise*)", takesNull, orElse)
	fs.add("ldefault(value, otherwise)", takesNull, orElse)
	fs.add("choice(condition*, then, otherwise)", takesNull, func(c call) Value {
		if truthy(c.args[0]) {
			return c.args[1]
		}
		return c.args[2]
	})
	fs.addLinks()
}

func (fs functions) addLinks() {
	fs.add("link(path*, text*?, embed?)", nullIfFirst, func(c call) Value {
		c.made(rowBytes)
		var l link
		if given, isLink := c.args[0].(*link); isLink {
			l = *given
		} else {
			l.target = c.text(0)
		}
		l.display, l.embed = c.textOr(1, l.display), l.embed || truthy(c.arg(2))
		return &l
	})
	fs.add("embed(link*, on*?)", nullIfAny, func(c call) Value {
		c.made(rowBytes)
		l := *c.link(0)
		l.embed = !c.has(1) || argAs[bool](c, 1, "true or false")
		return &l
	})
	fs.add("elink(url*, text?)", nullIfFirst, func(c call) Value { return externalLink{c.text(0), c.textOr(1, c.text(0))} })
	fs.add("meta(link)", takesNull, func(c call) Value {
		c.made(2 * rowBytes)
		l := c.link(0)
		return query.Object{
			{Name: "display", Value: orNull(l.display)}, {Name: "embed", Value: l.embed}, {Name: "path", Value: c.linkPath(l)},
			{Name: "subpath", Value: orNull(strings.TrimLeft(l.subpath, "#^"))}, {Name: "type", Value: l.kind()},
		}
	})
}

// markup holds the patterns of Markdown's marks. Each is replaced by its first group.
var markup = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, pattern := range []string{
		`!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]`, `!?\[([^\[\]]*)\]\([^()]*\)`, `</?[a-zA-Z][^<>]*>()`,
		`(?m)^[ \t]*(?:#{1,6} +|> ?|[-*+] +|\d+\. +)()`, "`([^`]+)`", `~~([^~]+)~~`,
		`\*+([^*\s](?:[^*]*[^*\s])?)\*+`, `\b_+([^_\s](?:[^_]*[^_\s])?)_+\b`,
	} {
		patterns = append(patterns, regexp.MustCompile(pattern))
	}
	return patterns
})

// display gives a value's plain text, without Markdown.
func (e *evaluator) display(v Value) string {
	switch v := v.(type) {
	case nil:
		return ""
	case *link:
		return e.display(v.title(e.linkPath(v)))
	case []Value:
		defer e.descend()()
		return e.join(v, ", ", e.display)
	case string:
		for _, pattern := range markup() {
			e.Spend(callSteps + 3*len(v))
			v = pattern.ReplaceAllString(v, "$1")
		}
		return e.madeText(v)
	}
	return e.madeText(e.toString(v))
}
