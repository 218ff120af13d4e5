package query

import "slices"

// First returns the first n items in order, and disturbs the list. A page is mostly a small part
// of a query's rows, so only those that may be among the n are ever sorted. No two items may tie.
func First[T any](items []T, n int, compare func(a, b T) int) []T {
	if n = min(n, len(items)); n == 0 {
		return nil
	}
	kept, cut := items[:0], false
	for _, item := range items {
		if cut && compare(item, kept[n-1]) > 0 {
			continue
		}
		if kept = append(kept, item); len(kept) == 2*n {
			slices.SortFunc(kept, compare)
			kept, cut = kept[:n], true
		}
	}
	slices.SortFunc(kept, compare)
	return kept[:n]
}
