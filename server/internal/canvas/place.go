package canvas

import (
	"math"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas/layout"
)

// shape returns a node as the layout sees it. A size that is missing or unusable is
// replaced by one that suits the content.
func shape(node Object) layout.Node {
	// Rounding both ends of a span, not its length, keeps a member inside its group.
	span := func(startKey, sizeKey string) (start, size int, placed bool) {
		from, placed := node.number(startKey)
		if placed = placed && math.Abs(from) <= maxCoordinate; !placed {
			from = 0
		}
		start = int(math.Round(from))
		if length, ok := node.number(sizeKey); ok && 1 <= length && length <= maxSize {
			size = int(math.Round(from+length)) - start
		}
		return start, size, placed
	}
	x, width, hasX := span("x", "width")
	y, height, hasY := span("y", "height")
	if width == 0 || height == 0 {
		width, height = fit(node, width, height)
	}
	n := layout.Node{Rect: layout.Rect{X: x, Y: y, W: width, H: height}, Unplaced: !hasX || !hasY}
	if n.Group = node.text("type") == "group"; n.Group {
		n.LabelWidth = groupLabelWidth(node.text("label"))
	}
	return n
}

// connection returns an edge as the layout sees it, if both its ends are in index.
func connection(edge Object, index map[string]int) (layout.Edge, bool) {
	from, hasFrom := index[edge.text("fromNode")]
	to, hasTo := index[edge.text("toNode")]
	width, height := edgeLabelSize(edge.text("label"))
	return layout.Edge{From: from, To: to, LabelWidth: width, LabelHeight: height}, hasFrom && hasTo
}

// lacks reports whether a field is to be filled in: left out of a new item, or set
// to null in an old one.
func (d *draft) lacks(key string) bool {
	return !d.has(key) && (d.old == added || d.given.has(key))
}

func (d *draft) fillBox(box layout.Rect) {
	for i, n := range []int{box.X, box.Y, box.W, box.H} {
		if d.lacks(geometry[i]) {
			d.setNumber(geometry[i], n)
		}
	}
}

func (d *draft) fillSides(sides layout.Sides) {
	if d.old == added && d.lacks("fromSide") {
		d.SetText("fromSide", string(sides.From))
	}
	if d.old == added && d.lacks("toSide") {
		d.SetText("toSide", string(sides.To))
	}
}

// place fills in the drafts' geometry and sides, and returns every node's box by id.
func (c *Canvas) place(nodes, edges []*draft) map[string]layout.Rect {
	boxes := map[string]layout.Rect{}
	var taken []layout.Rect
	take := func(id string, box layout.Rect) {
		boxes[id] = box
		taken = append(taken, box)
	}
	updated := map[int]bool{}
	for _, d := range nodes {
		updated[d.old] = true
	}
	for i, item := range c.nodes.items {
		if item.kind == kindObject && !updated[i] {
			take(item.text("id"), c.boxes()[i])
		}
	}
	var partial, free []*draft
	for _, d := range nodes {
		switch {
		case d.lacks("x") && d.lacks("y"):
			free = append(free, d)
		case d.lacks("x") || d.lacks("y"):
			partial = append(partial, d)
		default:
			box := shape(d.Object).Rect
			d.fillBox(box)
			take(d.text("id"), box)
		}
	}
	for _, d := range partial {
		slide := layout.SlideDown
		if d.lacks("x") {
			slide = layout.SlideRight
		}
		box := slide(shape(d.Object).Rect, taken)
		d.fillBox(box)
		take(d.text("id"), box)
	}
	for i, box := range placeTogether(free, edges, taken) {
		free[i].fillBox(box)
		boxes[free[i].text("id")] = box
	}
	for _, d := range edges {
		d.fillSides(layout.Facing(boxes[d.text("fromNode")], boxes[d.text("toNode")]))
	}
	return boxes
}

// placeTogether lays out nodes along the edges among them, and finds room for the whole.
func placeTogether(nodes, edges []*draft, taken []layout.Rect) []layout.Rect {
	shapes := make([]layout.Node, len(nodes))
	index := make(map[string]int, len(nodes))
	for i, d := range nodes {
		shapes[i], index[d.text("id")] = shape(d.Object), i
	}
	var among []*draft
	var connections []layout.Edge
	for _, d := range edges {
		if e, ok := connection(d.Object, index); ok {
			among, connections = append(among, d), append(connections, e)
		}
	}
	result := layout.Arrange(shapes, connections, layout.Options{Spacing: layout.DefaultSpacing})
	for i, d := range among {
		d.fillSides(result.Sides[i])
	}
	spot := layout.FreeSpot(layout.Bounds(result.Boxes), taken)
	layout.MoveTo(result.Boxes, spot.X, spot.Y)
	return result.Boxes
}

// stackingPlace returns the old node that a new one goes before. Later nodes are
// drawn on top, so a group goes before its members and anything else at the end.
func (c *Canvas) stackingPlace(node *draft) int {
	if group := shape(node.Object); group.Group && node.old == added {
		for i, box := range c.boxes() {
			if group.Contains(box) {
				return i
			}
		}
	}
	return len(c.nodes.items)
}
