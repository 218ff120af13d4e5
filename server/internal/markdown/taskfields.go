package markdown

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// apply changes the text after a checkbox. New fields follow the notation of
// those already there.
func (c TaskChange) apply(text string) (string, error) {
	dataview := c.Dataview
	if fields := splitTask(text).fields; len(fields) > 0 {
		dataview = fields[0].dataview
	}
	if c.Text != nil {
		description := strings.TrimSpace(*c.Text)
		if marker := listMarker(description); marker > 0 && checkboxWidth(description[skip(description, marker, isBlank):]) > 0 {
			description = strings.TrimSpace(description[marker:])
			description = strings.TrimSpace(description[checkboxWidth(description):])
		}
		if description == "" || strings.ContainsAny(description, "\r\n") {
			return "", errors.New("a task's text must be one line, and not empty")
		}
		text = withDescription(text, description)
	}
	if c.Priority != nil {
		priority := *c.Priority
		if priority == "none" {
			priority = ""
		} else if priority != "" && !fieldPriority.accepts(priority) {
			return "", fmt.Errorf("%.*q is not a priority; use highest, high, medium, none, low or lowest", maxChoiceLength, priority)
		}
		text = withField(text, fieldPriority, priority, dataview)
	}
	if c.Scheduled != nil {
		text = withField(text, fieldScheduled, *c.Scheduled, dataview)
	}
	if c.Due != nil {
		text = withField(text, fieldDue, *c.Due, dataview)
	}
	return text, nil
}

// withDescription replaces everything but the fields and the block id. Fields
// that the new text brings replace the old ones of their kind.
func withDescription(text, description string) string {
	if text == "" {
		return description
	}
	if description == ParseTask(text).Text {
		return text
	}
	old, given := splitTask(text), splitTask(description)
	var cuts []Splice
	for _, field := range given.fields {
		cuts = append(cuts, given.removal(field))
	}
	out := Apply(description[:given.end], cuts...)
	for _, field := range old.fields {
		out += cmp.Or(text[old.removal(field).Start:field.span.Start], " ") + field.span.In(text)
	}
	id := text[old.end:]
	if id == "" {
		id = description[given.end:]
	}
	out = strings.TrimSpace(out + spaced(strings.TrimSpace(id)))
	for _, field := range given.fields {
		out = withField(out, field.kind, field.value, field.dataview)
	}
	return out
}

// withField sets a field where it stands, adds it in the plugin's order, or removes it.
func withField(text string, kind fieldKind, value string, dataview bool) string {
	t := splitTask(text)
	var splices []Splice
	at, placed := t.end, value == ""
	for _, field := range t.fields {
		switch {
		case field.kind == kind && placed:
			splices = append(splices, t.removal(field))
		case field.kind == kind:
			splices, placed = append(splices, Splice{field.valueSpan, kind.spell(value, field.dataview)}), true
		case field.kind > kind:
			at = min(at, t.removal(field).Start)
		}
	}
	if !placed {
		written := " " + kind.spell(value, dataview)
		if dataview { // with one space Obsidian would show two fields as a reference link
			written = "  [" + notations[kind].key + "::" + written + "]"
		} else if kind != fieldPriority {
			written = " " + notations[kind].emoji[0] + written
		}
		if at < len(text) && !isBlank(text[at]) {
			written += " "
		}
		splices = append(splices, insertion(at, written))
	}
	return strings.TrimLeft(Apply(text, splices...), " ")
}

func (k fieldKind) spell(value string, dataview bool) string {
	if k == fieldPriority && !dataview {
		return notations[k].emoji[slices.Index(priorities, value)]
	}
	return value
}
