package markdown

import (
	"fmt"
	"strings"
)

// quoted writes text between single or double quotes. What single quotes
// cannot hold gets double ones.
func quoted(text string, mark byte) string {
	if mark == '\'' && !strings.ContainsFunc(text, needsEscape) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case needsEscape(r):
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return out.String()
}

func needsEscape(r rune) bool { return !isPrintable(r) }

// needsQuotes reports whether text, written bare, could be read as something
// else, by Obsidian or by a YAML 1.1 parser.
func needsQuotes(text string, inFlow bool) bool {
	switch strings.ToLower(text) {
	case "yes", "no", "on", "off", ".inf", "+.inf", ".nan", "<<", "=":
		return true
	}
	return !isPlainScalar(text, inFlow) || plainValue(text).Kind != Text ||
		text[len(text)-1] == ' ' || strings.ContainsFunc(text, needsEscape)
}

// yamlStyle is how new values are written.
type yamlStyle struct {
	mark   byte // the quotes that text gets even if it needs none, or 0
	inFlow bool // inside brackets or braces
}

// inline writes a value on one line.
func (s yamlStyle) inline(v Value) string {
	inner := yamlStyle{mark: s.mark, inFlow: true}
	var parts []string
	switch v.Kind {
	case Null:
		if s.inFlow {
			return "null"
		}
	case Text:
		if s.mark != 0 || needsQuotes(v.Text, s.inFlow) {
			return quoted(v.Text, s.mark)
		}
	case List:
		for _, item := range v.Items {
			parts = append(parts, inner.inline(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Map:
		for _, field := range v.Fields {
			parts = append(parts, inner.key(field.Name)+" "+inner.inline(field.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return v.Text
}

func (s yamlStyle) key(name string) string { return s.inline(Value{Kind: Text, Text: name}) + ":" }

// isBlock reports whether a value is written on lines of its own.
func isBlock(v Value) bool { return len(v.Items) > 0 || len(v.Fields) > 0 }

// blockLines writes a list or map as lines that each start with "\n" and indent.
func blockLines(v Value, indent, step string) string {
	var out strings.Builder
	for _, item := range v.Items {
		out.WriteString("\n" + indent + itemText(item, yamlStyle{}, indent, step))
	}
	for _, field := range v.Fields {
		out.WriteString("\n" + indent + yamlStyle{}.key(field.Name) + valueText(field.Value, indent, step))
	}
	return out.String()
}

// itemText writes a list item from its dash on.
func itemText(v Value, style yamlStyle, indent, step string) string {
	if isBlock(v) {
		return "- " + strings.TrimLeft(blockLines(v, indent+"  ", step), "\n ")
	}
	return "-" + spaced(style.inline(v))
}

// valueText writes what follows the colon of a key that stands at indent.
func valueText(v Value, indent, step string) string {
	if v.Kind == Map && step == "" { // only a list may stand level with its key
		step = "  "
	}
	if isBlock(v) {
		return blockLines(v, indent+step, step)
	}
	return spaced(yamlStyle{}.inline(v))
}

func spaced(text string) string {
	if text == "" {
		return ""
	}
	return " " + text
}
