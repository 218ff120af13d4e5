package markdown

import "strings"

// Append adds content at the end of the note, or after the last text of a
// heading's section. It starts a new line unless inline, and at the end of the
// file adds nothing after content.
func Append(text, content, heading string, inline bool) (string, error) {
	content = matchEndings(text, content)
	eol := lineEnding(text, content)
	at := len(text)
	if heading != "" {
		doc := Scan(text)
		section, err := doc.Section(heading)
		if err != nil {
			return "", err
		}
		at = endOfSection(text, section.Body)
		if inline = inline && at > section.Body.Start; inline && text[at-1] == '\n' {
			end, _ := lineEnd(text, lineStart(text, at-1))
			return Apply(text, insertion(end, strings.TrimSuffix(content, eol))), nil
		}
		content = doc.apartFromHeading(at, content)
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
