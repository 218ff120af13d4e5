package layout

import "slices"

// Side is where an edge meets a node, spelt as in a canvas file.
type Side string

const (
	Top    Side = "top"
	Right  Side = "right"
	Bottom Side = "bottom"
	Left   Side = "left"
)

// Sides are the two ends of an edge.
type Sides struct{ From, To Side }

func (s Side) transposed() Side {
	switch s {
	case Top:
		return Left
	case Left:
		return Top
	case Right:
		return Bottom
	}
	return Right
}

func (s Sides) transposed() Sides { return Sides{s.From.transposed(), s.To.transposed()} }

// across returns the sides that face each other horizontally, and the gap between
// them, which is negative if the boxes share a column.
func across(from, to Rect) (Sides, int) {
	if from.centreX() <= to.centreX() {
		return Sides{Right, Left}, to.X - from.right()
	}
	return Sides{Left, Right}, from.X - to.right()
}

func upright(from, to Rect) (Sides, int) {
	sides, gap := across(from.transposed(), to.transposed())
	return sides.transposed(), gap
}

// Facing returns the sides of two boxes that face each other over the wider gap.
// An edge from a box to itself loops around a corner.
func Facing(from, to Rect) Sides {
	if from == to {
		return Sides{Right, Top}
	}
	horizontal, width := across(from, to)
	if vertical, height := upright(from, to); height > width {
		return vertical
	}
	return horizontal
}

// chooseSides gives every edge facing sides, then looks for better ones for the
// edges that have alternatives.
func (a *arranger) chooseSides(boxes []Rect) []Sides {
	// Each look costs a pass over all nodes and edges.
	looks := 200_000 / (len(boxes) + len(a.edges) + 1)
	sides := make([]Sides, len(a.edges))
	for i, e := range a.edges {
		var width int
		if sides[i], width = across(boxes[e.From], boxes[e.To]); width < 0 || a.Grid {
			sides[i] = Facing(boxes[e.From], boxes[e.To])
		}
	}
	first := make(map[[2]int]int, len(a.edges))
	for i, e := range a.edges {
		if _, ok := first[pairOf(e.From, e.To)]; !ok {
			first[pairOf(e.From, e.To)] = i
		}
	}
	cyclic := onCycles(len(boxes), a.edges)
	for i, e := range a.edges {
		vertical, height := upright(boxes[e.From], boxes[e.To])
		twin := first[pairOf(e.From, e.To)]
		var choices []Sides
		switch {
		case e.From == e.To:
		case twin != i && a.edges[twin].LabelWidth+e.LabelWidth == 0:
			if sides[i] = sides[twin]; a.edges[twin].From != e.From {
				sides[i] = Sides{sides[twin].To, sides[twin].From}
			}
		case twin != i && sides[i] == vertical:
			choices = []Sides{{Right, Right}, {Left, Left}}
		case twin != i: // its label would lie on the other edge's
			choices = []Sides{{Bottom, Bottom}, {Top, Top}}
		case sides[i].From == Left && cyclic(e) && !a.Grid:
			// Sharing its ends with the forward edges would make them all look two-headed.
			choices = []Sides{{Bottom, Bottom}, {Top, Top}, sides[i]}
			if height > laneMargin {
				choices = slices.Insert(choices, 0, vertical)
			}
		case height > laneMargin && !a.Grid && a.blocks[e.From].parent != a.blocks[e.To].parent:
			choices = []Sides{sides[i], vertical}
		}
		if len(choices) > 0 && looks > 0 {
			looks--
			sides[i] = a.clearest(e, choices, boxes, sides)
		}
	}
	return sides
}

func pairOf(u, v int) [2]int { return [2]int{min(u, v), max(u, v)} }

// clearest returns the first choice with the least in its way. A card counts for
// more than another edge.
func (a *arranger) clearest(e Edge, choices []Sides, boxes []Rect, sides []Sides) Sides {
	const cardCost = 3
	costs := make([]int, len(choices))
	for n, choice := range choices {
		curve := choice.curve(boxes[e.From], boxes[e.To])
		for i, box := range boxes {
			if !a.nodes[i].Group && slices.ContainsFunc(curve, func(l line) bool { return l.meets(box) }) {
				costs[n] += cardCost
			}
		}
		for i, other := range a.edges {
			if pairOf(other.From, other.To) != pairOf(e.From, e.To) &&
				slices.ContainsFunc(curve, sides[i].line(boxes[other.From], boxes[other.To]).crosses) {
				costs[n]++
			}
		}
	}
	return choices[slices.Index(costs, slices.Min(costs))]
}

// onCycles returns a test of whether an edge lies on a cycle, by Kosaraju's method.
func onCycles(n int, edges []Edge) func(Edge) bool {
	links := make([]link, len(edges))
	for i, e := range edges {
		links[i] = link{from: e.From, to: e.To}
	}
	in, out := neighbours(n, links)
	component := make([]int, n)
	var mark func(v, name int)
	mark = func(v, name int) {
		if component[v] == 0 {
			component[v] = name
			for _, u := range in[v] {
				mark(u, name)
			}
		}
	}
	for _, v := range walkOrder(in, out) {
		mark(v, v+1)
	}
	return func(e Edge) bool { return component[e.From] == component[e.To] }
}
