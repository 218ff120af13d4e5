package dataview

import (
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/top"
)

type sortKey struct {
	value      expr
	descending bool
}

type sortCommand []sortKey

// first gives the first n rows in order, and all whose keys can be worked out as they came.
func (c sortCommand) first(e *evaluator, rows []row, n int) (sorted []*keyed[row], all []row) {
	xs, descending := make([]expr, len(c)), make([]bool, len(c))
	for i, key := range c {
		xs[i], descending[i] = key.value, key.descending
	}
	var (
		first    = top.New(n, byKeys[row](e, descending...))
		next     keyed[row]
		keptRows query.Slab[keyed[row]]
		keptKeys query.Slab[Value]
	)
	all = rows[:0]
	e.evalRows(rows, xs, func(r row, keys []Value, size int) {
		e.Spend(callSteps)
		if next = (keyed[row]{item: r, keys: keys, place: len(all)}); first.Wants(&next) {
			e.Keep(size + 2*query.WordBytes*len(keys))
			next.keys = keptKeys.Keep(keys...)
			first.Add(&keptRows.Keep(next)[0])
		}
		all = append(all, r)
	})
	return first.Sorted(), all
}

// apply sorts only the rows whose order can show. The others follow as they came.
func (c sortCommand) apply(e *evaluator, rows []row) []row {
	sorted, rows := c.first(e, rows, e.rowsInOrder(len(rows)))
	// A row whose cells fail gives its place on the page to one further down.
	if len(sorted) < len(rows) && len(e.later) == 0 && slices.ContainsFunc(sorted, e.cellsFail) {
		sorted, rows = c.first(e, rows, len(rows))
	}
	front := make([]row, len(sorted))
	for i, r := range sorted {
		front[i], rows[r.place] = r.item, row{}
	}
	return slices.Insert(slices.DeleteFunc(rows, func(r row) bool { return r.data == nil }), 0, front...)
}

// rowsInOrder gives how many of the present command's rows must be in order: up to a LIMIT, or to the page's end.
func (e *evaluator) rowsInOrder(total int) int {
	if len(e.later) > 0 {
		if limit, isLimit := e.later[0].(limitCommand); isLimit {
			return limit.of(e, total)
		}
		return total
	}
	if e.shape == query.TaskList { // whose rows may be groups, or be shown under one another
		return total
	}
	return min(e.Offset, total) + min(e.Count, total)
}

func (e *evaluator) cellsFail(r *keyed[row]) bool {
	return slices.ContainsFunc(e.columns, func(column named) bool {
		_, problem := e.try(column.value, r.item.data)
		return problem != nil
	})
}
