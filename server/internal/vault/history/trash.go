package history

import (
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Deletion is how a file came into the trash.
type Deletion struct {
	From, Hash string
	At         time.Time
}

// Deletions returns the journal's last word on each path in the trash. That is
// the zero Deletion for one that was emptied again. It is for callers with no path rules.
func Deletions(j *journal.Journal) (map[string]Deletion, error) {
	entries, err := j.Entries()
	if err != nil {
		return nil, store.Explain(err, "")
	}
	latest := map[string]Deletion{}
	note := func(path string, d Deletion) {
		if _, known := latest[path]; !known && journal.InTrash(path) {
			latest[path] = d
		}
	}
	for entry := range entries {
		for _, file := range entry.Files {
			note(file.To, Deletion{From: file.From, Hash: file.After, At: entry.Time})
			note(file.From, Deletion{})
		}
	}
	return latest, nil
}
