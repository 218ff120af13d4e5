package layout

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

func (a *arranger) chooseSides(boxes []Rect) []Sides {
	// Looking for cards in an edge's way costs edges × nodes.
	const affordable = 4_000_000
	careful := len(a.edges)*len(boxes) <= affordable
	sides := make([]Sides, len(a.edges))
	earlier := make(map[[2]int]Edge, len(a.edges))
	for i, e := range a.edges {
		from, to := boxes[e.From], boxes[e.To]
		horizontal, width := across(from, to)
		vertical, height := upright(from, to)
		switch {
		case width < 0 || a.Grid:
			sides[i] = Facing(from, to)
		case careful && height > 0 && a.blocks[e.From].parent != a.blocks[e.To].parent &&
			a.cardsBehind(e, vertical, boxes) < a.cardsBehind(e, horizontal, boxes):
			sides[i] = vertical
		default:
			sides[i] = horizontal
		}
		// A second edge between the same cards would put its label on the first's.
		pair := [2]int{min(e.From, e.To), max(e.From, e.To)}
		if twin, ok := earlier[pair]; !ok {
			earlier[pair] = e
		} else if e.From != e.To && twin.LabelWidth+e.LabelWidth > 0 {
			sides[i] = Sides{Bottom, Bottom}
			if width < 0 {
				sides[i] = Sides{Right, Right}
			}
		}
	}
	return sides
}

func (a *arranger) cardsBehind(e Edge, sides Sides, boxes []Rect) (count int) {
	edge := sides.line(boxes[e.From], boxes[e.To])
	for i, box := range boxes {
		if i != e.From && i != e.To && !a.nodes[i].Group && edge.meets(box) {
			count++
		}
	}
	return count
}

type point struct{ x, y int }

// line stands in for an edge's curve, which stays close to it.
type line struct{ from, to point }

func (s Sides) line(from, to Rect) line { return line{s.From.of(from), s.To.of(to)} }

func (s Side) of(r Rect) point {
	switch s {
	case Top:
		return point{r.centreX(), r.Y}
	case Bottom:
		return point{r.centreX(), r.bottom()}
	case Left:
		return point{r.X, r.centreY()}
	}
	return point{r.right(), r.centreY()}
}

func (l line) heightAt(x int) int {
	return l.from.y + int(float64(l.to.y-l.from.y)*float64(x-l.from.x)/float64(l.to.x-l.from.x))
}

// separates reports whether p and q lie strictly on opposite sides of l.
func (l line) separates(p, q point) bool {
	turn := func(p point) float64 {
		// The conversions rule out fused arithmetic, which differs between processors.
		return float64(float64(l.to.x-l.from.x)*float64(p.y-l.from.y)) - float64(float64(l.to.y-l.from.y)*float64(p.x-l.from.x))
	}
	return turn(p)*turn(q) < 0
}

func (l line) crosses(o line) bool { return l.separates(o.from, o.to) && o.separates(l.from, l.to) }

func (l line) meets(r Rect) bool {
	return l.crosses(line{point{r.X, r.Y}, point{r.right(), r.bottom()}}) ||
		l.crosses(line{point{r.right(), r.Y}, point{r.X, r.bottom()}})
}
