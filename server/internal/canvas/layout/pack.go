package layout

import (
	"cmp"
	"math"
	"slices"
)

// longestLine is the most boxes that are kept in a single row or column.
const longestLine = 12

// part is a piece of one level that no edge joins to the rest.
type part struct {
	members            []int
	outward, pullTotal int // of the members with edges out of the group
}

// arrangeParts lays out each connected part of one level, gathers the boxes that
// have no edges into a grid, and packs the results.
func arrangeParts(blocks []*block, boxes []Rect, links []link, gap int) {
	connected := sets(upTo(len(boxes)))
	for _, l := range links {
		connected.join(l.from, l.to)
	}
	linksOf := make([][]link, len(boxes))
	for _, l := range links {
		linksOf[connected.find(l.from)] = append(linksOf[connected.find(l.from)], l)
	}
	var parts []part
	var loose []int
	for _, members := range connected.list() {
		p := part{members: members}
		for _, i := range members {
			if blocks[i].outward {
				p.outward++
				p.pullTotal += blocks[i].pull
			}
		}
		if len(members) == 1 && p.outward == 0 {
			loose = append(loose, members[0])
			continue
		}
		flowAmong(boxes, members, linksOf[members[0]], gap)
		parts = append(parts, p)
	}
	slices.SortStableFunc(parts, func(p, q part) int {
		if p.outward == 0 || q.outward == 0 {
			return cmp.Or(cmp.Compare(q.outward, p.outward), cmp.Compare(len(q.members), len(p.members)))
		}
		return cmp.Compare(p.pullTotal/p.outward, q.pullTotal/q.outward)
	})
	if len(loose) > 0 {
		loose = readingOrder(blocks, loose)
		grid(boxes, loose, looseColumns(pick(blocks, loose)), gap)
		parts = append(parts, part{members: loose})
	}
	pack(boxes, parts, gap)
}

// flowAmong runs flow on the boxes that members names, in ascending order.
func flowAmong(boxes []Rect, members []int, links []link, gap int) {
	for i, l := range links {
		links[i].from, _ = slices.BinarySearch(members, l.from)
		links[i].to, _ = slices.BinarySearch(members, l.to)
	}
	own := pick(boxes, members)
	flow(own, links, gap)
	for i, member := range members {
		boxes[member] = own[i]
	}
}

// pack stacks parts across the flow, where edges from outside can reach each of
// them, and starts another column when the stack would be far from square.
func pack(boxes []Rect, parts []part, gap int) {
	bounds := make([]Rect, len(parts))
	area := 0.0
	for i, p := range parts {
		bounds[i] = Bounds(pick(boxes, p.members))
		area += float64(bounds[i].W+gap) * float64(bounds[i].H+gap)
	}
	height := max(int(1.2*math.Sqrt(area)), longestLine*(100+gap))
	x, y, width := 0, 0, 0
	for i, p := range parts {
		if y > 0 && y+bounds[i].H > height {
			x, y, width = x+width+2*gap, 0, 0
		}
		for _, member := range p.members {
			boxes[member] = boxes[member].moved(x-bounds[i].X, y-bounds[i].Y)
		}
		y += bounds[i].H + gap
		width = max(width, bounds[i].W)
		if len(p.members) > 1 {
			y += gap / 2
		}
	}
}

// readingOrder sorts blocks by where they were: in rows, allowing for the uneven
// tops of cards placed by hand, and from left to right in each.
func readingOrder(blocks []*block, indexes []int) []int {
	slices.SortStableFunc(indexes, func(i, j int) int { return cmp.Compare(blocks[i].was.Y, blocks[j].was.Y) })
	for rest := indexes; len(rest) > 0; {
		n, limit := 1, blocks[rest[0]].was.centreY()
		for n < len(rest) && blocks[rest[n]].was.Y <= limit {
			limit = min(limit, blocks[rest[n]].was.centreY())
			n++
		}
		slices.SortStableFunc(rest[:n], func(i, j int) int { return cmp.Compare(blocks[i].was.X, blocks[j].was.X) })
		rest = rest[n:]
	}
	return indexes
}

// looseColumns keeps a short row or column as one, since on a board that shape has
// a meaning. The blocks are in reading order.
func looseColumns(blocks []*block) int {
	row, column := len(blocks) <= longestLine, len(blocks) <= longestLine
	for i, b := range blocks[1:] {
		before := blocks[i].was
		row = row && b.was.X > before.centreX() && b.was.Y < before.bottom()
		column = column && b.was.Y > before.Y && b.was.X < before.right() && before.X < b.was.right()
	}
	switch {
	case row:
		return len(blocks)
	case column:
		return 1
	}
	return squareColumns(len(blocks))
}

func squareColumns(n int) int { return int(math.Ceil(math.Sqrt(float64(n)))) }

// grid puts boxes in rows, in the order given. Each column is as wide, and each row
// as tall, as its largest box.
func grid(boxes []Rect, order []int, columns, gap int) {
	widths := make([]int, columns)
	for n, i := range order {
		widths[n%columns] = max(widths[n%columns], boxes[i].W)
	}
	y := 0
	for row := range slices.Chunk(order, columns) {
		x, height := 0, 0
		for column, i := range row {
			boxes[i].X, boxes[i].Y = x, y
			x += widths[column] + gap
			height = max(height, boxes[i].H)
		}
		y += height + gap
	}
}
