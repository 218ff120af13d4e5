package index

import (
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// day is an ISO date's digits as one number, or 0 for none.
type day int32

func dayOf(iso string) (d day) {
	if len(iso) != len("2006-01-02") {
		return 0
	}
	for _, c := range []byte(iso) {
		if c != '-' {
			d = d*10 + day(c-'0')
		}
	}
	return d
}

func dueDay(task string) day {
	if strings.Count(task, "-") < 2 {
		return 0
	}
	return dayOf(markdown.ParseTask(task).Due)
}
