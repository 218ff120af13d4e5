package index

import (
	"context"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// The statuses of open and of finished tasks. A cancelled one is neither.
const (
	Todo = " /"
	Done = "xX"
)

// TaskFilter selects tasks. A zero field lets all pass.
type TaskFilter struct {
	Area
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
func (v *View) Tasks(ctx context.Context, f TaskFilter, page Page) (tasks []Task, total int, err error) {
	r := v.newRun(ctx)
	defer r.release()
	wanted := &node{op: opAll}
	if f.Tag != "" {
		wanted.children = append(wanted.children, &node{op: opTag, text: foldTag(f.Tag)})
	}
	if f.Query != nil {
		wanted.children = append(wanted.children, f.Query.root)
	}
	notes, before, after := r.narrow(wanted, v.prose.clone()), dayOf(f.DueBefore), dayOf(f.DueAfter)
	byStatusAlone := len(wanted.children) == 0 && before == 0 && after == 0
	for _, e := range v.entriesIn(f.Area) {
		if !notes.has(e.id) {
			continue
		}
		if count, known := v.ix.sizes[e.id].tasksOf(f.Statuses); known && byStatusAlone && !page.overlaps(total, count) {
			total += count
			continue
		}
		n := v.ix.notes[e.id]
		for _, t := range n.tasks {
			if f.Statuses != "" && !strings.ContainsRune(f.Statuses, t.status) || !t.due.between(after, before) {
				continue
			}
			if len(wanted.children) > 0 && (r.stopped() || !r.matches(wanted, subject{note: n, text: n.text[t.start:t.end], start: int(t.start)})) {
				continue
			}
			if page.holds(total) {
				tasks = append(tasks, n.describe(t))
			}
			total++
		}
	}
	return tasks, total, r.err
}

func (s *noteSize) countTask(status rune) {
	s.tasks++
	if strings.ContainsRune(Todo, status) {
		s.todo++
	} else if strings.ContainsRune(Done, status) {
		s.done++
	}
}

// tasksOf counts a note's tasks without a visit to it, for the usual statuses.
func (s *noteSize) tasksOf(statuses string) (count int, known bool) {
	switch statuses {
	case Todo:
		return int(s.todo), true
	case Done:
		return int(s.done), true
	}
	return int(s.tasks), statuses == ""
}

func (n *note) describe(t task) Task {
	fields := markdown.ParseTask(n.text[t.start:t.end])
	return Task{n.Path, int(t.line), string(t.status), fields.Text, fields.Due, fields.Scheduled, fields.Priority, fields.Tags}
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
	return after == 0 && before == 0 || d > after && (before == 0 || d < before)
}

func dueDay(task string) day {
	if strings.Count(task, "-") < 2 {
		return 0
	}
	return dayOf(markdown.ParseTask(task).Due)
}
