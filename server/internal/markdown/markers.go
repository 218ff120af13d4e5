package markdown

import (
	"strings"
	"unicode/utf8"
)

// The functions here look at one line from its first non-blank byte.

// listMarker returns the width of a bullet or an item number, or 0.
func listMarker(line string) int {
	width := skip(line, 0, isDigit)
	switch c := byteAt(line, width); {
	case width == 0 && (c == '-' || c == '*' || c == '+'):
	case width > 0 && width <= 9 && (c == '.' || c == ')'):
	default:
		return 0
	}
	width++
	if width < len(line) && !isBlank(line[width]) {
		return 0
	}
	return width
}

// checkboxWidth returns the width of "[x]" for any one character x, or 0.
func checkboxWidth(line string) int {
	if len(line) < 3 || line[0] != '[' {
		return 0
	}
	_, size := utf8.DecodeRuneInString(line[1:])
	width := size + 2
	if byteAt(line, width-1) != ']' || width < len(line) && !isBlank(line[width]) {
		return 0
	}
	return width
}

// footnoteLabel returns the width of "[^label]:", or 0.
func footnoteLabel(line string) int {
	if !strings.HasPrefix(line, "[^") {
		return 0
	}
	end := strings.IndexAny(line, "] \t")
	if end < 3 || !strings.HasPrefix(line[end:], "]:") {
		return 0
	}
	return end + 2
}

func isThematicBreak(line string) bool {
	marks := 0
	for i := range len(line) {
		if line[i] == line[0] {
			marks++
		} else if !isBlank(line[i]) {
			return false
		}
	}
	return marks >= 3
}

// isRun reports whether the line is one byte repeated at least n times.
func isRun(line string, n int) bool {
	length := runLength(line, 0)
	return length >= n && skip(line, length, isBlank) == len(line)
}

// atxHeading returns the level of a "# heading", or 0, and where its text is.
func atxHeading(line string) (level int, text Span) {
	level = runLength(line, 0)
	if line[0] != '#' || level > 6 || level < len(line) && !isBlank(line[level]) {
		return 0, Span{}
	}
	text = trimSpan(line, Span{level, len(line)})
	bare := strings.TrimRight(text.In(line), "#")
	if bare == "" || isBlank(bare[len(bare)-1]) {
		text = trimSpan(line, Span{text.Start, text.Start + len(bare)})
	}
	return level, text
}

// isDelimiterRow reports whether the line is the "|---|:-:|" under a table's header.
func isDelimiterRow(line string) bool {
	if strings.Trim(line, "|-: \t") != "" || !strings.Contains(line, "|") || listMarker(line) > 0 {
		return false
	}
	for cell := range strings.SplitSeq(trimRow(line), "|") {
		dashes := strings.TrimSuffix(strings.TrimPrefix(strings.Trim(cell, " \t"), ":"), ":")
		if dashes == "" || strings.Trim(dashes, "-") != "" {
			return false
		}
	}
	return true
}

func trimRow(line string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.Trim(line, " \t"), "|"), "|")
}
