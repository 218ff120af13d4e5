package task

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// Notation is a way to write a task's fields.
type Notation uint8

// The plugin reads only the notation that it is set to. Without it we read Either.
const (
	Either   Notation = iota
	Emoji             // 📅 2027-01-03
	Dataview          // [due:: 2027-01-03]
)

// Fields are the values that end a task, as written. One that is missing is "".
type Fields struct {
	ID, DependsOn            string
	Priority                 string // highest, high, medium, low or lowest
	Recurrence, OnCompletion string
	// Dates have the form of ISO dates, but may be no real day.
	Created, Start, Scheduled, Due, Cancelled, Done string
}

// Read returns the fields in the text after a task's checkbox.
func Read(text string, n Notation) Fields {
	var v [fieldDone + 1]string
	for field := range fieldsBackwards(withoutID(text), n) {
		v[field.kind] = field.value // of two, the plugin keeps the first
	}
	return Fields{
		v[fieldID], v[fieldDependsOn], v[fieldPriority], v[fieldRecurrence], v[fieldOnCompletion],
		v[fieldCreated], v[fieldStart], v[fieldScheduled], v[fieldDue], v[fieldCancelled], v[fieldDone],
	}
}

// Listed returns a task's text without its dates, its priority and its block id.
func Listed(text string) string { return split(text, Either).without(fieldKind.isListedApart) }

// Description returns a task's text without any field and its block id. Tags among the fields stay.
func Description(text string, n Notation) string {
	return split(text, n).without(func(fieldKind) bool { return true })
}

// fieldKind is a field of a task. They are listed in the order the plugin writes them.
type fieldKind uint8

const (
	fieldID fieldKind = iota
	fieldDependsOn
	fieldPriority
	fieldRecurrence
	fieldOnCompletion
	fieldCreated
	fieldStart
	fieldScheduled
	fieldDue
	fieldCancelled
	fieldDone
)

func (k fieldKind) isListedApart() bool { return k >= fieldCreated || k == fieldPriority }

// notations holds each field's Dataview key and its emoji, the usual one first.
var notations = [...]struct {
	key   string
	emoji []string
}{
	fieldID:           {"id", []string{"🆔"}},
	fieldDependsOn:    {"dependsOn", []string{"⛔"}},
	fieldPriority:     {"priority", []string{"🔺", "⏫", "🔼", "🔽", "⏬"}},
	fieldRecurrence:   {"repeat", []string{"🔁"}},
	fieldOnCompletion: {"onCompletion", []string{"🏁"}},
	fieldCreated:      {"created", []string{"➕"}},
	fieldStart:        {"start", []string{"🛫"}},
	fieldScheduled:    {"scheduled", []string{"⏳", "⌛"}},
	fieldDue:          {"due", []string{"📅", "📆", "🗓"}},
	fieldCancelled:    {"cancelled", []string{"❌"}},
	fieldDone:         {"completion", []string{"✅"}},
}

// priorities are in the order of their emoji.
var priorities = []string{"highest", "high", "medium", "low", "lowest"}

// maxTaskFields bounds the fields and tags read from the end of one task.
const maxTaskFields = 64

type taskField struct {
	kind      fieldKind
	value     string
	span      markdown.Span
	valueSpan markdown.Span
	notation  Notation
}

// taskText is a task's text taken apart: a description, fields with perhaps
// tags between them, and a block id.
type taskText struct {
	text        string
	description int // where it ends
	fields      []taskField
	end         int // where the fields and tags end
}

func split(text string, n Notation) taskText {
	rest := withoutID(text)
	t := taskText{text: text, end: len(rest), description: len(rest), fields: slices.Collect(fieldsBackwards(rest, n))}
	if slices.Reverse(t.fields); len(t.fields) > 0 {
		t.description = t.removal(t.fields[0]).Start
	}
	return t
}

func trimEnd(text string) string { return strings.TrimRight(text, " \t") }

func withoutID(text string) string {
	text = trimEnd(text)
	if id := markdown.BlockID(text); id != "" {
		return trimEnd(text[:len(text)-len(id)-1])
	}
	return text
}

// fieldsBackwards reads fields from the end, past any tags, until other text appears.
func fieldsBackwards(text string, n Notation) iter.Seq[taskField] {
	return func(yield func(taskField) bool) {
		rest := text
		for range maxTaskFields {
			var field taskField
			ok := false
			if n != Emoji {
				field, ok = lastDataviewField(rest)
			}
			if !ok && n != Dataview {
				field, ok = lastEmojiField(rest)
			}
			start := field.span.Start
			if !ok {
				start = strings.LastIndexAny(rest, " \t") + 1
				if !strings.HasPrefix(rest[start:], "#") || start+1 == len(rest) {
					return
				}
			} else if !yield(field) {
				return
			}
			rest = trimEnd(rest[:start])
		}
	}
}

// trimmed returns the part of text from start to end without the blanks around it.
func trimmed(text string, start, end int) markdown.Span {
	end = start + len(trimEnd(text[start:end]))
	return between(end-len(strings.TrimLeft(text[start:end], " \t")), end)
}

func between(start, end int) markdown.Span { return markdown.Span{Start: start, End: end} }

func lastEmojiField(text string) (taskField, bool) {
	// A value is ASCII, so the emoji is the last character that is not.
	end := len(text)
	for end > 0 && text[end-1] < 0x80 {
		end--
	}
	head := strings.TrimSuffix(text[:end], "\ufe0f")
	if head == "" {
		return taskField{}, false
	}
	value := trimmed(text, end, len(text))
	for kind := fieldID; kind <= fieldDone; kind++ {
		for i, emoji := range notations[kind].emoji {
			if !strings.HasSuffix(head, emoji) {
				continue
			}
			field := taskField{kind: kind, value: value.In(text), span: between(len(head)-len(emoji), len(text)), valueSpan: value, notation: Emoji}
			if kind == fieldPriority {
				field.value, field.valueSpan = priorities[i], field.span
				return field, end == len(text)
			}
			return field, kind.accepts(field.value)
		}
	}
	return taskField{}, false
}

func lastDataviewField(text string) (taskField, bool) {
	closed := strings.TrimRight(strings.TrimSuffix(text, ","), " ")
	open := -1
	switch {
	case strings.HasSuffix(closed, "]"):
		open = strings.LastIndexByte(closed, '[')
	case strings.HasSuffix(closed, ")"):
		open = strings.LastIndexByte(closed, '(')
	}
	if open < 0 {
		return taskField{}, false
	}
	key, _, ok := strings.Cut(closed[open+1:], "::")
	for kind := fieldID; ok && kind <= fieldDone; kind++ {
		if notations[kind].key == strings.TrimLeft(key, " ") {
			value := trimmed(text, open+1+len(key)+2, len(closed)-1)
			field := taskField{kind: kind, value: value.In(text), span: between(open, len(text)), valueSpan: value, notation: Dataview}
			return field, kind.accepts(field.value)
		}
	}
	return taskField{}, false
}

func (k fieldKind) accepts(value string) bool {
	only := func(extra string) bool {
		return value != "" && !strings.ContainsFunc(value, func(r rune) bool {
			return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && !strings.ContainsRune(extra, r)
		})
	}
	switch k {
	case fieldID:
		return only("-_")
	case fieldDependsOn:
		return only("-_, ") && len(strings.Fields(strings.ReplaceAll(value, ",", " "))) == strings.Count(value, ",")+1
	case fieldPriority:
		return slices.Contains(priorities, value)
	case fieldRecurrence:
		return only(", !")
	case fieldOnCompletion:
		return only("")
	default:
		return len(value) == len(time.DateOnly) && value[4] == '-' && value[7] == '-' &&
			strings.Count(value, "-") == 2 && strings.Trim(value, "0123456789-") == ""
	}
}

// removal is the splice that takes a field out, with the space before it.
func (t taskText) removal(field taskField) markdown.Splice {
	return markdown.Splice{Span: between(len(trimEnd(t.text[:field.span.Start])), field.span.End)}
}

// without returns the text up to its block id, less the fields of some kinds.
func (t taskText) without(hidden func(fieldKind) bool) string {
	var cuts []markdown.Splice
	for _, field := range t.fields {
		if hidden(field.kind) {
			cuts = append(cuts, t.removal(field))
		}
	}
	if cuts == nil {
		return t.text[:t.end]
	}
	return strings.TrimSpace(markdown.Apply(t.text[:t.end], cuts...))
}
