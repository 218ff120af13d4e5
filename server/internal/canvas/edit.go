package canvas

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The most that one change may hold, and that Layout will arrange.
const (
	maxNodes = 5_000
	maxEdges = 20_000
)

// Change is a set of nodes and edges to put on a canvas.
type Change struct {
	Nodes, Edges []Object
	// Merge makes an item whose id is taken update that item. Without it, such an
	// item is refused.
	Merge bool
	Files Files
}

// Outcome is the file after a Change, and the ids of its items in the order given.
type Outcome struct {
	Text             string
	NodeIDs, EdgeIDs []string
}

// draft is a node or edge of a Change, on its way into the file.
type draft struct {
	Object        // the state to be written
	given  Object // by the caller
	name   string // for messages
	old    int    // the item that it updates, or added
}

// Put adds and updates nodes and edges, filling in missing ids, sizes, positions and
// sides. It refuses to add a fault, and ignores the faults that the file already has.
func (c *Canvas) Put(change Change) (Outcome, error) {
	if err := checkSize("one change", len(change.Nodes), len(change.Edges)); err != nil {
		return Outcome{}, err
	}
	ids := c.newIDs(change)
	nodes, err := c.drafts(c.nodes, change.Nodes, change.Merge, ids)
	if err != nil {
		return Outcome{}, err
	}
	edges, err := c.drafts(c.edges, change.Edges, change.Merge, ids)
	if err != nil {
		return Outcome{}, err
	}
	boxes := c.place(nodes, edges)

	nodeEdit, edgeEdit := c.nodes.edit(), c.edges.edit()
	var outcome Outcome
	for _, node := range nodes {
		node.spellFiles(change.Files)
		if err := c.nodes.admit(node, func(o Object) []error { return nodeFaults(o, change.Files) }); err != nil {
			return Outcome{}, err
		}
		nodeEdit.put(node, c.stackingPlace(node))
		outcome.NodeIDs = append(outcome.NodeIDs, node.text("id"))
	}
	isNode := func(id string) bool {
		_, ok := boxes[id]
		return ok
	}
	for _, edge := range edges {
		if err := c.edges.admit(edge, func(o Object) []error { return edgeFaults(o, isNode) }); err != nil {
			return Outcome{}, err
		}
		edgeEdit.put(edge, len(c.edges.items))
		outcome.EdgeIDs = append(outcome.EdgeIDs, edge.text("id"))
	}
	outcome.Text = c.write(nodeEdit, edgeEdit)
	return outcome, nil
}

func checkSize(what string, nodes, edges int) error {
	if nodes > maxNodes || edges > maxEdges {
		return refuse(ErrTooLarge, "%s takes at most %d nodes and %d edges, and this has %d and %d; split it", what, maxNodes, maxEdges, nodes, edges)
	}
	return nil
}

func (e *listEdit) put(d *draft, before int) {
	if d.old == added {
		e.before[before] = append(e.before[before], d.Object)
	} else {
		e.changed[d.old] = d.Object
	}
}

// idSource makes ids like Obsidian's. They derive from the file and the change, so a
// dry run shows the ids that the real run will use.
type idSource struct {
	state [sha256.Size]byte
	used  map[string]bool // by the change so far
}

func (c *Canvas) newIDs(change Change) *idSource {
	return &idSource{state: sha256.Sum256(fmt.Append(nil, c.text, change.Nodes, change.Edges)), used: map[string]bool{}}
}

func (s *idSource) next() string {
	s.state = sha256.Sum256(s.state[:])
	return hex.EncodeToString(s.state[:8])
}

func (c *Canvas) drafts(l list, items []Object, merge bool, ids *idSource) ([]*draft, error) {
	if len(items) > 0 && l.broken() {
		return nil, fmt.Errorf("the file's %q is not a list; mend it in an editor first", l.key())
	}
	drafts := make([]*draft, len(items))
	for i, item := range items {
		item = coerced(item)
		id := item.text("id")
		d := &draft{given: item, name: l.name(id, i), old: added}
		var base Object
		switch same := l.byID[id]; {
		case id == "":
		case ids.used[id]:
			return nil, fmt.Errorf("%s: duplicate id, given twice in this call; give each node and edge its own", d.name)
		case merge && len(same) > 1:
			return nil, refuse(ErrAmbiguous, "%s: %d %s in the file have this id; remove them and add them again", d.name, len(same), l.key())
		case merge && len(same) == 1:
			d.old, base = same[0], objectOf(l.items[same[0]])
		case len(c.nodes.byID[id])+len(c.edges.byID[id]) > 0:
			return nil, refuse(ErrIDTaken, "%s: duplicate id, already on the canvas; choose another, or leave it out", d.name)
		}
		ids.used[id] = true
		d.Object = base.merged(item)
		if v, ok := d.value().get("id"); !ok || v.raw == `""` {
			d.SetText("id", ids.next())
		}
		drafts[i] = d
	}
	return drafts, nil
}

// coerced mends the slips that have only one reading: "120" or 120.0 for a
// coordinate, and a bare number for an id or a colour.
func coerced(item Object) Object {
	item.fields = slices.Clone(item.fields)
	for _, f := range item.fields {
		switch f.key {
		case "x", "y", "width", "height":
			n, err := strconv.ParseFloat(strings.Trim(f.raw, `" `), 64)
			if err == nil && n == math.Trunc(n) && math.Abs(n) <= maxCoordinate {
				item.setNumber(f.key, int(n))
			}
		case "id", "fromNode", "toNode", "color":
			if f.kind == kindNumber {
				item.SetText(f.key, f.raw)
			}
		}
	}
	return item
}

// spellFiles gives the paths that the caller set their exact spelling, since
// Obsidian does not resolve a node's path as it does a link.
func (d *draft) spellFiles(files Files) {
	for _, key := range []string{"file", "background"} {
		if path := d.given.text(key); path != "" {
			if exact, err := files(path); err == nil {
				d.SetText(key, exact)
			}
		}
	}
}

// admit refuses a draft that has a fault which the item it updates did not.
func (l list) admit(d *draft, faults func(Object) []error) error {
	var known []error
	if d.old != added {
		known = faults(objectOf(l.items[d.old]))
	}
	for _, fault := range faults(d.Object) {
		if !slices.ContainsFunc(known, func(old error) bool { return old.Error() == fault.Error() }) {
			return fmt.Errorf("%s: %w", d.name, fault)
		}
	}
	return nil
}

// Remove deletes nodes, their edges, and the edges named. It returns the new text
// and the ids of the edges that went with their nodes. A group's members stay.
func (c *Canvas) Remove(nodeIDs, edgeIDs []string) (text string, alsoRemoved []string, err error) {
	nodes, edges := c.nodes.edit(), c.edges.edit()
	gone, err := nodes.removeAll(nodeIDs)
	if err != nil {
		return "", nil, err
	}
	if _, err := edges.removeAll(edgeIDs); err != nil {
		return "", nil, err
	}
	for i, edge := range c.edges.items {
		if !edges.removed[i] && (gone[edge.text("fromNode")] || gone[edge.text("toNode")]) {
			edges.removed[i] = true
			alsoRemoved = append(alsoRemoved, edge.text("id"))
		}
	}
	return c.write(nodes, edges), alsoRemoved, nil
}

func (e *listEdit) removeAll(ids []string) (map[string]bool, error) {
	gone := map[string]bool{}
	for _, id := range ids {
		if len(e.byID[id]) == 0 {
			return nil, refuse(ErrNoSuchID, "no %s has the id %s", e.noun, clip(Quote(id)))
		}
		if !gone[id] {
			for _, i := range e.byID[id] {
				e.removed[i] = true
			}
		}
		gone[id] = true
	}
	return gone, nil
}
