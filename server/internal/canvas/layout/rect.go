package layout

import (
	"cmp"
	"slices"
)

// Rect is a box on the canvas. Y grows downwards.
type Rect struct{ X, Y, W, H int }

func (r Rect) right() int   { return r.X + r.W }
func (r Rect) bottom() int  { return r.Y + r.H }
func (r Rect) centreX() int { return r.X + r.W/2 }
func (r Rect) centreY() int { return r.Y + r.H/2 }

func (r Rect) transposed() Rect      { return Rect{r.Y, r.X, r.H, r.W} }
func (r Rect) moved(dx, dy int) Rect { return Rect{r.X + dx, r.Y + dy, r.W, r.H} }
func (r Rect) grown(by int) Rect     { return Rect{r.X - by, r.Y - by, r.W + 2*by, r.H + 2*by} }

// Contains reports whether o lies wholly inside r, which is what makes a node a
// member of a group.
func (r Rect) Contains(o Rect) bool {
	return r.X <= o.X && r.Y <= o.Y && o.right() <= r.right() && o.bottom() <= r.bottom()
}

func (r Rect) overlaps(o Rect) bool {
	return r.X < o.right() && o.X < r.right() && r.Y < o.bottom() && o.Y < r.bottom()
}

// Bounds returns the smallest box around boxes.
func Bounds(boxes []Rect) Rect {
	if len(boxes) == 0 {
		return Rect{}
	}
	all := boxes[0]
	for _, b := range boxes[1:] {
		x, y := min(all.X, b.X), min(all.Y, b.Y)
		all = Rect{x, y, max(all.right(), b.right()) - x, max(all.bottom(), b.bottom()) - y}
	}
	return all
}

// MoveTo shifts boxes together until their bounds start at x, y.
func MoveTo(boxes []Rect, x, y int) {
	all := Bounds(boxes)
	for i, b := range boxes {
		boxes[i] = b.moved(x-all.X, y-all.Y)
	}
}

// FreeSpot positions box clear of everything taken: beside the last of them while
// that row has room, and otherwise on a new row, so that cards added one at a time
// read like text.
func FreeSpot(box Rect, taken []Rect) Rect {
	const rowWidth = 1600
	all := Bounds(taken)
	box.X, box.Y = all.X, all.Y
	if len(taken) == 0 {
		return box
	}
	last := taken[len(taken)-1]
	beside := SlideRight(Rect{last.X, last.Y, box.W, box.H}, taken)
	if beside.right() <= all.X+max(all.W, rowWidth) {
		return beside
	}
	box.Y = all.bottom() + DefaultSpacing
	return box
}

// SlideRight moves box right until it is clear of everything taken.
func SlideRight(box Rect, taken []Rect) Rect {
	return slide(box, taken, func(r Rect) Rect { return r })
}

// SlideDown moves box down until it is clear of everything taken.
func SlideDown(box Rect, taken []Rect) Rect { return slide(box, taken, Rect.transposed) }

func slide(box Rect, taken []Rect, turn func(Rect) Rect) Rect {
	box = turn(box)
	var ahead []Rect
	for _, t := range taken {
		if t = turn(t).grown(DefaultSpacing); t.Y < box.bottom() && box.Y < t.bottom() && t.right() > box.X {
			ahead = append(ahead, t)
		}
	}
	slices.SortFunc(ahead, func(a, b Rect) int { return cmp.Compare(a.X, b.X) })
	for _, t := range ahead {
		if t.overlaps(box) {
			box.X = t.right()
		}
	}
	return turn(box)
}

// upTo returns 0, 1, …, n-1.
func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func pick[T any](all []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = all[index]
	}
	return picked
}

func abs(n int) int { return max(n, -n) }

// sets is a union-find structure, made with upTo.
type sets []int

func (s sets) find(i int) int {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

// join leaves each set named by its lowest member.
func (s sets) join(a, b int) {
	a, b = s.find(a), s.find(b)
	s[max(a, b)] = min(a, b)
}

// list returns the sets, each in ascending order, by their lowest members.
func (s sets) list() [][]int {
	members := make([][]int, len(s))
	for i := range s {
		members[s.find(i)] = append(members[s.find(i)], i)
	}
	return slices.DeleteFunc(members, func(set []int) bool { return set == nil })
}
