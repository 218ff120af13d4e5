package index

import (
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
)

// The statuses of open and of finished tasks. A cancelled one is neither.
const (
	Todo = " /"
	Done = "xX"
)

// TaskSpan is where a task's text, all that follows its checkbox, lies in a note's.
type TaskSpan struct {
	Start, End, Line         int32
	Status                   rune
	headingStart, headingEnd int32 // in headingFact
	Indented                 bool
}

// Tasks lists the tasks in order. The list may not leave Read.
func (n Note) Tasks() []TaskSpan { return arrayOf[TaskSpan](n.fact(taskFact)) }

// TaskLine is a task as written. Its strings may be kept.
type TaskLine struct {
	Line     int
	Status   rune
	Text     string // all that follows the checkbox
	Heading  string // the nearest above it, or ""
	Indented bool
}

// TaskLines gives the note's tasks, in the order of Tasks.
func (n Note) TaskLines() []TaskLine {
	spans := n.Tasks()
	if len(spans) == 0 {
		return nil
	}
	size := 0
	for _, span := range spans {
		size += int(span.End - span.Start)
	}
	source, headings := n.PeekText(), n.ownFact(headingFact)
	lines, texts := make([]TaskLine, len(spans)), make([]byte, 0, size)
	for i, span := range spans {
		start := len(texts)
		texts = append(texts, source[span.Start:span.End]...)
		heading := headings[span.headingStart:span.headingEnd]
		lines[i] = TaskLine{int(span.Line), span.Status, asString(texts[start:]), heading, span.Indented}
	}
	return lines
}

func (r *record) countTask(status rune) {
	r.tasks++
	if strings.ContainsRune(Todo, status) {
		r.todo++
	} else if strings.ContainsRune(Done, status) {
		r.done++
	}
}

// CountTasks counts a note's tasks without reading them, for the usual statuses.
func (v *View) CountTasks(id postings.ID, statuses string) (count int, known bool) {
	r := v.Note(id).record()
	switch statuses {
	case Todo:
		return int(r.todo), true
	case Done:
		return int(r.done), true
	}
	return int(r.tasks), statuses == ""
}
