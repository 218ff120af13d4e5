package layout

import "slices"

// flow lays out a connected graph in layers from left to right.
func flow(boxes []Rect, links []link, gap int) {
	links = distinct(links)
	if len(links) != len(boxes)-1 {
		layered(boxes, links, gap)
		return
	}
	in, out := make([]int, len(boxes)), make([]int, len(boxes))
	for _, l := range links {
		out[l.from]++
		in[l.to]++
	}
	switch {
	case slices.Max(in) <= 1:
		tree(boxes, links, slices.Index(in, 0), gap)
	case slices.Max(out) <= 1:
		tree(boxes, links, slices.Index(out, 0), gap)
		for i, b := range boxes {
			boxes[i].X = -b.right()
		}
	default:
		// A tree whose arrows point both ways cannot always have them all point
		// forward and stay untangled. Then being untangled comes first.
		layered(boxes, links, gap)
		if anyCross(boxes, links) {
			tree(boxes, links, slices.Index(out, slices.Max(out)), gap)
		}
	}
}

// distinct keeps the first link between each two boxes, whichever way it points.
func distinct(links []link) []link {
	var kept []link
	seen := make(map[[2]int]int, len(links))
	for _, l := range links {
		pair := pairOf(l.from, l.to)
		if i, ok := seen[pair]; ok {
			kept[i].label = max(kept[i].label, l.label)
			continue
		}
		seen[pair] = len(kept)
		kept = append(kept, l)
	}
	return kept
}

// layered is Sugiyama's method: break cycles, assign layers, order each layer to
// reduce crossings, then assign coordinates.
func layered(boxes []Rect, links []link, gap int) {
	const loopRoom = 60 // beside a card, for an edge that loops back to or from it
	forward, order := acyclic(len(boxes), links)
	ranks := rank(order, forward)
	g := newGraph(boxes, forward, ranks, gap)
	for i, l := range forward {
		if l.from != links[i].from {
			g.vertices[l.from].size = boxes[l.from].H + 2*loopRoom
			g.vertices[l.to].size = boxes[l.to].H + 2*loopRoom
		}
	}
	g.reduceCrossings()
	for i, y := range g.centres()[:len(boxes)] {
		boxes[i].Y = y - boxes[i].H/2
	}
	for i, column := range columns(boxes, links, ranks, gap) {
		boxes[i].X = column.centreX() - boxes[i].W/2
	}
	g.clearLongEdges(boxes)
}

// columns returns the horizontal extent of each box's layer. The gap after a layer
// grows to hold its edges' labels, and to keep a wide fan of edges from running
// nearly along the cards.
func columns(boxes []Rect, links []link, ranks []int, gap int) []Rect {
	const arrowRoom, labelMargin, steepest, widestFan = 40, 80, 2, 400
	layers := make([]Rect, slices.Max(ranks)+1)
	for i, b := range boxes {
		layers[ranks[i]].W = max(layers[ranks[i]].W, b.W)
	}
	gaps := make([]int, len(layers))
	for _, l := range links {
		if abs(ranks[l.from]-ranks[l.to]) == 1 {
			after := min(ranks[l.from], ranks[l.to])
			rise := abs(boxes[l.from].centreY() + l.fromPort - boxes[l.to].centreY() - l.toPort)
			gaps[after] = max(gaps[after], l.label+labelMargin, min(rise/steepest/10*10, widestFan))
		}
	}
	for i := range layers[1:] {
		layers[i+1].X = layers[i].right() + max(gaps[i], gap+arrowRoom)
	}
	return pick(layers, ranks)
}

// tree gives each subtree a band of its own with its root in the middle, so no edge
// crosses another or passes behind a card.
func tree(boxes []Rect, links []link, root, gap int) {
	children := make([][]link, len(boxes))
	for _, l := range links {
		children[l.from] = append(children[l.from], l)
		children[l.to] = append(children[l.to], l.reversed())
	}
	order, ranks := []int{root}, make([]int, len(boxes))
	for n := range boxes {
		v := order[n]
		slices.SortStableFunc(children[v], func(a, b link) int { return a.fromPort - b.fromPort })
		for _, l := range children[v] {
			children[l.to] = slices.DeleteFunc(children[l.to], func(back link) bool { return back.to == v })
			ranks[l.to] = ranks[v] + 1
			order = append(order, l.to)
		}
	}

	// above and below are a band's reach from its root's centre; offset is that
	// centre's distance from the parent's.
	above, below, offset := make([]int, len(boxes)), make([]int, len(boxes)), make([]int, len(boxes))
	for _, v := range slices.Backward(order) {
		above[v], below[v] = boxes[v].H/2, boxes[v].H-boxes[v].H/2
		if len(children[v]) == 0 {
			continue
		}
		y := 0
		for _, l := range children[v] {
			offset[l.to] = y + above[l.to]
			y = offset[l.to] + below[l.to] + gap
		}
		level := func(l link) int { return offset[l.to] + l.toPort - l.fromPort }
		// The median child, where there is one, gets a straight edge.
		n := len(children[v])
		centre := (level(children[v][(n-1)/2]) + level(children[v][n/2])) / 2
		for _, l := range children[v] {
			offset[l.to] -= centre
		}
		above[v], below[v] = max(above[v], centre), max(below[v], y-gap-centre)
	}
	boxes[root].Y = 0
	for _, v := range order {
		for _, l := range children[v] {
			boxes[l.to].Y = boxes[v].centreY() + offset[l.to] - boxes[l.to].H/2
		}
	}
	for i, column := range columns(boxes, links, ranks, gap) {
		boxes[i].X = column.X
	}
}

func anyCross(boxes []Rect, links []link) bool {
	lines := make([]line, len(links))
	for i, l := range links {
		lines[i] = Sides{Right, Left}.line(boxes[l.from], boxes[l.to])
	}
	return countCrossings(lines) > 0
}
