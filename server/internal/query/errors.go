package query

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Error is a mistake at one place in a query's text.
type Error struct {
	Line, Column int // from 1; a column counts characters
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// ErrorAt describes a mistake at a byte offset of source. The message should say what was expected.
func ErrorAt(source string, offset int, format string, args ...any) *Error {
	before := source[:min(offset, len(source))]
	onLine := before[strings.LastIndexByte(before, '\n')+1:]
	return &Error{
		Line: 1 + strings.Count(before, "\n"), Column: 1 + utf8.RuneCountInString(onLine),
		Message: fmt.Sprintf(format, args...),
	}
}

// Quote shows a bounded piece of a query or a note in a message.
func Quote(s string) string {
	const most = 120
	if len(s) > most {
		s = strings.ToValidUTF8(s[:most], "") + "…"
	}
	return strconv.Quote(s)
}
