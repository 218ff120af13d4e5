package base

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// Query says where and when a view runs, and which of its rows are wanted.
type Query struct {
	Vault      Vault
	Base       string    // the base's path, from which link("…") resolves
	This       string    // the path of the file that shows the base; "" is the base
	Now        time.Time // its zone is that of dates without one
	FormatDate func(t time.Time, momentLayout string) string
	// Offset and Count pick the rows whose cells are worked out.
	Offset, Count int
	// Markdown asks for cells as a reader sees them.
	Markdown bool
}

type row struct {
	file   *file
	ranks  []rank // one for each sort key, then the file's name
	summed []Value
	group  *group
}

type group struct {
	value Value
	rank  rank
	rows  []*row
}

type run struct {
	*evaluator
	view     *View
	problems problems
}

// Run evaluates the view. It fails if ctx ends, if a limit is passed (ErrTooLarge), or if a
// filter works on none of the files that it is tried on.
func (v *View) Run(ctx context.Context, q Query) (_ *query.Result, err error) {
	defer query.Recover(&err)
	r := run{view: v, evaluator: &evaluator{
		Budget: query.NewBudget(ctx, theBase), Query: q, files: map[string]*file{}, formulas: map[formulaKey]Value{},
	}}
	r.this = r.file(cmp.Or(q.This, q.Base))
	rows := r.matching()
	if err := r.problems.hopelessFilter(); err != nil {
		return nil, err
	}
	slices.SortFunc(rows, r.compareRows)
	if v.limit > 0 {
		rows = rows[:min(len(rows), v.limit)]
	}
	rows = r.grouped(rows)
	result := &query.Result{View: v.Name, Views: v.Views, Total: len(rows), Summaries: r.summarise(rows)}
	for _, column := range v.Columns {
		shown := column.DisplayName
		if kind, name, _ := strings.Cut(column.Name, "."); q.Markdown && (kind == "note" || kind == "formula") {
			shown = cmp.Or(shown, name)
		}
		result.Columns = append(result.Columns, query.Column{Name: column.Name, DisplayName: shown})
	}
	rows = rows[min(q.Offset, len(rows)):]
	r.fill(result, rows[:min(q.Count, len(rows))])
	result.Warnings = r.problems.warnings()
	return result, nil
}

func (r *run) matching() []*row {
	var rows []*row
	for _, path := range r.Vault.Paths() {
		r.startRow(r.file(path))
		r.Spend(1)
		if r.test(&r.view.filter) != yes {
			continue
		}
		matched := &row{file: r.row}
		for _, key := range r.view.sort {
			matched.ranks = append(matched.ranks, r.rank(r.cell(key.Column)))
		}
		matched.ranks = append(matched.ranks, r.rank(r.row))
		rows = append(rows, matched)
	}
	return rows
}

// A verdict is unknown when a test met a value of the wrong type. Negating it leaves it unknown,
// so such a file is a row only if other tests settle the matter.
type verdict int

const (
	no verdict = iota
	unknown
	yes
)

func (r *run) test(f *filter) verdict {
	if f.test != nil {
		value, problem := r.try(f.test)
		// Passing over a missing property does not show that the test can work.
		if problem != "" || !r.metEmpty || truthy(value) {
			r.problems.record(subject{"filter", f.source}, r.row.path, problem)
		}
		switch {
		case problem != "":
			return unknown
		case truthy(value):
			return yes
		}
		return no
	}
	all, some := yes, no
	for i := range f.children {
		v := r.test(&f.children[i])
		all, some = min(all, v), max(some, v)
		if f.operator == "and" && all == no || f.operator != "and" && some == yes {
			break
		}
	}
	switch f.operator {
	case "and":
		return all
	case "or":
		return some
	}
	return yes - some
}

func (r *run) cell(column Column) Value {
	value, problem := r.try(column.value)
	r.problems.record(subject{"column", column.Name}, r.row.path, problem)
	return r.keep(value)
}

func (r *run) compareRows(a, b *row) int {
	for i := range a.ranks {
		descending := i < len(r.view.sort) && r.view.sort[i].descending
		if order := r.compareDirected(a.ranks[i], b.ranks[i], descending); order != 0 {
			return order
		}
	}
	return strings.Compare(a.file.path, b.file.path)
}

// grouped brings each group's rows together, keeping their order within it.
func (r *run) grouped(rows []*row) []*row {
	by := r.view.groupBy
	if by == nil {
		return rows
	}
	var groups []*group
	byIdentity := map[string]*group{}
	for _, row := range rows {
		r.startRow(row.file)
		value := r.cell(by.Column)
		if isEmpty(value) {
			value = nil
		}
		identity := r.identity(asList(value)) // a value and a list of just that value are one group
		if byIdentity[identity] == nil {
			byIdentity[identity] = &group{value: value, rank: r.rank(value)}
			groups = append(groups, byIdentity[identity])
		}
		row.group = byIdentity[identity]
		row.group.rows = append(row.group.rows, row)
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return r.compareDirected(a.rank, b.rank, by.descending) })
	rows = rows[:0]
	for _, g := range groups {
		rows = append(rows, g.rows...)
	}
	return rows
}

func (r *run) summarise(rows []*row) Object {
	for _, row := range rows {
		r.startRow(row.file)
		for _, s := range r.view.summaries[len(row.summed):] {
			row.summed = append(row.summed, r.cell(s.column))
		}
	}
	var results Object
	for i, s := range r.view.summaries {
		r.startRow(r.this)
		r.variables.values = mapped(rows, func(row *row) Value { return row.summed[i] })
		value, problem := r.try(s.value)
		r.problems.record(subject{"summary of", s.column.Name}, r.Base, problem)
		results = append(results, Field{Name: s.column.Name, Value: r.output(r.keep(value))})
	}
	return results
}

func (r *run) fill(result *query.Result, page []*row) {
	var last *group
	var shown *query.Group
	for _, row := range page {
		if row.group != last {
			last = row.group
			shown = &query.Group{Value: r.output(last.value), Count: len(last.rows), Summaries: r.summarise(last.rows)}
		}
		r.startRow(row.file)
		values := make(Object, len(r.view.Columns))
		for i, column := range r.view.Columns {
			value := r.cell(column)
			if r.Markdown && column.Name == "file.name" { // which Obsidian shows as a link
				value = row.file
			}
			values[i] = Field{Name: column.Name, Value: r.output(value)}
		}
		result.Rows = append(result.Rows, query.Row{Path: row.file.path, Values: values, Group: shown})
	}
}

// output gives a value in the form that the query asks for.
func (r *run) output(v Value) Value {
	if !r.Markdown {
		return r.export(v)
	}
	switch v := v.(type) {
	case *file:
		return r.asLink(v).String()
	case []Value:
		return r.join(mapped(v, r.output), ", ")
	}
	return r.toString(v)
}
