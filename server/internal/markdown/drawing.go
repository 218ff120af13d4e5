package markdown

import (
	"regexp"
	"strings"
)

// An Excalidraw drawing is free text, then data that the plugin rebuilds at each
// save: its text elements and links as Markdown, and last the payload, which is
// the picture as JSON. Both are found as the plugin finds them, by their lines.
var (
	payloadOpener = regexp.MustCompile("^##? Drawing[ \t]*\r?\n(?:[^`\n]*\n){0,2}```(?:compressed-)?json")
	payloadCloser = regexp.MustCompile("^```[ \t]*(?:\\s*%%[ \t]*)?(?:\r?\n|$)")
)

func (d *Doc) findDrawing() {
	text := d.Text
	for end := len(text); ; {
		at := strings.LastIndex(text[d.Body:end], "# Drawing")
		if at < 0 {
			break
		}
		end = lineStart(text, d.Body+at)
		if opener := payloadOpener.FindString(text[end:min(end+256, len(text))]); opener != "" {
			d.Payload = Span{withLineAbove(text, d.Body, end, "%%"), payloadEnd(text, end+len(opener))}
			break
		}
	}
	free := Span{d.Body, len(text)}
	if d.HasPayload() {
		free.End = d.Payload.Start
	}
	if d.data = drawingData(text, free); d.data < len(text) {
		d.data = withLineAbove(text, d.Body, withLineAbove(text, d.Body, d.data, "%%"), "#")
	}
}

// payloadEnd returns the end of the fence that is open at from, and of the "%%" after it.
func payloadEnd(text string, from int) int {
	for {
		at := strings.Index(text[from:], "\n```")
		if at < 0 {
			return len(text)
		}
		from += at + 1
		if closer := payloadCloser.FindString(text[from:]); closer != "" {
			return from + len(closer)
		}
	}
}

// drawingData returns the start of the heading that opens a drawing's data, or the end of part.
func drawingData(text string, part Span) int {
	for _, title := range []string{"# Excalidraw Data", "# Text Elements"} {
		for from := part.Start; ; {
			at := strings.Index(text[from:part.End], title)
			if at < 0 {
				break
			}
			line := wholeLines(text, Span{from + at, from + at})
			if written := strings.TrimRight(line.In(text), " \t\r\n"); written == title || written == "#"+title {
				return line.Start
			}
			from = min(line.End, part.End)
		}
	}
	return part.End
}

var (
	dataHeading = regexp.MustCompile(`^##? (Excalidraw Data|Text Elements|Element Links|Embedded [Ff]iles)$`)
	elementEnd  = regexp.MustCompile(`(?:^| )\^\S{8}$`)
	dataEntry   = regexp.MustCompile(`^[\w-]+: `)
)

// strayData counts what in a drawing's data the plugin would not read as it is
// meant: lines that belong to no element or entry, and elements that no blank line ends.
func (d *Doc) strayData() (strays int) {
	var (
		section   string
		open      int  // lines of a text element whose id has yet to come
		justEnded bool // the line above had an id
	)
	for line := range strings.Lines(d.Text[d.data:d.Payload.Start]) {
		line = strings.TrimRight(line, " \t\r\n")
		if justEnded && line != "" {
			strays++
		}
		justEnded = false
		switch heading := dataHeading.FindStringSubmatch(line); {
		case heading != nil:
			section, strays, open = heading[1], strays+open, 0
		case line == "" || line == "%%" || section == "" && line == "#":
		case section == "Text Elements" && elementEnd.MatchString(line):
			open, justEnded = 0, true
		case section == "Text Elements":
			open++
		case !dataEntry.MatchString(line):
			strays++
		}
	}
	return strays + open
}

// withLineAbove moves the start of a line up to the last text above it, if that is mark alone on its line.
func withLineAbove(text string, floor, start int, mark string) int {
	above := trimSpan(text, Span{floor, start})
	if line := lineStart(text, above.End); above.Start < above.End && text[line:above.End] == mark {
		return line
	}
	return start
}

// HasPayload reports whether the note is a drawing that holds its picture.
func (d *Doc) HasPayload() bool { return d.Payload.End > 0 }

// WithoutPayload returns the note as it is shown to a caller.
func (d *Doc) WithoutPayload() string {
	if !d.HasPayload() {
		return d.Text
	}
	return d.Text[:d.Payload.Start] + d.Text[d.Payload.End:]
}

// BlankPayload returns a note without a drawing's payload, and with every other line on its old number.
func BlankPayload(text string) string {
	if !mayBe(Drawing, text) {
		return text
	}
	d := newDoc(text)
	if !d.HasPayload() {
		return text
	}
	if strings.TrimSpace(text[d.Payload.End:]) == "" {
		return strings.Clone(text[:d.Payload.Start]) // or it would keep the payload in memory
	}
	return Apply(text, Splice{d.Payload, strings.Repeat("\n", strings.Count(d.Payload.In(text), "\n"))})
}

// keepPayload puts back the payload that an edit of a drawing left out.
func keepPayload(old *Doc, edited string) (text, warning string) {
	now := newDoc(edited)
	payload := old.Payload.In(old.Text)
	// The middle of the JSON tells an edit within the payload from one without it.
	middle := payload[len(payload)/2 : min(len(payload)/2+64, len(payload))]
	switch {
	case now.HasPayload():
		return edited, ""
	case strings.Count(edited, middle) >= strings.Count(old.Text, middle):
		if now.Kind == Drawing {
			return edited, `Excalidraw will not find the picture any more: it needs "## Drawing" and a json fence below it`
		}
		return edited, ""
	case now.Kind != Drawing:
		return edited, "the note was an Excalidraw drawing, and its picture is gone; change_undo brings it back"
	}
	eol, rest := lineEnding(edited, old.Text), old.Text[old.Payload.End:]
	edited = strings.TrimSuffix(edited, rest)
	if now = newDoc(edited); now.data == len(edited) { // the text elements are missing too
		payload = old.Text[old.data:old.Payload.End]
	} else if opened := strings.Contains("\n"+edited[now.data:], "\n%%"); opened {
		payload = strings.TrimLeft(strings.TrimPrefix(payload, "%%"), "\r\n")
	} else if !strings.HasPrefix(payload, "%%") && strings.HasSuffix(strings.TrimSpace(payload), "%%") {
		payload = "%%" + eol + payload
	}
	if !endsLine(edited) {
		edited += eol
	}
	return edited + payload + rest, "the new text lacks the drawing's payload, so the old one was kept"
}
