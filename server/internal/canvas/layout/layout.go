// Package layout arranges the boxes of a canvas. It knows geometry and nothing of
// JSON. Effort is bounded by counts, never by time, so the same input always gives
// the same output.
//
// Groups are arranged from the inside out, each then taking part in the level above
// as one box. Every step assumes that the flow runs to the right; a downward layout
// is the same one transposed.
package layout

const (
	// DefaultSpacing is the usual gap between two cards.
	DefaultSpacing = 60

	groupPadding = 30
	titleRoom    = 60 // a group's label is drawn above its frame
)

// Node is a card or a group, where it is now.
type Node struct {
	Rect
	Group      bool
	Unplaced   bool // has a size but no position, so it is in no group and holds nothing
	LabelWidth int  // of a group
}

// Edge joins two nodes by index.
type Edge struct {
	From, To                int
	LabelWidth, LabelHeight int
}

// Options choose a layout.
type Options struct {
	Grid    bool // rows and columns in reading order, in place of layers along the edges
	Down    bool // flow downwards, not to the right
	Spacing int  // the least gap between neighbours
}

// Result has a box for each node and a pair of sides for each edge.
type Result struct {
	Boxes []Rect
	Sides []Sides
	Rigid []int // groups that share members without nesting; each such cluster moved as one piece
}

// Arrange lays out nodes, keeping the top left corner of the whole where it is.
// Cards keep their sizes; groups are refitted around exactly the members they had.
func Arrange(nodes []Node, edges []Edge, options Options) Result {
	var placed []Rect
	present := make([]Rect, len(nodes))
	for i, n := range nodes {
		present[i] = n.Rect
		if options.Down {
			present[i] = n.transposed()
		}
		if !n.Unplaced {
			placed = append(placed, n.Rect)
		}
	}
	a := arranger{Options: options, nodes: nodes, edges: edges}
	a.nest(present)
	a.liftEdges()
	boxes := a.untangleGroups(a.run())
	sides := a.chooseSides(boxes)
	if options.Down {
		for i, b := range boxes {
			boxes[i] = b.transposed()
		}
		for i, s := range sides {
			sides[i] = s.transposed()
		}
	}
	origin := Bounds(placed)
	MoveTo(boxes, origin.X, origin.Y)
	return Result{Boxes: boxes, Sides: sides, Rigid: a.rigid}
}

type arranger struct {
	Options
	nodes  []Node
	edges  []Edge
	root   *block
	blocks []*block // by node
	rigid  []int
}

// block is a node with all that it holds, a rigid cluster, or the whole canvas.
type block struct {
	box      Rect // relative to the parent
	was      Rect // before the layout
	node     int  // -1 for a cluster or the canvas
	framed   bool // is drawn as a group, or holds some that are
	rigid    bool
	depth    int
	index    int // among the parent's children
	parent   *block
	children []*block
	edges    []liftedEdge // those between two of the children

	outward bool // has an edge that leads out of its parent
	pull    int  // the height that such edges draw it to
}

// liftedEdge is an edge seen as joining the two sibling blocks that hold its ends.
type liftedEdge struct {
	Edge
	from, to *block
}

// siblings climbs from an edge's ends to two children of one block, calling leave
// for each block whose parent the edge leaves. They are the same block if one end
// holds the other.
func (a *arranger) siblings(e Edge, leave func(b *block, farEnd int)) (from, to *block) {
	from, to = a.blocks[e.From], a.blocks[e.To]
	for from.parent != to.parent {
		if from.depth > to.depth {
			leave(from, e.To)
			from = from.parent
		} else {
			leave(to, e.From)
			to = to.parent
		}
	}
	return from, to
}

func (a *arranger) liftEdges() {
	for _, e := range a.edges {
		if from, to := a.siblings(e, func(b *block, _ int) { b.outward = true }); from != to {
			from.parent.edges = append(from.parent.edges, liftedEdge{e, from, to})
		}
	}
}

func (a *arranger) run() []Rect {
	a.arrange(a.root)
	boxes := make([]Rect, len(a.nodes))
	for i, b := range a.blocks {
		boxes[i] = b.within(a.root)
	}
	return boxes
}

// within returns b's box relative to an ancestor.
func (b *block) within(ancestor *block) Rect {
	box := b.box
	for p := b.parent; p != ancestor; p = p.parent {
		box = box.moved(p.box.X, p.box.Y)
	}
	return box
}

// arrange positions everything inside b and fits b around it.
func (a *arranger) arrange(b *block) {
	if b.rigid || len(b.children) == 0 {
		return
	}
	gap, padding := a.Spacing, groupPadding
	boxes := make([]Rect, len(b.children))
	for i, child := range b.children {
		a.arrange(child)
		boxes[i] = child.box
		if child.framed {
			gap, padding = max(gap, titleRoom), titleRoom
		}
	}
	if a.Grid {
		order := readingOrder(b.children, upTo(len(boxes)))
		grid(boxes, order, squareColumns(len(order)), gap)
	} else {
		arrangeParts(b.children, boxes, a.links(b), gap)
	}
	MoveTo(boxes, padding, padding)
	for i, child := range b.children {
		child.box = boxes[i]
	}
	b.box = Bounds(boxes).grown(padding)
	switch {
	case b == a.root:
	case a.Down:
		b.box.H = max(b.box.H, a.nodes[b.node].LabelWidth)
	default:
		b.box.W = max(b.box.W, a.nodes[b.node].LabelWidth)
	}
}

// link is an edge between two boxes of one level.
type link struct {
	from, to         int
	fromPort, toPort int // how far below the box's centre the edge's real end lies
	label            int // the room that its label needs along the flow
}

func (l link) reversed() link { return link{l.to, l.from, l.toPort, l.fromPort, l.label} }

func (a *arranger) links(b *block) []link {
	links := make([]link, len(b.edges))
	for i, e := range b.edges {
		links[i] = link{
			from: e.from.index, fromPort: a.blocks[e.From].within(b).centreY() - e.from.box.centreY(),
			to: e.to.index, toPort: a.blocks[e.To].within(b).centreY() - e.to.box.centreY(),
			label: e.LabelWidth,
		}
		if a.Down {
			links[i].label = e.LabelHeight
		}
	}
	return links
}
