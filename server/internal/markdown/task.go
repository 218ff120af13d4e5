package markdown

import (
	"slices"
	"strings"
	"time"
)

// TaskFields is what the Tasks plugin reads from a task's text.
type TaskFields struct {
	Text                  string // without the date and priority fields and the block id
	Due, Scheduled, Start string
	Priority              string // highest, high, medium, low, lowest, or ""
	Recurrence            string
	Tags                  []string // without '#'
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

func (k fieldKind) isDate() bool { return k >= fieldCreated }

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
	span      Span
	valueSpan Span
	dataview  bool
}

// taskText is a task's text taken apart: a description, fields with perhaps
// tags between them, and a block id.
type taskText struct {
	text        string
	description int // where it ends
	fields      []taskField
	end         int // where the fields and tags end
}

// splitTask reads fields from the end backwards until other text appears.
func splitTask(text string) taskText {
	t := taskText{text: text}
	rest := strings.TrimRight(text, " \t")
	if caret := blockIDStart(rest); caret >= 0 {
		rest = strings.TrimRight(rest[:caret], " \t")
	}
	t.end, t.description = len(rest), len(rest)
	for range maxTaskFields {
		field, ok := lastDataviewField(rest)
		if !ok {
			field, ok = lastEmojiField(rest)
		}
		if ok {
			t.fields = append(t.fields, field)
			rest = strings.TrimRight(rest[:field.span.Start], " \t")
			t.description = len(rest)
			continue
		}
		word := strings.LastIndexAny(rest, " \t") + 1
		if byteAt(rest, word) != '#' || word+1 == len(rest) {
			break
		}
		rest = strings.TrimRight(rest[:word], " \t")
	}
	slices.Reverse(t.fields)
	return t
}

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
	value := trimSpan(text, Span{end, len(text)})
	for kind := fieldID; kind <= fieldDone; kind++ {
		for i, emoji := range notations[kind].emoji {
			if !strings.HasSuffix(head, emoji) {
				continue
			}
			field := taskField{kind: kind, value: value.In(text), span: Span{len(head) - len(emoji), len(text)}, valueSpan: value}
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
	switch byteAt(closed, len(closed)-1) {
	case ']':
		open = strings.LastIndexByte(closed, '[')
	case ')':
		open = strings.LastIndexByte(closed, '(')
	}
	if open < 0 {
		return taskField{}, false
	}
	key, _, ok := strings.Cut(closed[open+1:], "::")
	for kind := fieldID; ok && kind <= fieldDone; kind++ {
		if notations[kind].key == strings.TrimLeft(key, " ") {
			value := trimSpan(text, Span{open + 1 + len(key) + 2, len(closed) - 1})
			field := taskField{kind: kind, value: value.In(text), span: Span{open, len(text)}, valueSpan: value, dataview: true}
			return field, kind.accepts(field.value)
		}
	}
	return taskField{}, false
}

func (k fieldKind) accepts(value string) bool {
	only := func(extra string) bool {
		return value != "" && skip(value, 0, func(c byte) bool {
			return isLetter(c) || isDigit(c) || strings.IndexByte(extra, c) >= 0
		}) == len(value)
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

// get returns a field's value. Of two, the plugin keeps the first.
func (t taskText) get(kind fieldKind) string {
	for _, field := range t.fields {
		if field.kind == kind {
			return field.value
		}
	}
	return ""
}

// removal is the splice that takes a field out, with the space before it.
func (t taskText) removal(field taskField) Splice {
	return Splice{Span: Span{len(strings.TrimRight(t.text[:field.span.Start], " \t")), field.span.End}}
}

// ParseTask reads the text after a task's checkbox, in emoji or Dataview notation.
func ParseTask(text string) TaskFields {
	t := splitTask(text)
	fields := TaskFields{
		Text: text[:t.end], Due: t.get(fieldDue), Scheduled: t.get(fieldScheduled), Start: t.get(fieldStart),
		Priority: t.get(fieldPriority), Recurrence: t.get(fieldRecurrence),
	}
	var hidden []Splice
	for _, field := range t.fields {
		if field.kind.isDate() || field.kind == fieldPriority {
			hidden = append(hidden, t.removal(field))
		}
	}
	if hidden != nil {
		fields.Text = strings.TrimSpace(Apply(fields.Text, hidden...))
	}
	if strings.Contains(text, "#") {
		s := scanner{doc: &Doc{}, text: text, lines: []int{0}}
		s.scanInline(Span{0, len(text)})
		for _, tag := range s.doc.Tags {
			fields.Tags = append(fields.Tags, tag.Name)
		}
	}
	return fields
}
