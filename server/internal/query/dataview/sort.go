package dataview

import (
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

type sortKey struct {
	value      expr
	descending bool
}

type sortCommand []sortKey

// withKeys gives the rows whose keys can be worked out, as they came, and the order to sort them in.
func (c sortCommand) withKeys(e *evaluator, rows []row) (all []*keyed[row], order func(a, b *keyed[row]) int) {
	xs, descending := make([]expr, len(c)), make([]bool, len(c))
	for i, key := range c {
		xs[i], descending[i] = key.value, key.descending
	}
	e.Keep(2 * query.WordBytes * len(c) * len(rows))
	all = make([]*keyed[row], 0, len(rows))
	slots, allKeys := make([]keyed[row], len(rows)), make([]Value, 0, len(c)*len(rows))
	e.evalRows(rows, xs, func(r row, keys []Value, size int) {
		e.Spend(callSteps)
		e.Keep(size)
		place := len(all)
		allKeys = append(allKeys, keys...)
		slots[place] = keyed[row]{item: r, keys: allKeys[place*len(c):], place: place}
		all = append(all, &slots[place])
	})
	return all, byKeys[row](e, descending...)
}

// apply sorts only the rows whose order can show. The others follow as they came.
func (c sortCommand) apply(e *evaluator, rows []row) []row {
	all, order := c.withKeys(e, rows)
	sorted := query.First(slices.Clone(all), e.rowsInOrder(len(all)), order)
	// A row whose cells fail gives its place on the page to one further down.
	if len(sorted) < len(all) && len(e.later) == 0 && slices.ContainsFunc(sorted, e.cellsFail) {
		sorted = query.First(slices.Clone(all), len(all), order)
	}
	rows = rows[:0]
	for _, r := range sorted {
		rows, all[r.place] = append(rows, r.item), nil
	}
	for _, r := range all {
		if r != nil {
			rows = append(rows, r.item)
		}
	}
	return rows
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
