package layout

import "slices"

// clearLongEdges moves cards out of the way of edges that skip layers. A canvas
// edge has no bends, so it runs straight between its ends and not along the lanes
// kept for it. The round that leaves the fewest edges behind cards is kept.
func (g *graph) clearLongEdges(boxes []Rect) {
	const rounds, hopeless = 12, 400_000
	if lanes := len(g.vertices) - g.boxes; lanes == 0 || lanes*g.boxes > hopeless {
		return
	}
	best, fewest := slices.Clone(boxes), g.hidden(boxes)
	for round := 0; round < rounds && fewest > 0; round++ {
		for _, layer := range g.layers {
			g.clearLayer(boxes, layer)
		}
		if n := g.hidden(boxes); n < fewest {
			fewest = n
			copy(best, boxes)
		}
	}
	copy(boxes, best)
}

// passing returns the heights between which a lane's edge passes box.
func (g *graph) passing(lane int, boxes []Rect, box Rect) (top, bottom int) {
	l := g.vertices[lane].carries
	edge := Sides{Right, Left}.line(boxes[l.from].moved(0, l.fromPort), boxes[l.to].moved(0, l.toPort))
	a, b := edge.heightAt(box.X), edge.heightAt(box.right())
	return min(a, b), max(a, b)
}

func (g *graph) grazes(lane int, boxes []Rect, box Rect) bool {
	top, bottom := g.passing(lane, boxes, box)
	return top < box.bottom()+laneMargin/2 && bottom > box.Y-laneMargin/2
}

// split separates a layer into its cards and its lanes.
func (g *graph) split(layer []int) (cards, lanes []int) {
	for _, v := range layer {
		if g.isLane(v) {
			lanes = append(lanes, v)
		} else {
			cards = append(cards, v)
		}
	}
	return cards, lanes
}

func (g *graph) hidden(boxes []Rect) (count int) {
	for _, layer := range g.layers {
		cards, lanes := g.split(layer)
		for _, card := range cards {
			for _, lane := range lanes {
				if g.grazes(lane, boxes, boxes[card]) {
					count++
				}
			}
		}
	}
	return count
}

// clearLayer pushes each card that an edge grazes to its own side of that edge,
// along with the cards in its way: downwards first, then upwards.
func (g *graph) clearLayer(boxes []Rect, layer []int) {
	cards, lanes := g.split(layer)
	for i, card := range cards {
		box := &boxes[card]
		if i > 0 {
			box.Y = max(box.Y, boxes[cards[i-1]].bottom()+g.gap)
		}
		for _, lane := range lanes {
			if g.vertices[lane].position < g.vertices[card].position && g.grazes(lane, boxes, *box) {
				_, bottom := g.passing(lane, boxes, *box)
				box.Y = bottom + laneMargin
			}
		}
	}
	for i, card := range slices.Backward(cards) {
		box := &boxes[card]
		if i < len(cards)-1 {
			box.Y = min(box.Y, boxes[cards[i+1]].Y-g.gap-box.H)
		}
		for _, lane := range slices.Backward(lanes) {
			if g.vertices[lane].position > g.vertices[card].position && g.grazes(lane, boxes, *box) {
				top, _ := g.passing(lane, boxes, *box)
				box.Y = top - laneMargin - box.H
			}
		}
	}
}
