package base

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// maxViews bounds Check, which reads the base once for each view.
const maxViews = 100

// Check finds the first mistake in a base that is about to be saved. Unlike
// Compile it looks at every view, and at formulas and summaries that none uses.
func Check(text string) error {
	node, err := readDocument(text)
	if err != nil {
		return err
	}
	if line := secondDocument(text); line > 0 {
		return fmt.Errorf(`line %d: "---" starts a second YAML document, and a base is one; remove that line`, line)
	}
	c := compiler{compiled: map[string]*formula{}}
	root := c.mapping(node, "a base: a mapping with filters, formulas and views")
	c.refuseMisspelt(root, "filters", "formulas", "views", "summaries")
	c.formulas = c.mapping(root.values["formulas"], "formulas to map names to expressions")
	for _, name := range c.formulas.keys {
		if _, err := c.formula(name); err != nil {
			c.fail(c.formulas.values[name], "%w", err)
		}
	}
	summaries := c.mapping(root.values["summaries"], "summaries to map names to expressions")
	for _, name := range summaries.keys {
		c.parse(summaries.values[name], c.text(summaries.values[name], "an expression"), "values")
	}
	names := c.viewNames(root.values["views"])
	switch {
	case c.err != nil:
		return c.err
	case len(names) == 0:
		return errors.New(`line 1: the base has no view, so it would show nothing; add "views: [{type: table, name: All}]"`)
	case len(names) > maxViews:
		return tooLarge("it has over %d views", maxViews)
	}
	for _, name := range names {
		if _, err := Compile(text, name); err != nil {
			return err
		}
	}
	return nil
}

// secondDocument returns the line on which text follows the end of the YAML, or 0.
func secondDocument(text string) int {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	if decoder.Decode(&first) != nil || decoder.Decode(&second) != nil {
		return 0
	}
	return second.Line
}

// viewNames lists the views, each of which must have a type and a name that no other has.
func (c *compiler) viewNames(views *yaml.Node) (names []string) {
	for i, node := range c.list(views, "views to be a list") {
		view := c.mapping(node, "a view, with a type and a name")
		name := cmp.Or(c.text(view.values["name"], "the view's name"), "View "+strconv.Itoa(i+1))
		if c.text(view.values["type"], "the view's type") == "" {
			c.fail(node, "the view %s has no type; give it one such as table, cards or list", query.Quote(name))
		}
		if slices.Contains(names, name) {
			c.fail(node, "two views are called %s; give each a name of its own", query.Quote(name))
		}
		names = append(names, name)
	}
	return names
}
