package layout

import (
	"cmp"
	"slices"
)

// nest builds the tree of blocks from what holds what. Groups that share a member
// without one holding the other fit no tree; they and all they touch become one
// rigid block.
func (a *arranger) nest(present []Rect) {
	holders := a.holders(present, upTo(len(present)))
	clusters := sets(upTo(len(present)))
	for i, groups := range holders {
		for _, g := range groups {
			clusters.join(i, g)
		}
	}
	a.root = &block{node: -1}
	a.blocks = make([]*block, len(present))
	for i, box := range present {
		a.blocks[i] = &block{box: box, was: box, node: i, framed: a.nodes[i].Group}
	}
	for _, cluster := range clusters.list() {
		tangled := slices.ContainsFunc(cluster, func(i int) bool {
			return len(holders[i]) > 0 && len(holders[i]) != len(holders[holders[i][0]])+1
		})
		if tangled {
			a.freeze(cluster, present)
			continue
		}
		for _, i := range cluster {
			parent := a.root
			if len(holders[i]) > 0 {
				parent = a.blocks[holders[i][0]]
			}
			parent.adopt(a.blocks[i], len(holders[i])+1)
		}
	}
}

func (b *block) adopt(child *block, depth int) {
	child.parent, child.index, child.depth = b, len(b.children), depth
	b.children = append(b.children, child)
}

// holders lists the groups around each of the given nodes, innermost first. Both the
// boxes and the answer are indexed like nodes. Of two groups with the same box, the
// earlier holds the later.
func (a *arranger) holders(boxes []Rect, nodes []int) [][]int {
	groups := slices.DeleteFunc(upTo(len(nodes)), func(i int) bool {
		return !a.nodes[nodes[i]].Group || a.nodes[nodes[i]].Unplaced
	})
	slices.SortFunc(groups, func(g, h int) int {
		return cmp.Or(cmp.Compare(boxes[g].W+boxes[g].H, boxes[h].W+boxes[h].H), cmp.Compare(h, g))
	})
	holders := make([][]int, len(nodes))
	for i, box := range boxes {
		node := a.nodes[nodes[i]]
		for _, g := range groups {
			if boxes[g].Contains(box) && !node.Unplaced && (!node.Group || boxes[g] != box || g < i) {
				holders[i] = append(holders[i], g)
			}
		}
	}
	return holders
}

func (a *arranger) freeze(cluster []int, present []Rect) {
	boxes := pick(present, cluster)
	frozen := &block{node: -1, was: Bounds(boxes), framed: true, rigid: true}
	if spread := a.spread(boxes, cluster); slices.EqualFunc(a.members(boxes, cluster), a.members(spread, cluster), slices.Equal) {
		boxes = spread
	}
	MoveTo(boxes, 0, 0)
	frozen.box = Bounds(boxes)
	a.root.adopt(frozen, 1)
	for i, node := range cluster {
		a.blocks[node].box = boxes[i]
		frozen.adopt(a.blocks[node], 2)
		if a.nodes[node].Group {
			a.rigid = append(a.rigid, node)
		}
	}
}

// members is holders in a form that can be compared.
func (a *arranger) members(boxes []Rect, nodes []int) [][]int {
	holders := a.holders(boxes, nodes)
	for _, groups := range holders {
		slices.Sort(groups)
	}
	return holders
}

// spread separates the overlapping cards of a rigid cluster. For each it opens a
// strip across the cluster just below the card, which stretches the groups that the
// card is in, and moves the card there.
func (a *arranger) spread(boxes []Rect, nodes []int) []Rect {
	boxes = slices.Clone(boxes)
	isCard := func(i int) bool { return !a.nodes[nodes[i]].Group }
	for i := range boxes {
		cut, top, covered := boxes[i].bottom(), boxes[i].bottom(), false
		for j, other := range boxes {
			if isCard(j) && other.Y < cut {
				top = max(top, other.bottom())
				covered = covered || j < i && other.overlaps(boxes[i])
			}
		}
		if !covered || !isCard(i) {
			continue
		}
		boxes[i].Y = top + a.Spacing
		strip := boxes[i].bottom() - cut
		for j, other := range boxes {
			switch {
			case j == i:
			case other.Y >= cut:
				boxes[j].Y += strip
			case !isCard(j) && other.bottom() >= cut:
				boxes[j].H += strip
			}
		}
	}
	return boxes
}

// untangleGroups repeats the layout with each group's members ordered by where their
// edges to the outside went, looking behind for some passes and then ahead, and
// keeps the pass with the fewest crossings.
func (a *arranger) untangleGroups(boxes []Rect) []Rect {
	const run, mostPasses, effort = 3, 9, 1500
	if a.Grid || !slices.ContainsFunc(a.blocks, func(b *block) bool { return b.outward }) {
		return boxes
	}
	passes := min(effort/(len(a.nodes)+len(a.edges)), mostPasses)
	if passes == 0 {
		a.findPulls(boxes, back)
		return a.run()
	}
	best, fewest := boxes, a.crossings(boxes)
	for pass := 0; pass < passes && fewest > 0; pass++ {
		a.findPulls(boxes, pass/run%2)
		boxes = a.run()
		if n := a.crossings(boxes); n < fewest {
			best, fewest = boxes, n
		}
	}
	return best
}

// findPulls draws each block to the mean height of its far ends in one direction.
// With none there, it is drawn to where it is.
func (a *arranger) findPulls(boxes []Rect, direction int) {
	total, count := make([]int, len(boxes)), make([]int, len(boxes))
	for _, e := range a.edges {
		a.siblings(e, func(b *block, farEnd int) {
			if (boxes[farEnd].X < boxes[b.node].X) == (direction == back) {
				total[b.node] += boxes[farEnd].centreY()
				count[b.node]++
			}
		})
	}
	for i, b := range a.blocks {
		if b.pull = boxes[i].centreY(); count[i] > 0 {
			b.pull = total[i] / count[i]
		}
	}
}

func (a *arranger) crossings(boxes []Rect) int {
	lines := make([]line, len(a.edges))
	for i, e := range a.edges {
		sides, _ := across(boxes[e.From], boxes[e.To])
		lines[i] = sides.line(boxes[e.From], boxes[e.To])
	}
	return countCrossings(lines)
}
