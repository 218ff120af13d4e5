package base

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// View is one view of a base, checked and ready to run.
type View struct {
	Name    string
	Views   []string // the names of all the base's views
	Columns []Column

	filter    filter
	sort      []sortKey
	groupBy   *sortKey
	limit     int // 0 is none
	summaries []summary
}

// Column is a column under the name that the view gives it.
type Column struct {
	Name        string
	DisplayName string // "" if the base sets none
	value       expr
}

type sortKey struct {
	Column
	descending bool
}

// A filter is a test, or else "and", "or" or "not" over children.
type filter struct {
	test     expr
	source   string
	operator string
	children []filter
}

type compiler struct {
	reader
	formulas     mapping
	compiled     map[string]*formula
	pending      []string // formulas being compiled, outermost first
	displayNames map[string]string
	sourceBytes  int
}

// Compile reads the named view of a base, or the first for "". Only what that view uses must
// be sound. Its errors wrap ErrNoView or ErrTooLarge, or else describe a fault in the text.
func Compile(text, viewName string) (*View, error) {
	node, err := readDocument(text)
	if err != nil {
		return nil, err
	}
	c := compiler{compiled: map[string]*formula{}, displayNames: map[string]string{}}
	root := c.mapping(node, "a base: a mapping with filters, formulas and views")
	c.refuseMisspelt(root, "filters", "formulas", "views", "summaries")
	c.formulas = c.mapping(root.values["formulas"], "formulas to map names to expressions")
	properties := c.mapping(root.values["properties"], "properties to map columns to their settings")
	for _, name := range properties.keys {
		settings := c.mapping(properties.values[name], "settings such as displayName")
		c.displayNames[qualified(name)] = c.text(settings.values["displayName"], "a display name")
	}

	view := &View{}
	var settings mapping
	settings, view.Name, view.Views = c.pickView(root.values["views"], viewName)
	c.refuseMisspelt(settings, "filters", "order", "sort", "groupBy", "limit", "summaries")
	view.filter = c.combine("and", []*yaml.Node{root.values["filters"], settings.values["filters"]}, 0)
	view.Columns = c.columns(settings.values["order"])
	for _, node := range c.list(settings.values["sort"], "sort to be a list of {property, direction}") {
		view.sort = append(view.sort, c.sortKey(node))
	}
	if node := settings.values["groupBy"]; node != nil && node.Tag != "!!null" {
		view.groupBy = new(c.sortKey(node))
	}
	view.limit = c.limit(settings.values["limit"])
	view.summaries = c.summaries(settings.values["summaries"], root.values["summaries"])
	if c.err != nil {
		return nil, c.err
	}
	if max(len(view.Columns), len(view.sort), len(view.summaries)) > query.MaxColumns {
		return nil, tooLarge("the view has over %d columns, sort keys or summaries", query.MaxColumns)
	}
	return view, nil
}

func (c *compiler) combine(operator string, nodes []*yaml.Node, depth int) filter {
	combined := filter{operator: operator}
	for _, node := range nodes {
		if node == nil || c.err != nil {
			continue
		}
		if depth > query.MaxDepth {
			c.fail(node, "%w", tooLarge("filters are nested more than %d deep", query.MaxDepth))
		}
		if node = follow(node); node.Kind != yaml.MappingNode {
			if source := c.text(node, "a filter: an expression, or and, or, not"); strings.TrimSpace(source) != "" {
				combined.children = append(combined.children, filter{test: c.parse(node, source), source: source})
			}
			continue
		}
		m := c.mapping(node, "a filter")
		for _, key := range m.keys {
			if key != "and" && key != "or" && key != "not" {
				c.fail(node, "a filter has no operator %s; use and, or, not, or quote the expression", query.Quote(key))
			}
			operands := []*yaml.Node{m.values[key]}
			if m.values[key].Kind == yaml.SequenceNode {
				operands = c.list(m.values[key], "a list of filters")
			}
			// An empty group is what Obsidian saves while a filter is being made. It tests nothing.
			if group := c.combine(key, operands, depth+1); len(group.children) > 0 {
				combined.children = append(combined.children, group)
			}
		}
	}
	return combined
}

func (c *compiler) parse(node *yaml.Node, source string, variables ...string) expr {
	if c.sourceBytes += len(source); c.sourceBytes > 4*query.MaxSourceBytes {
		c.fail(node, "%w", tooLarge("its expressions pass %d KiB once aliases are expanded", 4*query.MaxSourceBytes>>10))
	}
	if c.err != nil {
		return nil
	}
	parsed, err := parse(source, c.formula, variables)
	if err != nil {
		c.fail(node, "%w, in %s", err, query.Quote(source))
	}
	return parsed
}

// formula compiles a formula the first time that something uses it.
func (c *compiler) formula(name string) (*formula, error) {
	node := c.formulas.values[name]
	switch {
	case c.compiled[name] != nil:
		return c.compiled[name], nil
	case node == nil:
		return nil, fmt.Errorf("there is no formula %s; the base's formulas are %s", query.Quote(name), listNames(c.formulas.keys))
	case slices.Contains(c.pending, name):
		return nil, fmt.Errorf("formulas use each other in a circle: %s", listNames(c.pending[slices.Index(c.pending, name):]))
	case len(c.pending) >= query.MaxDepth:
		return nil, tooLarge("formulas use each other more than %d deep", query.MaxDepth)
	}
	f := &formula{body: literal{}}
	c.pending = append(c.pending, name)
	if source := c.text(node, "an expression"); strings.TrimSpace(source) != "" {
		f.body = c.parse(node, source)
	}
	c.pending = c.pending[:len(c.pending)-1]
	c.compiled[name] = f
	return f, c.err
}

// qualified gives a column's full name: "rating" is "note.rating".
func qualified(name string) string {
	switch source, _, dotted := strings.Cut(name, "."); {
	case dotted && (source == "note" || source == "file" || source == "formula"):
		return name
	case name == "file":
		return "file.file"
	}
	return "note." + name
}

// column reads a column's name, which is not an expression: it may hold spaces and dots.
func (c *compiler) column(node *yaml.Node, name string) Column {
	column := Column{Name: name, DisplayName: c.displayNames[qualified(name)]}
	var err error
	switch source, field, _ := strings.Cut(qualified(name), "."); source {
	case "note":
		column.value = property{rowFile{}, field}
	case "file":
		column.value, err = newMember(rowFile{}, field)
	case "formula":
		var f *formula
		f, err = c.formula(field)
		column.value = formulaValue{rowFile{}, f}
	}
	if err != nil {
		c.fail(node, "%w", err)
	}
	return column
}

func (c *compiler) columns(order *yaml.Node) []Column {
	var columns []Column
	seen := map[string]bool{"": true}
	for _, node := range c.list(order, "order to be a list of columns") {
		if name := c.text(node, "a column's name"); !seen[name] {
			seen[name] = true
			columns = append(columns, c.column(node, name))
		}
	}
	if len(columns) == 0 {
		return []Column{c.column(order, "file.name")}
	}
	return columns
}

func (c *compiler) sortKey(node *yaml.Node) sortKey {
	if follow(node).Kind == yaml.ScalarNode {
		return sortKey{Column: c.column(node, c.text(node, "a column's name"))}
	}
	m := c.mapping(node, "{property, direction}")
	name := c.text(m.values["property"], "a column's name")
	if name == "" {
		name = c.text(m.values["column"], "a column's name") // as early versions of Bases wrote it
	}
	if name == "" {
		c.fail(node, "expected a property to sort or group by")
	}
	direction := strings.ToUpper(c.text(m.values["direction"], "ASC or DESC"))
	if direction != "" && direction != "ASC" && direction != "DESC" {
		c.fail(node, "the direction %s is neither ASC nor DESC", query.Quote(direction))
	}
	return sortKey{c.column(node, name), direction == "DESC"}
}

func (c *compiler) limit(node *yaml.Node) int {
	text := c.text(node, "limit to be a number")
	if text == "" {
		return 0
	}
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 0 {
		c.fail(node, "the limit %s is not a number of rows", query.Quote(text))
	}
	return limit
}
