package dataview

import (
	"cmp"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// showCells fills the result of any query but TASK. Every row's cells are
// worked out, since one that fails is not counted, but only a page is kept.
func (e *evaluator) showCells(result *query.Result, rows []row) {
	xs := make([]expr, len(e.columns))
	for i, column := range e.columns {
		xs[i], result.Columns = column.value, append(result.Columns, query.Column{Name: column.name})
	}
	// A query with nothing else to show still shows its notes.
	labelled := !e.withoutID || len(xs) == 0
	if labelled {
		result.LabelColumn = slices.Concat(e.groups, []string{cmp.Or(e.Settings.FileColumn, "File")})[0]
	}
	out := output{evaluator: e}
	e.evalRows(rows, xs, func(r row, values []Value, _ int) {
		if result.Total++; !out.wants(result.Total - 1) {
			return
		}
		shown := query.Row{Path: r.path}
		for i, value := range values {
			shown.Values = append(shown.Values, query.Field{Name: e.columns[i].name, Value: out.cell(value)})
		}
		var label Value = linkTo(r.path, "")
		if r.group != nil {
			label, shown.Group = r.group.Value, &query.Group{Value: out.cell(r.group.Value)}
		}
		if labelled && e.Markdown {
			shown.Label = e.markdown(label)
		}
		result.Rows = append(result.Rows, shown)
	})
}

// A foundTask is a task, the row that it has become, and the keys of its groups.
type foundTask struct {
	*item
	data  Value
	group *query.Group
}

func (e *evaluator) showTasks(result *query.Result, rows []row) {
	data := make([]Value, len(rows))
	for i, r := range rows {
		data[i] = r.data
	}
	tasks := e.tasksIn(data, nil)
	result.Total = len(tasks)
	out, shownGroups := output{evaluator: e}, map[*query.Group]*query.Group{}
	for i := e.Offset; i < len(tasks) && out.wants(i); i++ {
		task := tasks[i]
		shown := out.task(task.item)
		if visual, _ := e.get(task.data, "visual"); e.Markdown && visual != nil {
			shown.Text = out.cell(visual).(string)
		}
		if task.group != nil && shownGroups[task.group] == nil {
			keys := task.group.Value.([]Value)
			for i, key := range keys {
				keys[i] = out.cell(key)
			}
			shownGroups[task.group] = &query.Group{Value: oneOrList(keys), Count: task.group.Count}
		}
		shown.Group = shownGroups[task.group]
		result.Rows = append(result.Rows, shown)
	}
}

// tasksIn opens groups, level by level, down to their tasks. keys are those of the groups above.
func (e *evaluator) tasksIn(rows, keys []Value) (tasks []foundTask) {
	e.Spend(callSteps*len(rows) + len(keys))
	if len(keys) < len(e.groups) {
		for _, group := range rows {
			key, _ := e.get(group, e.groups[len(keys)])
			members, _ := e.get(group, "rows")
			e.Keep(query.WordBytes * len(keys))
			found := e.tasksIn(asList(members), slices.Concat(keys, []Value{key}))
			e.Keep(3 * query.WordBytes * len(found))
			tasks = append(tasks, found...)
		}
		return tasks
	}
	for _, data := range rows {
		if it := itemOf(data); it != nil {
			tasks = append(tasks, foundTask{item: it, data: data})
		}
	}
	if e.Markdown {
		tasks = e.withoutDescendants(tasks)
	}
	if len(keys) > 0 {
		group := &query.Group{Value: keys, Count: len(tasks)}
		for i := range tasks {
			tasks[i].group = group
		}
	}
	return tasks
}

func itemOf(data Value) *item {
	switch data := data.(type) {
	case *binding:
		return itemOf(data.under)
	case *taskRow:
		return data.item
	case *item:
		return data
	}
	return nil
}

// withoutDescendants drops the tasks that will be shown under another.
func (e *evaluator) withoutDescendants(tasks []foundTask) []foundTask {
	found := map[*item]bool{}
	for _, task := range tasks {
		found[task.item] = true
	}
	return slices.DeleteFunc(tasks, func(task foundTask) bool {
		above := task.parent
		for above != nil && !found[above] {
			e.Spend(1)
			above = above.parent
		}
		return above != nil
	})
}
