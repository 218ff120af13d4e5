package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown/task"
)

// TaskFilter selects tasks and orders them. A zero field lets all pass.
type TaskFilter struct {
	index.Area
	// Statuses are characters between the brackets. HasStatus stands in for a set that cannot be listed.
	Statuses             string
	HasStatus            func(rune) bool
	Tag                  string // on the task itself; its children count
	Due, Scheduled, Done Between
	Query                *Query // applied to the task's text

	Order TaskOrder
	Today task.Day // for ByUrgency
}

// Between is a range of ISO dates, without its ends. One that is "" is open.
type Between struct{ After, Before string }

func (b Between) holds(date string) bool {
	return b == Between{} || date > b.After && (b.Before == "" || date < b.Before)
}

// TaskOrder is an order of tasks. Ties, and any other value, go by path and line.
type TaskOrder string

// The orders: the earliest, the highest and the most urgent first.
const (
	ByDue      TaskOrder = "due"
	ByPriority TaskOrder = "priority"
	ByUrgency  TaskOrder = "urgency"
)

// Task is a list item with a checkbox.
type Task struct {
	Path       string   `json:"path"`
	Line       int      `json:"line"`
	Status     string   `json:"status"`
	Text       string   `json:"text"`
	Heading    string   `json:"heading,omitempty"`
	Due        string   `json:"due,omitempty"`
	Scheduled  string   `json:"scheduled,omitempty"`
	Start      string   `json:"start,omitempty"`
	Created    string   `json:"created,omitempty"`
	Done       string   `json:"done,omitempty"`
	Cancelled  string   `json:"cancelled,omitempty"`
	Priority   string   `json:"priority,omitempty"`
	Recurrence string   `json:"recurrence,omitempty"`
	Tags       []string `json:"tags,omitempty"`
}

// foundTask is the nth task of a note.
type foundTask struct {
	note postings.ID
	nth  int
	rank float64
}

// Tasks gives a page of tasks, and their number.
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
	notes := r.narrow(wanted, r.Searched().Clone())
	sorts := f.Order == ByDue || f.Order == ByPriority || f.Order == ByUrgency
	readsFields := sorts || [...]Between{f.Due, f.Scheduled, f.Done} != [3]Between{}
	countsAlone := len(wanted.children) == 0 && !readsFields && f.HasStatus == nil
	var found []foundTask
	for id := range v.InOrder(f.Area) {
		if !notes.Has(id) {
			continue
		}
		if count, known := v.CountTasks(id, f.Statuses); known && (count == 0 || countsAlone && !page.Overlaps(total, count)) {
			total += count
			continue
		}
		n := v.Note(id)
		for nth, t := range n.Tasks() {
			if f.Statuses != "" && !strings.ContainsRune(f.Statuses, t.Status) || f.HasStatus != nil && !f.HasStatus(t.Status) {
				continue
			}
			line, rank, passes := n.PeekText()[t.Start:t.End], 0.0, true
			if readsFields {
				rank, passes = f.judge(task.Read(line, task.Either))
			}
			if passes && len(wanted.children) > 0 {
				passes = !r.stopped() && r.matches(wanted, subject{note: n, text: line, start: int(t.Start)})
			}
			if !passes {
				continue
			}
			if sorts || page.Holds(total) {
				found = append(found, foundTask{id, nth, rank})
			}
			total++
		}
	}
	if sorts {
		slices.SortStableFunc(found, func(a, b foundTask) int { return cmp.Compare(a.rank, b.rank) })
		found = found[min(page.Offset, total):]
		found = found[:min(page.Limit, len(found))]
	}
	return describe(v, found), total, r.err
}

// judge tests a task's dates, and ranks it: the lower, the earlier.
func (f *TaskFilter) judge(fields task.Fields) (rank float64, passes bool) {
	if !f.Due.holds(fields.Due) || !f.Scheduled.holds(fields.Scheduled) || !f.Done.holds(fields.Done) {
		return 0, false
	}
	switch f.Order {
	case ByDue:
		rank = float64(task.ParseDay(fields.Due))
	case ByPriority:
		priority, _ := task.PriorityNamed(fields.Priority)
		rank = float64(priority)
	case ByUrgency:
		rank = -fields.Plan().Urgency(f.Today)
	}
	return rank, true
}

func describe(v *index.View, found []foundTask) (tasks []Task) {
	lines := map[postings.ID][]index.TaskLine{}
	for _, t := range found {
		n := v.Note(t.note)
		if lines[t.note] == nil {
			lines[t.note] = n.TaskLines()
		}
		line := lines[t.note][t.nth]
		f := task.Read(line.Text, task.Either)
		tasks = append(tasks, Task{
			Path: n.Path(), Line: line.Line, Status: string(line.Status), Text: task.Listed(line.Text), Heading: line.Heading,
			Due: f.Due, Scheduled: f.Scheduled, Start: f.Start, Created: f.Created, Done: f.Done, Cancelled: f.Cancelled,
			Priority: f.Priority, Recurrence: f.Recurrence, Tags: markdown.TagsIn(line.Text),
		})
	}
	return tasks
}
