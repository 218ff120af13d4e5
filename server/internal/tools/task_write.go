package tools

import (
	"context"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown/task"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

// taskFields are the arguments that both task tools take. Priority has no enum, because "" clears it.
type taskFields struct {
	Due       *string `json:"due,omitzero" doc:"ISO date, today or tomorrow"`
	Scheduled *string `json:"scheduled,omitzero" doc:"Like due"`
	Priority  *string `json:"priority,omitzero" doc:"highest, high, medium, none, low or lowest"`
}

func (f taskFields) change(d *Draft, text *string) (change task.Change, err error) {
	change = task.Change{Text: text, Priority: f.Priority}
	if change.Due, err = taskDate(d, f.Due); err == nil {
		change.Scheduled, err = taskDate(d, f.Scheduled)
	}
	return change, err
}

// taskDate puts a date in ISO form. Absent and empty ones stay so.
func taskDate(d *Draft, date *string) (*string, error) {
	if date == nil {
		return nil, nil
	}
	if strings.TrimSpace(*date) == "" {
		return new(""), nil
	}
	day, err := d.parseDay(*date)
	return new(day.Format(time.DateOnly)), err
}

// taskPlace says where a task is after the change.
type taskPlace struct {
	Line int `json:"line"`
}

type taskCreateInput struct {
	Text string `json:"text"`
	Path string `json:"path,omitzero" doc:"Default: today's daily note, or that of period"`
	Periodic
	Heading string   `json:"heading,omitzero" doc:"Add at the end of this section"`
	Tags    []string `json:"tags,omitzero"`
	taskFields
	Guarded
}

var taskCreate = EditWith[taskCreateInput, taskPlace]{
	Name:   "task_create",
	Doc:    "Add a task in the Tasks plugin's notation, and return its line.",
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in taskCreateInput) (place taskPlace, err error) {
		change, err := in.change(d, &in.Text)
		if err != nil {
			return place, err
		}
		rules, err := d.Tasks(ctx)
		if err != nil {
			return place, err
		}
		var note *vault.File
		switch {
		case in.Path == "":
			note, err = in.note(ctx, d, "today", d.Open)
		case in.Period != "":
			err = fault.InvalidArgument.Errorf("give either path or period")
		default:
			note, err = openNote(ctx, d, in.Path)
		}
		if err != nil {
			return place, err
		}
		placed, err := rules.Add(note.Text(), task.New{Change: change, Tags: in.Tags, Heading: in.Heading}, d.Now())
		if err != nil {
			return place, noteFault(err)
		}
		return taskPlace{placed.Line()}, note.SetText(placed.Text)
	},
}

type taskUpdateInput struct {
	Path   string  `json:"path"`
	Line   int     `json:"line,omitzero" min:"1"`
	Match  string  `json:"match,omitzero" doc:"Part of its text; with line, a check"`
	Status string  `json:"status,omitzero" doc:"todo, done or one character"`
	Text   *string `json:"text,omitzero"`
	taskFields
	Guarded
}

type taskUpdateResult struct {
	taskPlace
	NextLine int  `json:"nextLine,omitzero"` // of a recurring task's next occurrence
	Deleted  bool `json:"deleted,omitzero"`  // on completion, as the task asked; line is then 0
}

var taskUpdate = EditWith[taskUpdateInput, taskUpdateResult]{
	Name:   "task_update",
	Doc:    `Change the task named by line or match; "" clears a field. Completing a recurring task adds its next occurrence.`,
	Hints:  Hints{Destructive: true},
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in taskUpdateInput) (result taskUpdateResult, err error) {
		change, err := in.checkedChange(d)
		if err != nil {
			return result, err
		}
		rules, err := d.Tasks(ctx)
		if err != nil {
			return result, err
		}
		note, err := d.Open(ctx, in.Path, vault.Note)
		if err != nil {
			return result, err
		}
		doc := markdown.Scan(note.Text())
		found, err := task.Find(doc, in.Line, in.Match)
		if err != nil {
			return result, noteFault(err)
		}
		if in.Status == "done" && rules.Governs(found.Span.In(doc.Text)) {
			change.Status = rules.DoneSymbol()
		}
		update, err := rules.Update(doc, found, change, d.Now())
		if err != nil {
			return result, noteFault(err)
		}
		for _, warning := range update.Warnings {
			d.Warn("%s", warning)
		}
		return taskUpdateResult{taskPlace{update.Line}, update.NextLine, update.Line == 0}, note.SetText(update.Text)
	},
}

func (in taskUpdateInput) checkedChange(d *Draft) (task.Change, error) {
	change, err := in.change(d, in.Text)
	if err != nil {
		return change, err
	}
	switch status, size := utf8.DecodeRuneInString(in.Status); {
	case in.Status == "":
	case in.Status == "todo":
		change.Status = ' '
	case in.Status == "done":
		change.Status = 'x'
	case size == len(in.Status) && unicode.IsPrint(status):
		change.Status = status
	default:
		return change, fault.InvalidArgument.Errorf("%.40q is not a status; use todo, done or one character", in.Status)
	}
	switch {
	case in.Line == 0 && strings.TrimSpace(in.Match) == "":
		err = fault.InvalidArgument.Errorf("name the task by line or match; tasks_list gives both")
	case change == task.Change{}:
		err = fault.InvalidArgument.Errorf("nothing to change; give status, text, due, scheduled or priority")
	}
	return change, err
}
