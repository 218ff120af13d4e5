package markdown

import (
	"slices"
)

// Spans is a list of spans in order, none of which overlap.
type Spans []Span

// Touch reports whether any of the spans shares a byte with s or, if s is empty, surrounds it.
func (spans Spans) Touch(s Span) bool {
	i, _ := slices.BinarySearchFunc(spans, s.Start+1, func(span Span, at int) int { return span.End - at })
	return i < len(spans) && spans[i].Start < s.End
}

// united sorts spans, and joins those that overlap.
func united(all []Span) (merged Spans) {
	slices.SortFunc(all, func(a, b Span) int { return a.Start - b.Start })
	for _, span := range all {
		if last := len(merged) - 1; last >= 0 && span.Start < merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}
