package layout

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// maxLanes bounds the work on a dense graph. Past it, the longest links get no
// lanes and have no say in the order.
const maxLanes = 15_000

// The two directions in which a vertex has neighbours.
const (
	back = iota
	ahead
)

// graph is a layered graph in which every arc joins adjacent layers. Its first
// vertices are the boxes; the rest are lanes, which each carry a long link through
// one layer.
type graph struct {
	vertices []vertex
	layers   [][]int
	boxes    int
	arcs     int
	gap      int
}

type vertex struct {
	layer, position int
	size            int
	arcs            [2][]arc
	carries         link // of a lane
}

type arc struct{ to, port, toPort int }

func (g *graph) isLane(v int) bool { return v >= g.boxes }

func newGraph(boxes []Rect, links []link, ranks []int, gap int) *graph {
	g := &graph{boxes: len(boxes), gap: gap, layers: make([][]int, slices.Max(ranks)+1)}
	for i, b := range boxes {
		g.vertices = append(g.vertices, vertex{layer: ranks[i], size: b.H})
	}
	span := func(l link) int { return ranks[l.to] - ranks[l.from] }
	for _, l := range slices.SortedStableFunc(slices.Values(links), func(a, b link) int { return span(a) - span(b) }) {
		if len(g.vertices)-g.boxes+span(l)-1 > maxLanes {
			break
		}
		from, port := l.from, l.fromPort
		for layer := ranks[l.from] + 1; layer < ranks[l.to]; layer++ {
			g.vertices = append(g.vertices, vertex{layer: layer, carries: l})
			g.connect(from, port, len(g.vertices)-1, 0)
			from, port = len(g.vertices)-1, 0
		}
		g.connect(from, port, l.to, l.toPort)
	}
	return g
}

func (g *graph) connect(from, fromPort, to, toPort int) {
	g.arcs++
	g.vertices[from].arcs[ahead] = append(g.vertices[from].arcs[ahead], arc{to, fromPort, toPort})
	g.vertices[to].arcs[back] = append(g.vertices[to].arcs[back], arc{from, toPort, fromPort})
}

// reduceCrossings keeps the best order that barycentre sweeps and swaps of
// neighbours find. The first attempt follows the file's order, which wins ties; a
// small graph gets more, from fixed shuffles.
func (g *graph) reduceCrossings() {
	const sweeps, mostAttempts, effort = 10, 24, 8000
	shuffle := rand.New(rand.NewPCG(1, 1))
	var best [][]int
	fewest := -1
	g.orderByWalk()
	for range min(1+effort/g.arcs, mostAttempts) {
		for sweep := 0; sweep < sweeps && fewest != 0; sweep++ {
			g.sweep(sweep % 2)
			g.swapNeighbours()
			if n := g.crossings(); fewest < 0 || n < fewest {
				fewest, best = n, nil
				for _, layer := range g.layers {
					best = append(best, slices.Clone(layer))
				}
			}
		}
		for _, layer := range g.layers {
			shuffle.Shuffle(len(layer), func(i, j int) { layer[i], layer[j] = layer[j], layer[i] })
			g.number(layer)
		}
	}
	g.layers = best
	for _, layer := range g.layers {
		g.number(layer)
	}
}

func (g *graph) number(layer []int) {
	for i, v := range layer {
		g.vertices[v].position = i
	}
}

func (g *graph) orderByWalk() {
	seen := make([]bool, len(g.vertices))
	var visit func(v int)
	visit = func(v int) {
		if seen[v] {
			return
		}
		seen[v] = true
		vertex := &g.vertices[v]
		vertex.position = len(g.layers[vertex.layer])
		g.layers[vertex.layer] = append(g.layers[vertex.layer], v)
		for _, a := range vertex.arcs[ahead] {
			visit(a.to)
		}
	}
	for v := range g.boxes {
		if len(g.vertices[v].arcs[back]) == 0 {
			visit(v)
		}
	}
}

// end returns the place of an arc's far end in its layer, finely enough to tell
// apart the members of a group.
func (g *graph) end(a arc) int {
	const steps = 256
	far := &g.vertices[a.to]
	return far.position*steps + a.toPort*(steps-1)/(far.size+1)
}

// inSweepOrder returns the layers so that each comes after its neighbour in the
// given direction.
func (g *graph) inSweepOrder(direction int) [][]int {
	layers := slices.Clone(g.layers)
	if direction == ahead {
		slices.Reverse(layers)
	}
	return layers
}

// sweep sorts each layer by the mean place of its neighbours in one direction. A
// vertex with none keeps its position.
func (g *graph) sweep(direction int) {
	type keyed struct{ v, mean, position int }
	var movable []keyed
	for _, layer := range g.inSweepOrder(direction) {
		movable = movable[:0]
		for position, v := range layer {
			if arcs := g.vertices[v].arcs[direction]; len(arcs) > 0 {
				total := 0
				for _, a := range arcs {
					total += g.end(a)
				}
				movable = append(movable, keyed{v, total / len(arcs), position})
			}
		}
		slices.SortFunc(movable, func(a, b keyed) int { return cmp.Or(a.mean-b.mean, a.position-b.position) })
		next := 0
		for i, v := range layer {
			if len(g.vertices[v].arcs[direction]) > 0 {
				layer[i] = movable[next].v
				next++
			}
		}
		g.number(layer)
	}
}

// swapNeighbours exchanges adjacent vertices wherever that removes crossings.
func (g *graph) swapNeighbours() {
	const rounds = 3
	for range rounds {
		for _, layer := range g.layers {
			for i := range len(layer) - 1 {
				if u, v := layer[i], layer[i+1]; g.swapGain(u, v) > 0 {
					layer[i], layer[i+1] = v, u
					g.vertices[u].position, g.vertices[v].position = i+1, i
				}
			}
		}
	}
}

func (g *graph) swapGain(upper, lower int) (gain int) {
	const mostPairs = 1024 // two hubs are left to the sweeps
	for direction := range 2 {
		if len(g.vertices[upper].arcs[direction])*len(g.vertices[lower].arcs[direction]) > mostPairs {
			return 0
		}
		for _, a := range g.vertices[upper].arcs[direction] {
			for _, b := range g.vertices[lower].arcs[direction] {
				gain += cmp.Compare(g.end(a), g.end(b))
			}
		}
	}
	return gain
}

// crossings counts inversions between each two layers with a Fenwick tree.
func (g *graph) crossings() (total int) {
	for i, next := range g.layers[1:] {
		counts, added := make([]int, len(next)+1), 0
		for _, v := range g.layers[i] {
			arcs := g.vertices[v].arcs[ahead]
			for _, a := range arcs {
				total += added
				for p := g.vertices[a.to].position + 1; p > 0; p -= p & -p {
					total -= counts[p]
				}
			}
			for _, a := range arcs {
				for p := g.vertices[a.to].position + 1; p < len(counts); p += p & -p {
					counts[p]++
				}
			}
			added += len(arcs)
		}
	}
	return total
}
