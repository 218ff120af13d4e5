package markdown

import "strings"

// Append adds content at the end of the note, or after the last text of a
// heading's section. It starts a new line unless inline, and at the end of the
// file adds nothing after content.
func Append(text, content, heading string, inline bool) (string, error) {
	content = MatchEndings(text, content)
	eol := lineEnding(text, content)
	at := len(text)
	if heading != "" {
		section, err := Scan(text).Section(heading)
		if err != nil {
			return "", err
		}
		at = endOfText(text, section.Body)
		if inline = inline && at > section.Body.Start; inline && text[at-1] == '\n' {
			end, _ := lineEnd(text, lineStart(text, at-1))
			return Apply(text, insertion(end, strings.TrimSuffix(content, eol))), nil
		}
	}
	switch {
	case content == "":
		return text, nil
	case at < len(text):
		return insertLines(text, at, content), nil
	case inline || endsLine(text):
		return text + content, nil
	}
	return text + eol + content, nil
}

// endOfText returns the offset after the last line of a run of whole lines that is not blank.
func endOfText(text string, lines Span) int {
	trimmed := trimSpan(text, lines)
	if trimmed.Start == trimmed.End {
		return lines.Start
	}
	return wholeLines(text, trimmed).End
}

// endsLine reports whether what follows text would start a line.
func endsLine(text string) bool { return len(text) == textStart(text) || text[len(text)-1] == '\n' }

// insertLines inserts content as whole lines at the start of a line or the end of the file.
func insertLines(text string, at int, content string) string {
	return replaceLines(text, Span{at, at}, content)
}

// replaceLines puts content in place of whole lines. A file with no final line
// ending gets one only if content brings it.
func replaceLines(text string, lines Span, content string) string {
	content = MatchEndings(text, content)
	eol := lineEnding(text, content)
	if content != "" && !strings.HasSuffix(content, "\n") && (lines.End < len(text) || strings.HasSuffix(text, "\n")) {
		content += eol
	}
	if content != "" && !endsLine(text[:lines.Start]) {
		content = eol + content
	}
	return Apply(text, Splice{lines, content})
}
