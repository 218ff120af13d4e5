package text

import (
	"fmt"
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
