package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// New is a task to add.
type New struct {
	Change
	Tags    []string
	Heading string // "" is the end of the note
}

// Add adds an open task at the end of a note or of a section.
func (r Rules) Add(note string, t New, today time.Time) (markdown.Placed, error) {
	pen := r.penFor("", r.Enabled)
	written, err := pen.apply(t.Change, "")
	if err != nil {
		return markdown.Placed{}, err
	}
	for _, tag := range t.Tags {
		if tag = strings.TrimPrefix(strings.TrimSpace(tag), "#"); !markdown.ValidTag(tag) {
			return markdown.Placed{}, markdown.InvalidTag(tag)
		}
		if !slices.ContainsFunc(markdown.TagsIn(written), func(has string) bool { return strings.EqualFold(has, tag) }) {
			written = markdown.Apply(written, insertion(split(written, Either).description, " #"+tag))
		}
	}
	if r.Enabled && r.SetCreatedDate && Read(written, pen.reads).Created == "" {
		written = pen.set(written, fieldCreated, today.Format(time.DateOnly))
	}
	written = "- [ ] " + r.withFilter(written)
	if markdown.LineCount(note) == strings.Count(note, "\n") { // its last line is ended
		written += "\n"
	}
	return markdown.AppendLines(note, written, t.Heading)
}

// withFilter makes sure that the plugin sees a task.
func (r Rules) withFilter(text string) string {
	if r.Enabled && !r.Governs(text) {
		return r.GlobalFilter + " " + text
	}
	return text
}

// Find is markdown's FindTask, in which match may also be part of the text as Listed gives it.
func Find(doc *markdown.Doc, line int, match string) (markdown.Task, error) {
	return doc.FindTask(line, match, Listed)
}

// Updated is a note after a task in it was changed.
type Updated struct {
	Text     string
	Line     int // where the task now is; 0 if it deleted itself on completion
	NextLine int // where its next occurrence was added, or 0
	Warnings []string
}

// Update changes one task of a note, and does what follows from a new status:
// the done and cancelled dates, the next occurrence, and deletion on completion.
func (r Rules) Update(doc *markdown.Doc, t markdown.Task, change Change, today time.Time) (Updated, error) {
	old := t.Span.In(doc.Text)
	written, err := r.penFor(old, r.Governs(old)).apply(change, old)
	if err != nil {
		return Updated{}, err
	}
	if r.Governs(old) {
		written = r.withFilter(written)
	}
	e := edit{Rules: r, doc: doc, task: t, today: DayOf(today), governed: r.Governs(written), Updated: Updated{Line: t.Line}}
	e.pen, e.status = r.penFor(written, e.governed), cmp.Or(change.Status, t.Status)
	if e.governed && e.status != t.Status {
		written = e.stamp(written, fieldDone, Done, r.SetDoneDate)
		written = e.stamp(written, fieldCancelled, Cancelled, r.SetCancelledDate)
	}
	var next string
	var deletes bool
	if e.enters(Done) {
		next, deletes = e.complete(written)
	}
	e.write(written, next, deletes)
	return e.Updated, nil
}

// edit is the work of one Update.
type edit struct {
	Rules
	Updated
	doc      *markdown.Doc
	task     markdown.Task
	today    Day
	governed bool
	pen      pen
	status   rune // the new one
}

func (e *edit) warn(format string, args ...any) {
	e.Warnings = append(e.Warnings, fmt.Sprintf(format, args...))
}

func (e *edit) enters(t Type) bool {
	return e.Status(e.status).Type == t && e.Status(e.task.Status).Type != t
}

// stamp keeps the date that goes with a type of status.
func (e *edit) stamp(text string, kind fieldKind, t Type, wanted bool) string {
	switch {
	case e.Status(e.status).Type != t:
		return e.pen.set(text, kind, "")
	case e.enters(t) && wanted:
		return e.pen.set(text, kind, e.today.String())
	}
	return text
}

// complete returns the text of the next occurrence, or "", and whether the task's own line goes.
func (e *edit) complete(text string) (next string, deletes bool) {
	const none = "so no next occurrence was added"
	fields := Read(text, e.pen.reads)
	switch {
	case Read(text, Either).Recurrence == "":
	case e.Enabled && !e.governed:
		e.warn("the task lacks the Tasks plugin's global filter %.120q, %s", e.GlobalFilter, none)
	case fields.Recurrence == "":
		e.warn("the recurrence rule is not in the format that the Tasks plugin is set to, %s", none)
		return "", false
	default:
		var ok bool
		if next, ok = e.nextOccurrence(text, fields); !ok {
			e.warn("the recurrence rule %.120q or the task's date is not understood, %s", fields.Recurrence, none)
			return "", false // the rule is kept, to be mended
		}
	}
	return next, e.governed && strings.EqualFold(fields.OnCompletion, "delete")
}

// nextOccurrence moves all of a task's dates by as many days as its rule moves the chief one.
func (e *edit) nextOccurrence(text string, fields Fields) (string, bool) {
	rule, ok := parseRecurrence(fields.Recurrence)
	if !ok {
		return "", false
	}
	text = withoutID(text)
	if e.governed && e.DropScheduled && fields.Due+fields.Start != "" {
		text, fields.Scheduled = e.pen.set(text, fieldScheduled, ""), ""
	}
	if reference := ParseDay(cmp.Or(fields.Due, fields.Scheduled, fields.Start)); reference != NoDay {
		from := reference
		if rule.whenDone {
			from = e.today
		}
		next, ok := rule.after(from.Time())
		if !ok || !reference.Valid() {
			return "", false
		}
		dates := map[fieldKind]string{fieldStart: fields.Start, fieldScheduled: fields.Scheduled, fieldDue: fields.Due}
		for kind, date := range dates {
			if day := ParseDay(date); day.Valid() {
				text = e.pen.set(text, kind, (day + DayOf(next) - reference).String())
			}
		}
	}
	created := ""
	if e.governed && e.SetCreatedDate || !e.governed && fields.Created != "" {
		created = e.today.String()
	}
	text = e.pen.set(text, fieldCreated, created)
	for _, kind := range []fieldKind{fieldID, fieldDependsOn, fieldCancelled, fieldDone} {
		text = e.pen.set(text, kind, "")
	}
	return text, true
}

// write puts the task's new text, and its next occurrence, in the note.
func (e *edit) write(written, next string, deletes bool) {
	note, t := e.doc.Text, e.task
	line, eol := markdown.LineSpan(note, t.Line, t.Line), markdown.LineEnding(note)
	own := between(line.Start, line.Start+len(strings.TrimRight(line.In(note), "\r\n")))
	if next != "" {
		symbol := ' '
		if e.governed {
			symbol = e.reopened(e.status)
		}
		next = note[line.Start:t.Box.Start] + string(symbol) + "] " + next
	}
	if deletes {
		e.Text, e.Line = markdown.Apply(note, markdown.Splice{Span: line}), 0
		if next != "" {
			e.Text, e.NextLine = markdown.Apply(note, markdown.Splice{Span: own, Text: next}), t.Line
		} else if item, _ := e.doc.ItemLines(t.Line); item.End > line.End {
			e.warn("the task deletes itself on completion; the lines that were nested in it stay, now from line %d", t.Line)
		}
		return
	}
	text := markdown.Splice{Span: t.Span, Text: written}
	if t.Span.Start == t.Span.End && written != "" { // an empty task may lack the space after its checkbox
		text = markdown.Splice{Span: between(t.Box.End+1, own.End), Text: " " + written}
	}
	splices := []markdown.Splice{text, {Span: t.Box, Text: string(e.status)}}
	switch {
	case next == "":
	case e.governed && e.NextBelow: // below its children, which would otherwise change their parent
		item, _ := e.doc.ItemLines(t.Line)
		end := len(strings.TrimRight(note[:max(item.End, line.End)], "\r\n"))
		splices, e.NextLine = append(splices, insertion(end, eol+next)), markdown.LineAt(note, end)+1
	default:
		splices, e.Line, e.NextLine = append(splices, insertion(line.Start, next+eol)), t.Line+1, t.Line
	}
	e.Text = markdown.Apply(note, splices...)
}
