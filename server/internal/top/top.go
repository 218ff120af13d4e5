// Package top finds the first few of many items without sorting the rest, as a page of a long answer needs.
package top

import "slices"

// List holds the items that may be among the first.
type List[T any] struct {
	count   int
	compare func(a, b T) int
	items   []T
	full    bool // items[count-1] is the worst that can still be among them
}

// New returns a List of the first count items. Pages fit together only if no two items tie.
func New[T any](count int, compare func(a, b T) int) *List[T] {
	return &List[T]{count: count, compare: compare}
}

// Offer considers one item.
func (l *List[T]) Offer(item T) {
	if l.Wants(item) {
		l.Add(item)
	}
}

// Wants reports whether an item may be among the first, for a caller that must copy it before Add.
func (l *List[T]) Wants(item T) bool {
	return l.count > 0 && (!l.full || l.compare(item, l.items[l.count-1]) <= 0)
}

// Add takes an item.
func (l *List[T]) Add(item T) {
	if l.items = append(l.items, item); len(l.items)/2 > l.count {
		l.items, l.full = l.Sorted(), true
	}
}

// Sorted gives the first items, in order.
func (l *List[T]) Sorted() []T {
	slices.SortFunc(l.items, l.compare)
	return l.items[:min(l.count, len(l.items))]
}
