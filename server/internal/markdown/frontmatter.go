package markdown

import (
	"fmt"
	"strings"
	"unicode"
)

// yamlQuoting says how a link in a property is written.
type yamlQuoting uint8

const (
	yamlVerbatim yamlQuoting = 0    // in the body, or in a block scalar
	yamlEscaped  yamlQuoting = 1    // escapes or folding make the bytes differ from the value
	yamlSingle   yamlQuoting = '\'' // between quotes, but byte for byte
	yamlDouble   yamlQuoting = '"'
)

// findFrontmatter returns the YAML between the "---" lines and the body's offset.
func findFrontmatter(text string) (yaml Span, body int, ok bool) {
	isFence := func(line string) bool { return strings.HasPrefix(line, "---") && skip(line, 3, isBlank) == len(line) }
	body = textStart(text)
	if !strings.HasPrefix(text[body:], "---") {
		return Span{}, body, false
	}
	end, first := lineEnd(text, body)
	if !isFence(text[body:end]) {
		return Span{}, body, false
	}
	for start := first; start < len(text); {
		end, next := lineEnd(text, start)
		if isFence(text[start:end]) {
			return Span{first, start}, next, true
		}
		start = next
	}
	return Span{}, body, false
}

// BodyStart returns what Scan would give as Doc.Body.
func BodyStart(text string) int {
	_, body, _ := findFrontmatter(text)
	return body
}

// ScanFrontmatter is Scan for a caller that needs nothing of the body.
func ScanFrontmatter(text string) *Doc { return Scan(text[:BodyStart(text)]) }

func (d *Doc) readFrontmatter() {
	span, body, ok := findFrontmatter(d.Text)
	if d.Body = body; !ok {
		return
	}
	if d.Properties, ok = readPlainYAML(d.Text, span, d.addScalar); ok {
		return
	}
	d.Links, d.Tags = nil, nil
	tree, err := parseYAML(d.Text, span)
	if err != nil {
		d.frontmatterErr = fmt.Errorf("the frontmatter is not valid YAML: %w", err)
		return
	}
	d.Properties = tree.value.Fields
	for i, property := range d.Properties {
		d.addScalars(tree.children[i], isTagsKey(property.Name))
	}
}

func isTagsKey(name string) bool { return strings.EqualFold(name, "tags") }

func (d *Doc) addScalars(n *node, tags bool) {
	if n.value.Kind == Text {
		d.addScalar(n.value.Text, n.source, n.line, tags)
	}
	for _, child := range n.children {
		d.addScalars(child, tags && n.value.Kind == List && child.value.Kind == Text)
	}
}

// addScalar records the link or tag that a text value is. source is the
// scalar as written, quotes included.
func (d *Doc) addScalar(value string, source Span, line int, tags bool) {
	raw := source.In(d.Text)
	if link, ok := soleLink(value); ok {
		link.InProperty, link.Line = true, line
		place := func(s Span) Span { return s.shift(source.Start + 1) }
		switch {
		case raw[0] != '"' && raw[0] != '\'':
			place = func(s Span) Span { return unfold(raw, value, s).shift(source.Start) }
		case raw[1:len(raw)-1] == value:
			link.yaml = yamlQuoting(raw[0])
		default:
			link.yaml, link.Span = yamlEscaped, source
		}
		if link.yaml != yamlEscaped {
			link.Span, link.path, link.subpath = place(link.Span), place(link.path), place(link.subpath)
			link.Line += strings.Count(d.Text[source.Start:link.Span.Start], "\n")
		}
		d.Links = append(d.Links, link)
		return
	}
	if !tags {
		return
	}
	name := strings.TrimPrefix(strings.TrimSpace(value), "#")
	if name == "" || strings.ContainsFunc(name, unicode.IsSpace) || strings.Contains(name, ",") {
		return
	}
	tag := Tag{Name: name, Line: line, InProperty: true, Span: Span{source.Start, source.Start}}
	if at := strings.LastIndex(raw, name); at >= 0 {
		tag.Span = Span{at, at + len(name)}.shift(source.Start)
	}
	d.Tags = append(d.Tags, tag)
}

// unfold finds a span of a block scalar's value in the scalar as written.
// Folding changes only white space, so the other bytes can be counted off from the end.
func unfold(raw, value string, s Span) Span {
	at := len(raw)
	back := func(part string) int {
		for i := range len(part) {
			if !isSpace(part[i]) {
				at = max(len(strings.TrimRight(raw[:at], " \t\r\n"))-1, 0)
			}
		}
		return at
	}
	end := back(value[s.End:])
	return trimSpan(raw, Span{back(s.In(value)), end})
}
