package layout

type point struct{ x, y int }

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
	return Rect{l.to.x - 1, l.to.y - 1, 2, 2}.overlaps(r.grown(-2)) ||
		l.crosses(line{point{r.X, r.Y}, point{r.right(), r.bottom()}}) ||
		l.crosses(line{point{r.right(), r.Y}, point{r.X, r.bottom()}})
}

// curve approximates how an edge is drawn: a cubic that meets both sides at right angles.
func (s Sides) curve(from, to Rect) []line {
	const steps = 8
	ends := s.line(from, to)
	reach := min(max(max(abs(ends.to.x-ends.from.x), abs(ends.to.y-ends.from.y))/2, 70), 150)
	a, b, c, d := ends.from, s.From.of(from.grown(reach)), s.To.of(to.grown(reach)), ends.to
	curve, last := make([]line, steps), a
	for i := range curve {
		t, u := i+1, steps-i-1
		mix := func(a, b, c, d int) int { return (u*u*u*a + 3*u*u*t*b + 3*u*t*t*c + t*t*t*d) / (steps * steps * steps) }
		next := point{mix(a.x, b.x, c.x, d.x), mix(a.y, b.y, c.y, d.y)}
		curve[i], last = line{last, next}, next
	}
	return curve
}

func countCrossings(lines []line) (count int) {
	for i, l := range lines {
		for _, other := range lines[:i] {
			if l.crosses(other) {
				count++
			}
		}
	}
	return count
}
