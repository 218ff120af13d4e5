package markdown

import (
	"slices"
	"strconv"
	"strings"
)

// allDefinitions lists the note's footnote and link definitions.
func (d *Doc) allDefinitions() []definitionAt {
	if !strings.Contains(d.Text, "]:") {
		return nil
	}
	return definitionsIn(d.Text, Span{d.Body, d.data})
}

func isFootnote(label string) bool { return strings.HasPrefix(label, "[^") }

// labelUse is something in brackets that means a definition, if there is one with its label.
type labelUse struct {
	label string // folded, with its brackets
	Span         // as written; for "[label][]", both pairs
	shown bool   // the label is also the link's text
}

// labelUses lists the uses of labels in the body, those that open definitions among them.
func (d *Doc) labelUses() (uses []labelUse) {
	_, found := FindCode(d.Text)
	text, code := d.Text[:d.data], found.All()
	boxes := map[int]bool{}
	for _, task := range d.Tasks {
		boxes[task.Box.Start-1] = true
	}
	open := -1
	for i := d.Body; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '[':
			open = i
		case ']':
			if use, ok := useAt(text, Span{open, i + 1}); ok && !boxes[open] && !code.Touch(use.Span) {
				uses = append(uses, use)
			}
			open = -1
		}
	}
	return uses
}

func useAt(text string, brackets Span) (labelUse, bool) {
	if brackets.Start < 0 || byteAt(text, brackets.Start-1) == '[' {
		return labelUse{}, false
	}
	use := labelUse{label: foldText(brackets.In(text)), Span: brackets}
	switch rest := text[brackets.End:]; {
	case isFootnote(use.label):
	case strings.HasPrefix(rest, "[]"):
		use.End, use.shown = use.End+len("[]"), true
	case strings.HasPrefix(rest, "("), strings.HasPrefix(rest, "[") && !isFootnote(rest): // a link's text
		return use, false
	default:
		defines := strings.HasPrefix(rest, ":") && strings.TrimSpace(text[lineStart(text, use.Start):use.Start]) == ""
		use.shown = !defines && byteAt(text, use.Start-1) != ']'
	}
	return use, true
}

// relabelled is the splice that makes a use mean another label, and look the same.
func (u labelUse) relabelled(text, label string) Splice {
	if u.shown {
		return Splice{u.Span, strings.TrimSuffix(u.In(text), "[]") + label}
	}
	return Splice{u.Span, label}
}

// needed returns the labels that the uses chosen by root lead to, directly or through other definitions.
func needed(definitions []definitionAt, uses []labelUse, root func(use labelUse, within string) bool) map[string]bool {
	var queue []string
	leadsTo := map[string][]string{}
	for _, use := range uses {
		i, _ := slices.BinarySearchFunc(definitions, use.Start+1, func(d definitionAt, at int) int { return d.lines.End - at })
		within := ""
		if i < len(definitions) && definitions[i].lines.Start <= use.Start {
			within = definitions[i].label
		}
		if leadsTo[within] = append(leadsTo[within], use.label); use.label != within && root(use, within) {
			queue = append(queue, use.label)
		}
	}
	labels := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if label := queue[0]; !labels[label] {
			labels[label], queue = true, append(queue, leadsTo[label]...)
		}
	}
	return labels
}

// numbered returns name with the first suffix that makes it free.
func numbered(name string, taken func(string) bool) string {
	for n := 2; ; n++ {
		if candidate := name + "-" + strconv.Itoa(n); !taken(candidate) {
			return candidate
		}
	}
}
