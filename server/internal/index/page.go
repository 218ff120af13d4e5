package index

import (
	"cmp"
	"strings"
)

// Page selects part of a sorted answer.
type Page struct{ Offset, Limit int }

// Holds reports whether the item at a place of the whole answer is on the page.
func (p Page) Holds(i int) bool { return i >= p.Offset && i-p.Offset < p.Limit }

// Overlaps reports whether any of count items, from first on, is on the page.
func (p Page) Overlaps(first, count int) bool {
	return count > 0 && first+count > p.Offset && first-p.Offset < p.Limit
}

// End is how many of all the items lie on or before the page.
func (p Page) End(total int) int { return min(total, min(p.Offset, total)+min(p.Limit, total)) }

// PageOf cuts a whole answer down to a page.
func PageOf[T any](items []T, p Page) []T {
	return items[min(p.Offset, len(items)):p.End(len(items))]
}

// Order is how files are sorted. Ties go by path.
type Order string

// The orders.
const (
	ByRelevance Order = "relevance"
	ByModified  Order = "modified" // newest first
	ByPath      Order = "path"
)

// Compare orders two notes that are equally relevant.
func (o Order) Compare(a, b Note) int {
	if o == ByModified {
		if order := cmp.Compare(b.record().modified, a.record().modified); order != 0 {
			return order
		}
	}
	return strings.Compare(a.Path(), b.Path())
}
