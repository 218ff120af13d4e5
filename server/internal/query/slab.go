package query

import "slices"

// Slab lays what a run derives from one note after another side by side. Later runs scan it
// in that order, which in a large vault is several times faster than a walk about the heap.
type Slab[T any] struct{ chunk []T }

// Keep returns a lasting copy of items.
func (s *Slab[T]) Keep(items ...T) []T {
	const most = 1024 // chunks start small, since most runs derive only the few notes that have changed
	if len(items) > cap(s.chunk)-len(s.chunk) {
		s.chunk = make([]T, 0, max(len(items), min(2*cap(s.chunk), most)))
	}
	s.chunk = append(s.chunk, items...)
	return slices.Clip(s.chunk[len(s.chunk)-len(items):])
}
