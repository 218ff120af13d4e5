package canvas

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Bounds on geometry, far beyond any real canvas, that keep the arithmetic exact.
const (
	maxCoordinate = 1_000_000_000_000
	maxSize       = 10_000_000
)

var (
	nodeTypes = []string{"text", "file", "link", "group"}
	sides     = []string{"top", "right", "bottom", "left"}
	ends      = []string{"none", "arrow"}
	geometry  = []string{"x", "y", "width", "height"}
)

// Files finds a file that a node names and returns its exact path in the vault.
type Files func(path string) (string, error)

// Problem is a fault in a file.
type Problem struct {
	Node    string `json:"node,omitempty"`
	Edge    string `json:"edge,omitempty"`
	Message string `json:"message"`
}

// Problems lists the ways in which the file departs from JSON Canvas 1.0, and the
// nodes whose files cannot be found.
func (c *Canvas) Problems(exists func(path string) bool) []Problem {
	files := func(path string) (string, error) {
		if !exists(path) {
			return "", errors.New("no such file in the vault")
		}
		return path, nil
	}
	isNode := func(id string) bool { return len(c.nodes.byID[id]) > 0 }
	problems := []Problem{}
	seen := map[string]bool{}
	for _, l := range []list{c.nodes, c.edges} {
		if l.broken() {
			problems = append(problems, Problem{Message: fmt.Sprintf("%q is not a list", l.key())})
		}
		for i, item := range l.items {
			if item.kind != kindObject {
				problems = append(problems, Problem{Message: fmt.Sprintf("%s[%d] is not an object", l.key(), i)})
				continue
			}
			id := item.text("id")
			problem, faults := Problem{Node: id}, []error(nil)
			if l.noun == "node" {
				faults = nodeFaults(Object{item.members}, files)
			} else {
				problem, faults = Problem{Edge: id}, edgeFaults(Object{item.members}, isNode)
			}
			if id != "" && seen[id] {
				faults = append(faults, errors.New("the id is used more than once"))
			}
			seen[id] = true
			for _, fault := range faults {
				problem.Message = fmt.Sprintf("%s: %v", l.name(id, i), fault)
				problems = append(problems, problem)
			}
		}
	}
	return problems
}

// name is how a message refers to item i of a list.
func (l list) name(id string, i int) string {
	if id == "" {
		return fmt.Sprintf("%s[%d]", l.key(), i)
	}
	return fmt.Sprintf("%s %s", l.noun, clip(Quote(id)))
}

// clip keeps a quoted value short enough for a message.
func clip(text string) string {
	const longest = 200
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}

// checker gathers the faults of one node or edge.
type checker struct {
	item   Object
	faults []error
}

const (
	optional = false
	required = true
)

// check reports whether a field is present and sound.
func (c *checker) check(key string, need bool, want string, sound func(value) bool) bool {
	v, _ := c.item.value().get(key)
	switch {
	case v.kind == kindNull && need:
		c.faults = append(c.faults, fmt.Errorf("%q is missing; it must be %s", key, want))
	case v.kind == kindNull, !need && v.raw == `""`:
	case !sound(v):
		c.faults = append(c.faults, fmt.Errorf("%q is %s; it must be %s", key, clip(v.raw), want))
	default:
		return true
	}
	return false
}

func (c *checker) text(key string, need bool, want string, sound func(string) bool) bool {
	return c.check(key, need, want, func(v value) bool { return v.kind == kindString && sound(unquote(v.raw)) })
}

func (c *checker) oneOf(key string, need bool, choices []string) {
	last := len(choices) - 1
	c.text(key, need, strings.Join(choices[:last], ", ")+" or "+choices[last], func(s string) bool { return slices.Contains(choices, s) })
}

func (c *checker) whole(key, want string, low, high float64) {
	c.check(key, required, want, func(value) bool {
		n, ok := c.item.number(key)
		return ok && n == math.Trunc(n) && low <= n && n <= high
	})
}

func (c *checker) file(key string, need bool, files Files) {
	if !c.text(key, need, "the path of a file in the vault", notEmpty) {
		return
	}
	path := c.item.text(key)
	if _, err := files(path); err != nil {
		c.faults = append(c.faults, fmt.Errorf("%q is %s: %w", key, clip(Quote(path)), err))
	}
}

func (c *checker) common() {
	c.text("id", required, "a string that is not empty", notEmpty)
	c.text("color", optional, `"1" to "6" (red, orange, yellow, green, cyan, purple) or hex such as "#33aa55"`, isColor)
}

func anyText(string) bool    { return true }
func notEmpty(s string) bool { return s != "" }

func isColor(s string) bool {
	if digits, ok := strings.CutPrefix(s, "#"); ok {
		return (len(digits) == 3 || len(digits) == 6) && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
	}
	return len(s) == 1 && "1" <= s && s <= "6"
}

func nodeFaults(node Object, files Files) []error {
	c := checker{item: node}
	c.common()
	c.oneOf("type", required, nodeTypes)
	switch node.text("type") {
	case "text":
		c.text("text", required, "a string of Markdown", anyText)
	case "file":
		c.file("file", required, files)
		c.text("subpath", optional, `a heading or block that starts with "#"`, func(s string) bool { return strings.HasPrefix(s, "#") })
	case "link":
		c.text("url", required, "a URL", notEmpty)
	case "group":
		c.text("label", optional, "a string", anyText)
		c.file("background", optional, files)
		c.oneOf("backgroundStyle", optional, []string{"cover", "ratio", "repeat"})
	}
	for _, key := range geometry[:2] {
		c.whole(key, "a whole number of at most 12 digits", -maxCoordinate, maxCoordinate)
	}
	for _, key := range geometry[2:] {
		c.whole(key, "a whole number from 1 to 10000000", 1, maxSize)
	}
	return c.faults
}

func edgeFaults(edge Object, isNode func(id string) bool) []error {
	c := checker{item: edge}
	c.common()
	for _, key := range []string{"fromNode", "toNode"} {
		if c.text(key, required, "the id of a node", notEmpty) && !isNode(edge.text(key)) {
			c.faults = append(c.faults, refuse(ErrNoSuchID, "%q is %s, and no node has that id", key, clip(Quote(edge.text(key)))))
		}
	}
	c.oneOf("fromSide", optional, sides)
	c.oneOf("toSide", optional, sides)
	c.oneOf("fromEnd", optional, ends)
	c.oneOf("toEnd", optional, ends)
	c.text("label", optional, "a string", anyText)
	return c.faults
}
