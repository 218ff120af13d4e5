// Package tasks runs the query language of the Tasks plugin.
//
// A query is one instruction a line. It is read in three steps: statements.go
// joins continued lines and fills in placeholders and presets, parse.go tells
// the kinds of instruction apart, and filter.go, order.go and group.go turn each
// into a function of a task. Placeholders and relative dates depend on where and
// when a query runs, so all this happens in Run.
//
// The tasks of a note are read once for each version of it (item.go). A run
// filters and groups them, and sorts as many as its page needs.
//
// Where the plugin is lenient, as with words around a date, so are we, since the
// answer must be the one that the note's owner sees. A warning says what was skipped.
package tasks

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown/task"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

const subject = "the query"

// Settings are the plugin's settings that bear on queries.
type Settings struct {
	task.Rules
	GlobalQuery string
	Presets     map[string]string // nil means the plugin's own
	FileDates   FileDates
}

// FileDates schedules a task that has no dates on the day in its file's name.
type FileDates struct {
	Enabled bool
	Format  string   // Moment's, tried first
	Folders []string // none means all
}

// Compile returns the program for a query. Its mistakes are found when it runs.
func Compile(source string, settings Settings) (query.Program, error) {
	if len(source) > query.MaxSourceBytes {
		return nil, query.TooLarge(subject, "it is over %d KiB", query.MaxSourceBytes>>10)
	}
	return program{source, settings}, nil
}

type program struct {
	source   string
	settings Settings
}

// run is the state of one Run.
type run struct {
	query.Request
	settings *Settings
	budget   *query.Budget
	today    task.Day
	collator query.Collator

	// These are made when first needed.
	waits      *dependencies
	orders     map[string]sorter
	properties query.Object // of This
}

func (p program) Run(ctx context.Context, request query.Request) (result *query.Result, err error) {
	defer query.Recover(&err)
	r := &run{
		Request: request, settings: &p.settings, budget: query.NewBudget(ctx, subject), today: task.DayOf(request.Now),
		collator: query.Collator{Numeric: true},
	}
	q, err := r.parse(p.source)
	if err != nil {
		return nil, err
	}
	tasks := r.passing(q.filters)
	if q.limit < math.MaxInt {
		tasks = slices.Values(r.first(tasks, q.limit, q.sorters))
	}
	var sections []section
	if len(q.groupers) > 0 {
		sections = r.group(nil, tasks, q.groupers, make([]query.Value, 0, len(q.groupers)), q.groupLimit)
	} else {
		all := slices.Collect(tasks)
		sections = []section{{tasks: all, shown: len(all)}}
	}
	result = &query.Result{Shape: query.TaskList, Warnings: q.warnings}
	var rows []row
	for _, s := range sections {
		// Only a section that the page reaches is sorted, and only that far.
		start := min(max(request.Offset-result.Total, 0), s.shown)
		if size := min(s.shown-start, request.Count-len(rows)); size > 0 {
			for _, t := range r.first(slices.Values(s.tasks), start+size, q.sorters)[start:] {
				rows = append(rows, row{t, s.group})
			}
		}
		result.Total += s.shown
	}
	result.Rows = r.describe(rows, q.tree && request.Markdown)
	result.Total -= len(rows) - len(result.Rows) // those that a tree shows under another
	return result, nil
}

// passing visits the tasks that pass the filters, by path and line.
func (r *run) passing(filters []filter) iter.Seq[*item] {
	return func(yield func(*item) bool) {
		for t := range r.items {
			r.budget.Spend(1 + len(filters))
			if !slices.ContainsFunc(filters, func(passes filter) bool { return !passes(t) }) && !yield(t) {
				return
			}
		}
	}
}
