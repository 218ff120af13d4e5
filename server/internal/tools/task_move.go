package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown/task"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

type taskMoveInput struct {
	Path    string `json:"path"`
	Line    int    `json:"line,omitzero" min:"1"`
	Match   string `json:"match,omitzero" doc:"Part of its text; with line, a check"`
	To      string `json:"to,omitzero" doc:"A note; default the same"`
	Heading string `json:"heading,omitzero" doc:"The section or lane to end"`
	Guarded
}

var taskMove = EditWith[taskMoveInput, taskPlace]{
	Name:   "task_move",
	Doc:    "Move a task with its children to another section or note, or a Kanban card to another lane. A complete lane checks it.",
	Hints:  Hints{Destructive: true},
	Traits: Traits{Paths: []string{"to"}, Brief: true},
	Plan: func(ctx context.Context, d *Draft, in taskMoveInput) (taskPlace, error) {
		source, into, err := in.open(ctx, d)
		if err != nil {
			return taskPlace{}, err
		}
		first, err := task.FindItem(markdown.Scan(source.Text()), in.Line, in.Match)
		if err != nil {
			return taskPlace{}, noteFault(err)
		}
		if first, err = in.enterLane(ctx, d, source, into, first); err != nil || first == 0 {
			return taskPlace{}, err
		}
		item, whole := markdown.Scan(source.Text()).ItemLines(first)
		if !whole {
			return taskPlace{}, fault.InvalidArgument.Errorf("the task on line %d shares its line with another item; move it with note_extract", first)
		}
		last := markdown.LineAt(source.Text(), item.End-1)
		place := func(text, lines string) (markdown.Placed, error) {
			return markdown.AppendLines(text, lines, in.Heading)
		}
		if into == source {
			placed, err := markdown.MoveLines(source.Text(), first, last, place)
			return taskPlace{placed.Line()}, setEdited(source, placed.Text, err)
		}
		placed, _, err := transfer{
			source: source, to: into.Path(), place: place,
			open: func() (*vault.File, error) { return into, nil },
			cut:  func(text string) (string, *markdown.Passage, error) { return markdown.Cut(text, first, last, "") },
		}.run(ctx, d)
		return taskPlace{placed.Line()}, err
	},
}

func (in taskMoveInput) open(ctx context.Context, d *Draft) (source, into *vault.File, err error) {
	switch {
	case in.Line == 0 && strings.TrimSpace(in.Match) == "":
		return nil, nil, fault.InvalidArgument.Errorf("name the task by line or match; tasks_list gives both")
	case in.To == "" && in.Heading == "":
		return nil, nil, fault.InvalidArgument.Errorf("say where it goes: give to, heading or both")
	}
	if source, err = d.Open(ctx, in.Path, vault.Note); err != nil || in.To == "" {
		return source, source, err
	}
	into, err = openNote(ctx, d, in.To)
	return source, into, err
}

// enterLane gives the item on a line the status of the lane that it goes to, if
// that is one. It returns its line then, or 0 if it deleted itself on completion.
func (in taskMoveInput) enterLane(ctx context.Context, d *Draft, source, into *vault.File, line int) (int, error) {
	board := markdown.Scan(into.Text())
	lanes := board.Lanes()
	if lanes == nil {
		return line, nil
	}
	if in.Heading == "" {
		return 0, fault.InvalidArgument.Errorf("%q is a Kanban board; give one of its lanes as heading", into.Path())
	}
	section, err := board.Section(in.Heading)
	i := slices.IndexFunc(lanes, func(lane markdown.Lane) bool { return lane.Heading == section.Heading })
	if err != nil || i < 0 {
		return line, inFile(into.Path(), err)
	}
	rules, err := d.Tasks(ctx)
	if err != nil {
		return 0, err
	}
	entered, err := rules.EnterLane(source.Text(), line, lanes[i], d.Now())
	for _, warning := range entered.Warnings {
		d.Warn("%s", warning)
	}
	if err == nil && entered.Line == 0 {
		d.Warn("the card deletes itself on completion, so nothing was left to move")
	}
	return entered.Line, setEdited(source, entered.Text, err)
}
