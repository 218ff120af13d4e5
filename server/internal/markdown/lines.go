package markdown

import (
	"errors"
	"fmt"
	"strings"
)

var errNothingToInsert = errors.New(`content is empty; for a blank line send "\n"`)

// ReplaceLines puts content in place of lines first to last. Empty content deletes them.
func ReplaceLines(text string, first, last int, content string) (string, error) {
	if total := LineCount(text); first < 1 || last < first || last > total {
		return "", fmt.Errorf("lines %d to %d are not a range within the note's %d lines; they count from 1, frontmatter included", first, last, total)
	}
	return replaceLines(text, LineSpan(text, first, last), content), nil
}

// InsertAt inserts whole lines before a line. One past the last line is the end.
func InsertAt(text string, line int, content string) (string, error) {
	if end := LineCount(text) + 1; line < 1 || line > end {
		return "", fmt.Errorf("line %d is outside the note; give 1 to %d, where %d is the end", line, end, end)
	}
	if content == "" {
		return "", errNothingToInsert
	}
	return insertLines(text, LineSpan(text, line, line).Start, content), nil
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
	content = fit(text, lines.Start, content)
	eol := lineEnding(text, content)
	if content != "" && !strings.HasSuffix(content, "\n") && (lines.End < len(text) || strings.HasSuffix(text, "\n")) {
		content += eol
	}
	if content != "" && !endsLine(text[:lines.Start]) {
		content = eol + content
	}
	return Apply(text, Splice{lines, content})
}

// fit prepares content for a place in text: it takes the file's line endings,
// and does not repeat a byte order mark that the caller read back.
func fit(text string, at int, content string) string {
	if at > 0 && at == textStart(text) {
		content = strings.TrimPrefix(content, bom)
	}
	return matchEndings(text, content)
}
