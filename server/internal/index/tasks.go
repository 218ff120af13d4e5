package index

import (
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
)

// The statuses of open and of finished tasks. A cancelled one is neither.
const (
	Todo = " /"
	Done = "xX"
)

func (s *noteSize) countTask(status rune) {
	s.tasks++
	if strings.ContainsRune(Todo, status) {
		s.todo++
	} else if strings.ContainsRune(Done, status) {
		s.done++
	}
}

// CountTasks counts a note's tasks without a visit to it, for the usual statuses.
func (v *View) CountTasks(id postings.ID, statuses string) (count int, known bool) {
	s := &v.ix.sizes[id]
	switch statuses {
	case Todo:
		return int(s.todo), true
	case Done:
		return int(s.done), true
	}
	return int(s.tasks), statuses == ""
}
