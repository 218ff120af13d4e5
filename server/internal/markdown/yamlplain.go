package markdown

import (
	"strings"
	"unicode/utf8"
)

// plainReader reads the YAML that Obsidian itself writes, one-line scalars and
// lists of them, many times faster than a full parser. It gives up on anything else.
type plainReader struct {
	text  string
	line  int
	tags  bool // the present key is "tags"
	found func(value string, source Span, line int, tags bool)
}

func readPlainYAML(text string, span Span, found func(string, Span, int, bool)) (Properties, bool) {
	if span.End-span.Start > maxFrontmatter || !isPlainText(span.In(text)) {
		return nil, false
	}
	r := plainReader{text: text, line: 1, found: found}
	var properties Properties
	takesItems, itemIndent := false, 0
	for next := span.Start; next < span.End; {
		line := Span{Start: next}
		line.End, next = lineEnd(text, next)
		r.line++
		content := trimSpan(text, line)
		rest, indent := content.In(text), content.Start-line.Start
		switch {
		case rest == "" || rest[0] == '#':
		case rest == "-" || strings.HasPrefix(rest, "- "):
			if !takesItems {
				return nil, false
			}
			list := &properties[len(properties)-1].Value
			item, ok := r.scalar(Span{content.Start + 1, content.End}, false)
			if !ok || list.Kind == List && indent != itemIndent {
				return nil, false
			}
			list.Kind, list.Items, itemIndent = List, append(list.Items, item), indent
		default:
			name, value, ok := strings.Cut(rest, ":")
			if !ok || indent > 0 || len(name) > 200 || !isPlainScalar(name, false) || name[len(name)-1] == ' ' || value != "" && value[0] != ' ' {
				return nil, false
			}
			r.tags, takesItems = isTagsKey(name), value == ""
			parsed, ok := r.value(Span{content.End - len(value), content.End})
			if !ok {
				return nil, false
			}
			if properties == nil {
				properties = make(Properties, 0, 4)
			}
			properties = append(properties, Property{name, parsed})
		}
	}
	if properties.checkUnique() != nil {
		return nil, false
	}
	return properties, true
}

func (r *plainReader) value(s Span) (Value, bool) {
	s = trimSpan(r.text, s)
	raw := s.In(r.text)
	if !strings.HasPrefix(raw, "[") || !strings.HasSuffix(raw, "]") {
		return r.scalar(s, false)
	}
	list := Value{Kind: List}
	if raw == "[]" {
		return list, true
	}
	start := s.Start + 1
	for part := range strings.SplitSeq(raw[1:len(raw)-1], ",") {
		item, ok := r.scalar(Span{start, start + len(part)}, true)
		if !ok {
			return Value{}, false
		}
		list.Items, start = append(list.Items, item), start+len(part)+1
	}
	return list, true
}

func (r *plainReader) scalar(s Span, inFlow bool) (Value, bool) {
	s = trimSpan(r.text, s)
	raw := s.In(r.text)
	var value Value
	switch {
	case raw == "":
		return Value{}, !inFlow
	case raw[0] == '"' || raw[0] == '\'':
		if strings.IndexByte(raw[1:], raw[0]) != len(raw)-2 || len(raw) < 2 || strings.Contains(raw, `\`) {
			return Value{}, false
		}
		value = Value{Kind: Text, Text: raw[1 : len(raw)-1]}
	case isPlainScalar(raw, inFlow):
		value = plainValue(raw)
	default:
		return Value{}, false
	}
	if value.Kind == Text {
		r.found(value.Text, s, r.line, r.tags)
	}
	return value, true
}

// isPlainScalar reports whether one trimmed line surely stands for itself without quotes.
func isPlainScalar(text string, inFlow bool) bool {
	if text == "" || strings.HasPrefix(text, "...") || inFlow && strings.ContainsAny(text, ",[]{}:?") {
		return false
	}
	negative := text[0] == '-' && isDigit(byteAt(text, 1))
	if !negative && strings.IndexByte("-?:,[]{}#&*!|>'\"%@` ", text[0]) >= 0 {
		return false
	}
	return !strings.Contains(text, ": ") && !strings.Contains(text, " #") && text[len(text)-1] != ':'
}

// isPlainText reports whether text has only printable characters and ordinary line endings.
func isPlainText(text string) bool {
	for i, r := range text {
		if !isPrintable(r) && r != '\n' && (r != '\r' || byteAt(text, i+1) != '\n') {
			return false
		}
	}
	return true
}

// isPrintable reports whether YAML takes a character as it is, wherever it stands.
func isPrintable(r rune) bool {
	if r < 0xa0 {
		return ' ' <= r && r <= '~'
	}
	return r != '\u2028' && r != '\u2029' && r != '\ufeff' && (r < utf8.RuneError || r > 0xffff)
}
