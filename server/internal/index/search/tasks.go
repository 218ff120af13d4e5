package search

import (
	"context"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// TaskFilter selects tasks. A zero field lets all pass.
type TaskFilter struct {
	index.Area
	Statuses            string // the characters between the brackets
	Tag                 string // on the task itself; its children count
	DueBefore, DueAfter string // ISO dates, exclusive
	Query               *Query // applied to the task's text
}

// Task is a list item with a checkbox.
type Task struct {
	Path      string   `json:"path"`
	Line      int      `json:"line"`
	Status    string   `json:"status"`
	Text      string   `json:"text"`
	Due       string   `json:"due,omitempty"`
	Scheduled string   `json:"scheduled,omitempty"`
	Priority  string   `json:"priority,omitempty"`
	Tags      []string `json:"tags,omitempty"`
}

// Tasks gives a page of tasks in order of path and line, and their number.
func Tasks(ctx context.Context, v *index.View, f TaskFilter, page index.Page) (tasks []Task, total int, err error) {
	r := newRun(ctx, v)
	defer r.release()
	wanted := &node{op: opAll}
	if f.Tag != "" {
		wanted.children = append(wanted.children, &node{op: opTag, text: index.FoldTag(f.Tag)})
	}
	if f.Query != nil {
		wanted.children = append(wanted.children, f.Query.root)
	}
	notes, before, after := r.narrow(wanted, r.Searched().Clone()), dayOf(f.DueBefore), dayOf(f.DueAfter)
	byStatusAlone := len(wanted.children) == 0 && before == 0 && after == 0
	for id := range v.InOrder(f.Area) {
		if !notes.Has(id) {
			continue
		}
		if count, known := v.CountTasks(id, f.Statuses); known && byStatusAlone && !page.Overlaps(total, count) {
			total += count
			continue
		}
		n := v.Note(id)
		for _, t := range n.Tasks() {
			if f.Statuses != "" && !strings.ContainsRune(f.Statuses, t.Status) {
				continue
			}
			line := n.PeekText()[t.Start:t.End]
			if (after != 0 || before != 0) && !dueDay(line).between(after, before) {
				continue
			}
			if len(wanted.children) > 0 && (r.stopped() || !r.matches(wanted, subject{note: n, text: line, start: int(t.Start)})) {
				continue
			}
			if page.Holds(total) {
				tasks = append(tasks, describe(n, t))
			}
			total++
		}
	}
	return tasks, total, r.err
}

func describe(n index.Note, t index.TaskSpan) Task {
	fields := markdown.ParseTask(strings.Clone(n.PeekText()[t.Start:t.End]))
	return Task{n.Path(), int(t.Line), string(t.Status), fields.Text, fields.Due, fields.Scheduled, fields.Priority, fields.Tags}
}

// day is an ISO date's digits as one number, or 0 for none.
type day int32

func dayOf(iso string) (d day) {
	for _, c := range []byte(iso) {
		if c != '-' {
			d = d*10 + day(c-'0')
		}
	}
	return d
}

func (d day) between(after, before day) bool {
	return d > after && (before == 0 || d < before)
}

func dueDay(task string) day {
	if strings.Count(task, "-") < 2 {
		return 0
	}
	return dayOf(markdown.ParseTask(task).Due)
}
