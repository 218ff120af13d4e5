package query

import "slices"

// First finds the first N of many items. A page is mostly a small part of a query's
// rows, so only those that may be among them are kept and sorted. No two items may tie.
type First[T any] struct {
	N       int
	Compare func(a, b T) int

	kept []T
	cut  bool // the first N of kept are in order
}

// Wants reports whether an item may be among the first, and so must be added.
func (f *First[T]) Wants(item T) bool {
	return f.N > 0 && (!f.cut || f.Compare(item, f.kept[f.N-1]) < 0)
}

// Add takes an item.
func (f *First[T]) Add(item T) {
	if f.kept = append(f.kept, item); len(f.kept)/2 >= f.N {
		f.kept, f.cut = f.Sorted(), true
	}
}

// Sorted returns the first of the items so far, in order.
func (f *First[T]) Sorted() []T {
	slices.SortFunc(f.kept, f.Compare)
	return f.kept[:min(f.N, len(f.kept))]
}
