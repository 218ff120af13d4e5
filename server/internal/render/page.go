package render

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// page copies a span of a note, and fits what replaces a piece into the list,
// quote or table in which the piece stood.
type page struct {
	source  string
	at, end int // what is left to copy
	out     []byte
}

// reach bounds how far back a line's start is looked for, so that one endless line stays cheap.
const reach = 1000

// markers matches what quotes, lists and checkboxes put before a line's text.
var markers = regexp.MustCompile(`^(?:[ \t>]|(?:[-*+]|\d{1,9}[.)])[ \t]+(?:\[.\] )?)*`)

func (p *page) copyTo(offset int) {
	if offset > p.at {
		p.out, p.at = append(p.out, p.source[p.at:offset]...), offset
	}
}

func (p *page) finish() string {
	p.copyTo(p.end)
	return string(p.out)
}

// lastLine returns the unfinished last line of text.
func lastLine(text []byte) string {
	text = text[max(len(text)-reach, 0):]
	return string(text[bytes.LastIndexByte(text, '\n')+1:])
}

// restOfLine returns how much is left to copy of the line at an offset, with its ending, and whether that is blank.
func (p *page) restOfLine(at int) (length int, blank bool) {
	rest := p.source[at:p.end]
	after := strings.TrimLeft(rest, " \t\r>")
	if after != "" && after[0] != '\n' {
		return 0, false
	}
	return len(rest) - len(strings.TrimPrefix(after, "\n")), true
}

// drop leaves a span out, and its lines too if it is all that they hold.
func (p *page) drop(span markdown.Span) {
	p.copyTo(span.Start)
	p.at = span.End
	line := lastLine(p.out)
	if length, blank := p.restOfLine(p.at); blank && strings.Trim(line, " \t>") == "" {
		p.out, p.at = p.out[:len(p.out)-len(line)], p.at+length
	}
}

// put writes at most about room bytes of text in place of a span. It returns
// how many it wrote, and whether that was all.
func (p *page) put(span markdown.Span, text string, room int) (written int, whole bool) {
	p.copyTo(span.Start)
	p.at = span.End
	start, line := len(p.out), lastLine(p.out)
	lead := markers.FindString(line)
	if strings.HasPrefix(line[len(lead):], "|") {
		text = inCell(text)
	}
	// What stands for a fenced block must not run on into the lines around it.
	if !strings.Contains(text, "\n") && !strings.Contains(span.In(p.source), "\n") {
		whole = len(text) <= room
		p.out = append(p.out, strings.ToValidUTF8(text[:max(min(len(text), room), 0)], "")...)
		return len(p.out) - start, whole
	}

	// Several lines are blocks of their own, so blank lines set them off from their neighbours.
	indent := strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, checkbox.ReplaceAllString(lead, ""))
	gap := strings.TrimRight(indent, " \t") + "\n"
	switch above := p.out[:max(start-len(line)-1, 0)]; {
	case line != lead || checkbox.MatchString(lead):
		p.out = append(p.out, "\n"+gap+indent...)
	case lead == indent && strings.Trim(lastLine(above), " \t\r>") != "":
		p.out = append(p.out[:start-len(line)], gap+indent...)
	}
	for i, next := range strings.Split(text, "\n") {
		if next = strings.TrimSuffix(next, "\r"); i > 0 && next == "" {
			next = "\n" + strings.TrimSuffix(gap, "\n")
		} else if i > 0 {
			next = "\n" + indent + next
		}
		if left := room - (len(p.out) - start); len(next) > left {
			p.out = append(p.out, strings.ToValidUTF8(next[:max(left, 0)], "")+"…"...)
			return len(p.out) - start, false
		}
		p.out = append(p.out, next...)
	}
	length, endsLine := p.restOfLine(p.at)
	if _, gapFollows := p.restOfLine(p.at + length); !endsLine {
		p.out = append(p.out, "\n"+gap+indent...)
		p.at = p.end - len(strings.TrimLeft(p.source[p.at:p.end], " \t"))
	} else if !gapFollows {
		p.out = append(p.out, "\n"+strings.TrimSuffix(gap, "\n")...)
	}
	return len(p.out) - start, true
}

var checkbox = regexp.MustCompile(`\[.\] `)

// outdent trims the blank lines around an embedded part, and the indent of a nested item.
func outdent(text string) string {
	text = strings.TrimRight(text, " \t\r\n")
	first := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	text = text[strings.LastIndexByte(text[:first], '\n')+1:]
	content := strings.TrimLeft(text, " \t")
	indent := text[:len(text)-len(content)]
	if indent == "" || markers.FindString(content) == "" {
		return text
	}
	return strings.ReplaceAll(content, "\n"+indent, "\n")
}
