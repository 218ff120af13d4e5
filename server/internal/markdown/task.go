package markdown

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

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
// must then agree. 0 and "" leave one out. listed gives a task's text as callers are shown it.
func (d *Doc) FindTask(line int, match string, listed func(text string) string) (Task, error) {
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
	found := d.matchTasks(candidates, match, listed)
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
func (d *Doc) matchTasks(tasks []Task, match string, listed func(string) string) []Task {
	for _, key := range []func(string) string{strings.TrimSpace, foldText} {
		var found []Task
		want := key(match)
		for _, task := range tasks {
			line := d.Text[lineStart(d.Text, task.Box.Start):task.Span.End]
			// The text as listed lacks the dates; the line has the checkbox.
			if strings.Contains(key(line), want) || strings.Contains(key(listed(task.Span.In(d.Text))), want) {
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

// TasksIn returns the Tasks of Scan, and skips the work that they do not need.
func TasksIn(text string) []Task {
	for rest := text; ; {
		at := strings.IndexByte(rest, '[')
		if at < 0 {
			return nil
		}
		if rest = rest[at+1:]; strings.Contains(rest[:min(len(rest), utf8.UTFMax+1)], "]") {
			return scanBlocks(text).Tasks
		}
	}
}
