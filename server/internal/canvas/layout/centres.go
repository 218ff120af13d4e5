package layout

import (
	"math"
	"slices"
)

const (
	laneGap    = 4  // between two long edges
	laneMargin = 40 // between a long edge and a card
)

// centres assigns heights after Brandes and Köpf: vertices are lined up with their
// median neighbours from each of the four corners, and the results are balanced.
func (g *graph) centres() []int {
	for _, v := range g.vertices {
		for _, arcs := range v.arcs {
			slices.SortFunc(arcs, func(a, b arc) int { return g.end(a) - g.end(b) })
		}
	}
	yielding := g.arcsAcrossLanes()
	var runs [4][]int
	var top, bottom [4]int
	tightest := 0
	for i := range runs {
		runs[i] = g.alignAndCompact(i/2, i%2 == 1, yielding)
		top[i], bottom[i] = slices.Min(runs[i]), slices.Max(runs[i])
		if bottom[i]-top[i] < bottom[tightest]-top[tightest] {
			tightest = i
		}
	}
	centres := make([]int, len(g.vertices))
	for v := range centres {
		var ys [4]int
		for i, run := range runs {
			ys[i] = run[v] + top[tightest] - top[i]
			if i%2 == 1 {
				ys[i] = run[v] + bottom[tightest] - bottom[i]
			}
		}
		slices.Sort(ys[:])
		centres[v] = (ys[1] + ys[2]) >> 1 // rounds one way on both sides of zero, so gaps hold
	}
	return centres
}

// arcsAcrossLanes finds the arcs that cross the inside of a long link. They are not
// straightened, so that the long link can be.
func (g *graph) arcsAcrossLanes() map[[2]int]bool {
	crossing := map[[2]int]bool{}
	for _, layer := range g.layers {
		low, start := 0, 0
		for i, v := range layer {
			high := math.MaxInt
			if g.isLane(v) && g.isLane(g.vertices[v].arcs[back][0].to) {
				high = g.vertices[g.vertices[v].arcs[back][0].to].position
			} else if i < len(layer)-1 {
				continue
			}
			for _, w := range layer[start : i+1] {
				for _, a := range g.vertices[w].arcs[back] {
					if p := g.vertices[a.to].position; (p < low || p > high) && (!g.isLane(w) || !g.isLane(a.to)) {
						crossing[pairOf(w, a.to)] = true
					}
				}
			}
			low, start = high, i+1
		}
	}
	return crossing
}

// alignAndCompact is one of the four runs. It joins vertices into straight chains,
// then pushes the chains together towards the top, or from the bottom if flipped.
func (g *graph) alignAndCompact(direction int, flipped bool, yielding map[[2]int]bool) []int {
	sign := 1
	if flipped {
		sign = -1
	}
	chain, shift := upTo(len(g.vertices)), make([]int, len(g.vertices))
	var spacings []spacing
	for _, layer := range g.inSweepOrder(direction) {
		if flipped {
			layer = slices.Clone(layer)
			slices.Reverse(layer)
		}
		reached := math.MinInt
		for i, v := range layer {
			for _, a := range medians(g.vertices[v].arcs[direction], flipped) {
				if p := sign * g.vertices[a.to].position; p > reached && !yielding[pairOf(v, a.to)] {
					chain[v], shift[v], reached = chain[a.to], shift[a.to]+sign*(a.toPort-a.port), p
					break
				}
			}
			if i > 0 {
				u := layer[i-1]
				spacings = append(spacings, spacing{chain[u], chain[v], g.separation(u, v) + shift[u] - shift[v]})
			}
		}
	}
	heights := compact(len(g.vertices), spacings)
	for v := range shift {
		shift[v] = sign * (heights[chain[v]] + shift[v])
	}
	return shift
}

// medians returns the middle one or two arcs, nearest the starting corner first.
func medians(arcs []arc, flipped bool) []arc {
	if len(arcs) == 0 {
		return nil
	}
	middle := arcs[(len(arcs)-1)/2 : len(arcs)/2+1]
	if flipped && len(middle) == 2 {
		return []arc{middle[1], middle[0]}
	}
	return middle
}

// separation is the least distance between the centres of neighbours in a layer.
func (g *graph) separation(u, v int) int {
	gap := g.gap
	if g.isLane(u) && g.isLane(v) {
		gap = laneGap
	} else if g.isLane(u) || g.isLane(v) {
		gap = max(laneMargin, (gap+1)/2)
	}
	return (g.vertices[u].size+1)/2 + (g.vertices[v].size+1)/2 + gap
}

// spacing demands that one chain lie at least distance beyond another.
type spacing struct{ first, second, distance int }

// compact meets every spacing by longest paths, then closes up the slack that
// leaves behind chains with nothing before them.
func compact(n int, spacings []spacing) []int {
	slices.SortFunc(spacings, func(a, b spacing) int { return a.first - b.first })
	starts, waiting := make([]int, n+1), make([]int, n)
	for _, s := range spacings {
		starts[s.first+1]++
		waiting[s.second]++
	}
	order := make([]int, 0, n)
	for v := range n {
		starts[v+1] += starts[v]
		if waiting[v] == 0 {
			order = append(order, v)
		}
	}
	heights := make([]int, n)
	for i := range n {
		for _, s := range spacings[starts[order[i]]:starts[order[i]+1]] {
			heights[s.second] = max(heights[s.second], heights[s.first]+s.distance)
			if waiting[s.second]--; waiting[s.second] == 0 {
				order = append(order, s.second)
			}
		}
	}
	for _, v := range slices.Backward(order) {
		for i, s := range spacings[starts[v]:starts[v+1]] {
			if room := heights[s.second] - s.distance; i == 0 || room < heights[v] {
				heights[v] = room
			}
		}
	}
	return heights
}
