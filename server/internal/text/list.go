package text

import (
	"fmt"
	"strconv"
	"strings"
)

// Some joins the first few items of a list that may be too long for a message.
func Some(items []string) string {
	const shown = 5
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}

// SomeQuoted is Some for names, each in quotation marks.
func SomeQuoted(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return Some(quoted)
}
