package markdown

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// TaskChange names the parts of a task to set. Nil leaves one alone and "" clears it.
type TaskChange struct {
	Status         rune // 0 leaves it alone
	Text           *string
	Due, Scheduled *string // ISO dates
	Priority       *string // "none" clears it too
	Dataview       bool    // a task's first fields are written as [due:: ...] instead of emoji
}

// NewTask is a task to add.
type NewTask struct {
	TaskChange
	Tags    []string
	Heading string // "" is the end of the note
}

// AddTask adds an open task at the end of the note or of a section, and returns its line.
func AddTask(text string, task NewTask) (edited string, line int, err error) {
	written, err := task.apply("")
	if err != nil {
		return "", 0, err
	}
	for _, tag := range task.Tags {
		if tag = strings.TrimPrefix(strings.TrimSpace(tag), "#"); !ValidTag(tag) {
			return "", 0, InvalidTag(tag)
		}
		if !slices.ContainsFunc(ParseTask(written).Tags, func(t string) bool { return strings.EqualFold(t, tag) }) {
			written = Apply(written, insertion(splitTask(written).description, " #"+tag))
		}
	}
	if written = "- [ ] " + written; endsLine(text) {
		written += "\n"
	}
	placed, err := AppendLines(text, written, task.Heading)
	return placed.Text, placed.Line(), err
}

// WithoutCheckbox returns text without the list marker and checkbox that may open it.
func WithoutCheckbox(text string) string {
	if marker := listMarker(text); marker > 0 {
		rest := strings.TrimLeft(text[marker:], " \t")
		if width := checkboxWidth(rest); width > 0 {
			return strings.TrimSpace(rest[width:])
		}
	}
	return text
}

// TagsIn returns the tags of one line of text, without '#'.
func TagsIn(line string) (names []string) {
	if !strings.Contains(line, "#") {
		return nil
	}
	s := scanner{doc: &Doc{}, text: line, lines: []int{0}}
	s.scanInline(Span{0, len(line)})
	for _, tag := range s.doc.Tags {
		names = append(names, tag.Name)
	}
	return names
}

// InvalidTag is the error for a name that ValidTag rejects.
func InvalidTag(name string) error {
	return fmt.Errorf("%.*q is not a tag; use letters, digits, _, - and /, with no spaces and not digits alone", maxChoiceLength, name)
}

func (d *Doc) taskOn(line int) (Task, bool) {
	i, ok := slices.BinarySearchFunc(d.Tasks, line, func(t Task, line int) int { return t.Line - line })
	if !ok {
		return Task{}, false
	}
	return d.Tasks[i], true
}

// ErrTaskMoved says that the task on a line is not the one the caller described.
var ErrTaskMoved = errors.New("line and match disagree")

// FindTask finds a task by its line, by part of its text, or by both, which
// must then agree. 0 and "" leave one out.
func (d *Doc) FindTask(line int, match string) (Task, error) {
	candidates := d.Tasks
	if line != 0 {
		task, ok := d.taskOn(line)
		if !ok {
			return Task{}, d.taskError(fmt.Sprintf("line %d is not a task", line), d.Tasks, false)
		}
		if candidates = []Task{task}; match == "" {
			return task, nil
		}
	}
	found := d.matchTasks(candidates, match)
	switch {
	case len(found) == 1:
		return found[0], nil
	case line != 0:
		return Task{}, fmt.Errorf("%w: line %d reads %.*q; list the tasks again", ErrTaskMoved, line, maxChoiceLength, candidates[0].Span.In(d.Text))
	case len(found) > 1:
		return Task{}, d.taskError(fmt.Sprintf("%d tasks match %.*q", len(found), maxChoiceLength, match), found, true)
	}
	return Task{}, d.taskError(fmt.Sprintf("no task matches %.*q", maxChoiceLength, match), d.Tasks, false)
}

// matchTasks returns the tasks that hold match, or failing that hold it in another case.
func (d *Doc) matchTasks(tasks []Task, match string) []Task {
	for _, key := range []func(string) string{strings.TrimSpace, foldText} {
		var found []Task
		want := key(match)
		for _, task := range tasks {
			line := d.Text[lineStart(d.Text, task.Box.Start):task.Span.End]
			// The text as listed lacks the dates; the line has the checkbox.
			if strings.Contains(key(line), want) || strings.Contains(key(ParseTask(task.Span.In(d.Text)).Text), want) {
				found = append(found, task)
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func (d *Doc) taskError(problem string, choices []Task, ambiguous bool) error {
	if len(choices) == 0 {
		return &TargetError{problem: problem + ": the note has no tasks"}
	}
	err := &TargetError{Ambiguous: ambiguous, problem: problem + "; give the line of one of"}
	for _, task := range choices {
		err.choices = append(err.choices, choice(task.Span.In(d.Text), task.Line))
	}
	return err
}

// TaskUpdate is the outcome of UpdateTask.
type TaskUpdate struct {
	Text     string // the edited note
	Line     int    // where the task now is
	NextLine int    // where its next occurrence was added, or 0
	Warning  string
}

// UpdateTask changes one task of the note. Completing a recurring task adds its
// next occurrence on the line above, as the Tasks plugin does.
func (d *Doc) UpdateTask(task Task, change TaskChange, today time.Time) (TaskUpdate, error) {
	old := task.Span.In(d.Text)
	written, err := change.apply(old)
	if err != nil {
		return TaskUpdate{}, err
	}
	span := task.Span
	if old == "" && written != "" { // an empty task may lack the space after its checkbox
		span.End, _ = lineEnd(d.Text, task.Box.End)
		span.Start, written = task.Box.End+1, " "+written
	}
	update, splices := TaskUpdate{Line: task.Line}, []Splice{{span, written}}
	if change.Status != 0 {
		splices = append(splices, Splice{task.Box, string(change.Status)})
	}
	done := func(status rune) bool { return status == 'x' || status == 'X' }
	if rule := splitTask(written).get(fieldRecurrence); rule != "" && done(change.Status) && !done(task.Status) {
		if next, ok := nextOccurrence(strings.TrimSpace(written), today); ok {
			start := lineStart(d.Text, task.Box.Start)
			splices = append(splices, insertion(start, d.Text[start:task.Box.Start]+" ] "+next+lineEnding(d.Text)))
			update.Line, update.NextLine = task.Line+1, task.Line
		} else {
			update.Warning = fmt.Sprintf("the recurrence rule %.*q or the task's date is not understood, so no next occurrence was added", maxChoiceLength, rule)
		}
	}
	update.Text = Apply(d.Text, splices...)
	return update, nil
}
