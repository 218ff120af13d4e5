package base

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// ErrNoView marks a request for a view that the base does not have.
var ErrNoView = errors.New("the base has no view")

// A reader walks a base's YAML. It keeps the first error, and reads nothing after one.
type reader struct {
	nodes int
	err   error
}

// A mapping is a YAML mapping's keys in order, and their values with aliases followed.
type mapping struct {
	keys   []string
	values map[string]*yaml.Node
}

func readDocument(text string) (*yaml.Node, error) {
	if len(text) > query.MaxSourceBytes {
		return nil, tooLarge("the file is over %d KiB", query.MaxSourceBytes>>10)
	}
	var document yaml.Node
	err := yaml.Unmarshal([]byte(norm.NFC.String(text)), &document)
	isMapping := len(document.Content) > 0 && document.Content[0].Kind == yaml.MappingNode
	if cause := mistyped(text, err == nil && isMapping); cause != nil {
		return nil, fmt.Errorf("the base cannot be read: %w", cause)
	}
	if err != nil {
		return nil, invalidYAML(err)
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	return document.Content[0], nil
}

func (r *reader) fail(node *yaml.Node, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d, column %d: %w", node.Line, node.Column, fmt.Errorf(format, args...))
	}
}

// open gives node if it is of the wanted kind, and nil if it is absent, null or wrong.
func (r *reader) open(node *yaml.Node, kind yaml.Kind, want string) *yaml.Node {
	if node == nil || r.err != nil {
		return nil
	}
	node = follow(node)
	switch r.nodes += 1 + len(node.Content); {
	case r.nodes > maxNodes:
		r.fail(node, "%w", tooLarge("it has over %d entries once aliases are expanded", maxNodes))
	case node.Tag != "" && !strings.HasPrefix(node.Tag, "!!"):
		r.fail(node, "YAML reads %s as a tag; put quotes around an expression that starts with !", query.Quote(node.Tag))
	case node.Tag == "!!null":
	case node.Kind != kind:
		r.fail(node, "expected %s", want)
	default:
		return node
	}
	return nil
}

func follow(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (r *reader) text(node *yaml.Node, want string) string {
	if node = r.open(node, yaml.ScalarNode, want); node == nil {
		return ""
	}
	return node.Value
}

func (r *reader) list(node *yaml.Node, want string) []*yaml.Node {
	if node = r.open(node, yaml.SequenceNode, want); node == nil {
		return nil
	}
	return node.Content
}

func (r *reader) mapping(node *yaml.Node, want string) mapping {
	m := mapping{values: map[string]*yaml.Node{}}
	if node = r.open(node, yaml.MappingNode, want); node == nil {
		return m
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key := r.text(pair[0], "a name")
		if pair[0].Tag == "!!merge" {
			r.fail(pair[0], "YAML merge keys (<<) are not supported; write the entries out")
		}
		if m.values[key] != nil {
			r.fail(pair[0], "%s appears twice", query.Quote(key))
		}
		m.keys, m.values[key] = append(m.keys, key), follow(pair[1])
	}
	return m
}

// refuseMisspelt stops a key such as "filter" from being passed over like the keys that views
// and plugins add, since every file would then be a row.
func (r *reader) refuseMisspelt(m mapping, known ...string) {
	for _, key := range m.keys {
		loose := strings.ReplaceAll(key, "_", "")
		for _, name := range known {
			if key != name && (strings.EqualFold(loose, name) || strings.EqualFold(loose+"s", name)) {
				r.fail(m.values[key], "a base has no key %s; write %q", query.Quote(key), name)
			}
		}
	}
}

// pickView finds a view by name, or the first, and lists the names of all.
func (r *reader) pickView(views *yaml.Node, wanted string) (view mapping, name string, names []string) {
	var all []mapping
	for i, node := range r.list(views, "views to be a list") {
		m := r.mapping(node, "a view, with a type and a name")
		name := r.text(m.values["name"], "the view's name")
		if name == "" {
			name = "View " + strconv.Itoa(i+1)
		}
		all, names = append(all, m), append(names, name)
	}
	if r.err != nil || wanted == "" && len(all) == 0 {
		return mapping{}, "", nil
	}
	at := 0
	if wanted = norm.NFC.String(wanted); wanted != "" {
		at = slices.Index(names, wanted)
	}
	if at < 0 {
		at = slices.IndexFunc(names, func(name string) bool {
			return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(wanted))
		})
	}
	if at < 0 {
		r.err = fmt.Errorf("%w %s; its views are %s", ErrNoView, query.Quote(wanted), listNames(names))
		return mapping{}, "", nil
	}
	return all[at], names[at], names
}

func listNames(names []string) string {
	const most = 40
	if len(names) == 0 {
		return "none"
	}
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, query.Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}
