package tools

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/search"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown/task"
)

type tasksListInput struct {
	Path            string `json:"path,omitzero" doc:"Only this note"`
	Folder          string `json:"folder,omitzero"`
	Status          string `json:"status,omitzero" doc:"all (default), todo, done, or one character"`
	Tag             string `json:"tag,omitzero" doc:"A tag on the task itself"`
	DueBefore       string `json:"dueBefore,omitzero" doc:"ISO date or today; all bounds are exclusive"`
	DueAfter        string `json:"dueAfter,omitzero"`
	ScheduledBefore string `json:"scheduledBefore,omitzero"`
	ScheduledAfter  string `json:"scheduledAfter,omitzero"`
	DoneBefore      string `json:"doneBefore,omitzero"`
	DoneAfter       string `json:"doneAfter,omitzero"`
	Query           string `json:"query,omitzero" doc:"As in vault_search, within the task's text"`
	Sort            string `json:"sort,omitzero" enum:"path,due,priority,urgency"`
	Paging
}

type tasksListResult struct {
	Tasks []search.Task `json:"tasks"`
	Page
}

var tasksList = Read[tasksListInput, tasksListResult]{
	Name:   "tasks_list",
	Doc:    `List checkbox tasks with their lines, dates, priorities and tags. Overdue ones: {"status":"todo","dueBefore":"today"}.`,
	Traits: Traits{Presets: Full | SafeLocal | ReadOnly},
	Run: func(ctx context.Context, c *Call, in tasksListInput) (result tasksListResult, err error) {
		window, err := in.window(defaultLimit)
		if err != nil {
			return result, err
		}
		filter, err := in.filter(ctx, c)
		if err != nil {
			return result, err
		}
		if filter.Area, err = areaOf(ctx, c, in.Path, in.Folder); err != nil {
			return result, err
		}
		var (
			tasks []search.Task
			total int
		)
		warnings, err := timedQuery(ctx, c, func(ctx context.Context, v *index.View) (err error) {
			tasks, total, err = search.Tasks(ctx, v, filter, window.of(c))
			return err
		})
		for i, t := range tasks {
			if shown := clip(t.Text, c.ResultBytes/4); shown != t.Text {
				tasks[i].Text, tasks[i].Tags = shown+"…", leading(t.Tags, c.ResultBytes/8)
			}
			tasks[i].Heading, tasks[i].Recurrence = clip(t.Heading, c.ResultBytes/16), clip(t.Recurrence, c.ResultBytes/16)
		}
		warnings = append(warnings, c.SettingsWarnings()...)
		result.Tasks, result.Page = paginateFetched(c, window, tasks, total, warnings)
		return result, err
	},
}

func (in tasksListInput) filter(ctx context.Context, c *Call) (f search.TaskFilter, err error) {
	f = search.TaskFilter{Tag: in.Tag, Order: search.TaskOrder(in.Sort), Today: task.DayOf(time.Now())}
	for _, bound := range []struct {
		argument, date string
		into           *string
	}{
		{"dueBefore", in.DueBefore, &f.Due.Before}, {"dueAfter", in.DueAfter, &f.Due.After},
		{"scheduledBefore", in.ScheduledBefore, &f.Scheduled.Before}, {"scheduledAfter", in.ScheduledAfter, &f.Scheduled.After},
		{"doneBefore", in.DoneBefore, &f.Done.Before}, {"doneAfter", in.DoneAfter, &f.Done.After},
	} {
		if bound.date == "" {
			continue
		}
		day, err := ParseDay(bound.date)
		if err != nil {
			return f, fault.InvalidArgument.Errorf("%s is %q; give a date such as 2027-01-03, or today, yesterday or tomorrow",
				bound.argument, clip(bound.date, 100))
		}
		*bound.into = day.Format(time.DateOnly)
	}
	if strings.TrimSpace(in.Query) != "" {
		if f.Query, err = parseQuery(in.Query, false); err != nil {
			return f, err
		}
	}
	f.Statuses, f.HasStatus, err = in.statuses(ctx, c)
	return f, err
}

// statuses returns the characters that the status argument stands for, or where the Tasks plugin decides a test for them.
func (in tasksListInput) statuses(ctx context.Context, c *Call) (listed string, test func(rune) bool, err error) {
	status := strings.ToLower(in.Status)
	switch {
	case status == "" || status == "all":
		return "", nil, nil
	case utf8.RuneCountInString(in.Status) == 1:
		return in.Status, nil, nil
	case status != "todo" && status != "done":
		return "", nil, fault.InvalidArgument.Errorf("status is %q; give all, todo, done, or the one character between the brackets",
			clip(in.Status, 100))
	}
	rules, err := c.Tasks(ctx)
	switch {
	case rules.Enabled && status == "todo":
		test = func(symbol rune) bool { return rules.Status(symbol).Type.Open() }
	case rules.Enabled:
		test = func(symbol rune) bool { return rules.Status(symbol).Type == task.Done }
	case status == "todo":
		listed = index.Todo
	default:
		listed = index.Done
	}
	return listed, test, err
}
