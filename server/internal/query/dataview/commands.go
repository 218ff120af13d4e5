package dataview

import (
	"fmt"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// A row is what passes between commands.
type row struct {
	data  Value        // the object whose fields are the row's variables
	path  string       // the file that it came from, unless it is a group
	group *query.Group // holds a group's key
}

// A command turns rows into rows.
type command interface {
	apply(e *evaluator, rows []row) []row
}

// evalRows passes visit the values of xs for each row, and drops a row for which one fails.
// values is valid only during the call, and size is the memory that they took.
func (e *evaluator) evalRows(rows []row, xs []expr, visit func(r row, values []Value, size int)) {
	var first error
	failed, values := 0, make([]Value, len(xs))
	for _, r := range rows {
		var problem *failure
		size := 0
		for i := 0; i < len(xs) && problem == nil; i++ {
			values[i], problem = e.try(xs[i], r.data)
			size += e.madeBytes
		}
		if problem == nil {
			visit(r, values, size)
		} else if failed++; first == nil {
			first = e.explain(problem, r.path)
		}
	}
	switch {
	case failed == 0:
	case len(rows) == 1:
		query.Abort(first)
	case failed == len(rows):
		query.Abort(fmt.Errorf("%w; all %d rows fail", first, failed))
	default:
		e.warn("%d of %d rows failed and are left out, as in Dataview; the first at %v", failed, len(rows), first)
	}
}

func (e *evaluator) explain(problem *failure, path string) error {
	if path == "" {
		return query.ErrorAt(e.source, problem.at, "%s", problem.message)
	}
	return query.ErrorAt(e.source, problem.at, "%s, in %s", problem.message, query.Quote(path))
}

type whereCommand struct{ condition expr }

func (c whereCommand) apply(e *evaluator, rows []row) []row {
	kept := rows[:0]
	e.evalRows(rows, []expr{c.condition}, func(r row, values []Value, _ int) {
		if truthy(values[0]) {
			kept = append(kept, r)
		}
	})
	return kept
}

type limitCommand struct {
	amount expr
	at     int
}

func (c limitCommand) apply(e *evaluator, rows []row) []row { return rows[:c.of(e, len(rows))] }

// of gives how many of so many rows are kept.
func (c limitCommand) of(e *evaluator, total int) int {
	value, problem := e.try(c.amount, nil)
	amount, isNumber := value.(float64)
	if problem == nil && !isNumber {
		problem = &failure{c.at, "expected a number after LIMIT, but found " + describe(value)}
	}
	if problem != nil {
		query.Abort(e.explain(problem, ""))
	}
	return clampIndex(toInteger(amount), total)
}

// clampIndex reads an index as JavaScript's slice does: a negative one counts from the end.
func clampIndex(index, size int) int {
	if index < 0 {
		index += size
	}
	return max(0, min(index, size))
}

type groupCommand named

func (c groupCommand) apply(e *evaluator, rows []row) (groups []row) {
	e.groups = slices.Insert(e.groups, 0, c.name)
	sorted, _ := sortCommand{{value: c.value}}.first(e, rows, len(rows))
	for len(sorted) > 0 {
		key, members := sorted[0].keys[0], []Value{sorted[0].item.data}
		for len(members) < len(sorted) && e.equal(key, sorted[len(members)].keys[0]) {
			members = append(members, sorted[len(members)].item.data)
		}
		e.Keep(2*rowBytes + 2*query.WordBytes*len(members))
		e.StartRow()
		data := e.set(query.Object{{Name: "key", Value: key}, {Name: "rows", Value: members}}, c.name, key)
		groups, sorted = append(groups, row{data: data, group: &query.Group{Value: key}}), sorted[len(members):]
	}
	return groups
}

type flattenCommand named

// apply counts the rows before it makes any, so that too many are refused at little cost.
func (c flattenCommand) apply(e *evaluator, rows []row) []row {
	total, kept, lists := 0, rows[:0], make([][]Value, 0, len(rows))
	e.evalRows(rows, []expr{c.value}, func(r row, values []Value, size int) {
		items := asList(values[0])
		e.Spend(callSteps * len(items))
		e.Keep(size + rowBytes*len(items))
		total, kept, lists = total+len(items), append(kept, r), append(lists, items)
	})
	flat := make([]row, 0, total)
	for i, r := range kept {
		for _, item := range lists[i] {
			flat = append(flat, row{&binding{c.name, item, r.data}, r.path, r.group})
		}
	}
	return flat
}
