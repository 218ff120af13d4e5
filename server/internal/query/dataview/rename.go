package dataview

import (
	"regexp"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// RenameField gives another key to a note's inline fields that a query knows by
// the name from. It returns how many it changed.
func RenameField(text, from, to string) (edited string, count int) {
	if !strings.Contains(text, "::") {
		return text, 0
	}
	doc, code := markdown.FindCode(text)
	verbatim, wanted, at := code.All(), cleanName(from), doc.Body
	var splices []markdown.Splice
	for line := range strings.Lines(text[doc.Body:]) {
		for _, key := range keysIn(line) {
			span := markdown.Span{Start: at + key.start, End: at + key.end}
			if written := span.In(text); written != to && wanted != "" && cleanName(written) == wanted && !verbatim.Touch(span) {
				splices = append(splices, markdown.Splice{Span: span, Text: to})
			}
		}
		at += len(line)
	}
	return markdown.Apply(text, splices...), len(splices)
}

// SameField reports whether a query knows two keys by one name.
func SameField(one, other string) bool { return cleanName(one) == cleanName(other) }

var checkbox = regexp.MustCompile(`^[\s>]*(?:[-*+]|\d+[.)])\s+(?:\[.\]\s+)?`)

// keysIn returns where the keys of a line's fields are written.
func keysIn(line string) (keys []span) {
	fields := apart(bracketedFields(line))
	if len(fields) == 0 {
		start := len(checkbox.FindString(line))
		if fields = wholeLineField(line[start:]); fields != nil {
			fields[0].start = start
		}
	}
	for _, field := range fields {
		key := strings.Trim(field.key, " \t*_~`")
		if at := strings.Index(line[field.start:], key); at >= 0 {
			keys = append(keys, span{field.start + at, field.start + at + len(key)})
		}
	}
	return keys
}
