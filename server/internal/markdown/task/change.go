package task

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// Change names the parts of a task to set. Nil leaves one alone and "" clears it.
type Change struct {
	Status         rune // 0 leaves it alone
	Text           *string
	Due, Scheduled *string // ISO dates
	Priority       *string // "none" clears it too
}

// pen changes the text after a checkbox.
type pen struct {
	reads, writes Notation
}

// penFor returns how to write on a task. The plugin's own get its notation, since
// it reads no other. Elsewhere a new field follows those already there.
func (r Rules) penFor(text string, governed bool) pen {
	writes := cmp.Or(r.Notation, Emoji)
	if governed {
		return pen{writes, writes}
	}
	if fields := split(text, Either).fields; len(fields) > 0 {
		writes = fields[0].notation
	}
	return pen{Either, writes}
}

func (p pen) apply(c Change, text string) (string, error) {
	if c.Text != nil {
		description := markdown.WithoutCheckbox(strings.TrimSpace(*c.Text))
		if description == "" || strings.ContainsAny(description, "\r\n") {
			return "", errors.New("a task's text must be one line, and not empty")
		}
		text = p.describe(text, description)
	}
	if c.Priority != nil {
		priority := *c.Priority
		if priority == "none" {
			priority = ""
		} else if priority != "" && !fieldPriority.accepts(priority) {
			return "", fmt.Errorf("%.120q is not a priority; use highest, high, medium, none, low or lowest", priority)
		}
		text = p.set(text, fieldPriority, priority)
	}
	if c.Scheduled != nil {
		text = p.set(text, fieldScheduled, *c.Scheduled)
	}
	if c.Due != nil {
		text = p.set(text, fieldDue, *c.Due)
	}
	return text, nil
}

// describe replaces everything but the fields and the block id. Fields that the
// new text brings replace the old ones of their kind.
func (p pen) describe(text, description string) string {
	given := split(description, Either)
	isForeign := func(f taskField) bool { return p.reads != Either && f.notation != p.reads }
	if text == "" && !slices.ContainsFunc(given.fields, isForeign) {
		return description
	}
	if description == Listed(text) {
		return text
	}
	old := split(text, Either)
	out := given.without(func(fieldKind) bool { return true })
	for _, field := range old.fields {
		out += cmp.Or(text[old.removal(field).Start:field.span.Start], " ") + field.span.In(text)
	}
	out = strings.TrimSpace(out + " " + strings.TrimSpace(cmp.Or(text[old.end:], description[given.end:])))
	for _, field := range given.fields {
		if p.reads == Either {
			p.writes = field.notation
		}
		out = p.set(out, field.kind, field.value)
	}
	return out
}

// set changes a field where it stands, adds it in the plugin's order, or removes it.
func (p pen) set(text string, kind fieldKind, value string) string {
	if p.reads != Either { // in the other notation it would stay behind with its old value
		t := split(text, Either)
		var cuts []markdown.Splice
		for _, field := range t.fields {
			if field.kind == kind && (field.notation != p.reads || value == "") {
				cuts = append(cuts, t.removal(field))
			}
		}
		text = markdown.Apply(text, cuts...)
	}
	t := split(text, p.reads)
	var splices []markdown.Splice
	at, placed := t.end, value == ""
	for _, field := range t.fields {
		switch {
		case field.kind == kind && placed:
			splices = append(splices, t.removal(field))
		case field.kind == kind:
			splices = append(splices, markdown.Splice{Span: field.valueSpan, Text: kind.spell(value, field.notation)})
			placed = true
		case field.kind > kind:
			at = min(at, t.removal(field).Start)
		}
	}
	if !placed {
		written := " " + kind.spell(value, p.writes)
		if p.writes == Dataview { // with one space Obsidian would show two fields as a reference link
			written = "  [" + notations[kind].key + "::" + written + "]"
		} else if kind != fieldPriority {
			written = " " + notations[kind].emoji[0] + written
		}
		if at < len(text) && text[at] != ' ' && text[at] != '\t' {
			written += " "
		}
		splices = append(splices, insertion(at, written))
	}
	return strings.TrimLeft(markdown.Apply(text, splices...), " ")
}

func insertion(at int, text string) markdown.Splice {
	return markdown.Splice{Span: between(at, at), Text: text}
}

func (k fieldKind) spell(value string, n Notation) string {
	if k == fieldPriority && n == Emoji {
		return notations[k].emoji[slices.Index(priorities, value)]
	}
	return value
}
