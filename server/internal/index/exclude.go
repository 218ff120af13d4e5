package index

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/jsregexp"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// exclusion is a vault's "Excluded files" setting.
type exclusion struct {
	prefixes []string
	patterns []*jsregexp.Regexp
}

// Excluding returns the test of a path against a vault's "Excluded files" setting.
// A filter is the start of a path, or a regular expression between slashes.
// Both ignore case. One that does not compile excludes nothing, as in Obsidian.
func Excluding(filters []string) func(path string) (bool, error) {
	e := &exclusion{}
	for _, filter := range filters {
		filter = strings.TrimSpace(filter)
		if len(filter) > 2 && filter[0] == '/' && filter[len(filter)-1] == '/' {
			if pattern, err := jsregexp.Compile(filter[1:len(filter)-1], jsregexp.Flags{IgnoreCase: true}); err == nil {
				e.patterns = append(e.patterns, pattern)
			}
		} else if filter != "" {
			e.prefixes = append(e.prefixes, text.Fold(filter))
		}
	}
	return e.covers
}

func (e *exclusion) covers(path string) (bool, error) {
	folded := text.Fold(path)
	if slices.ContainsFunc(e.prefixes, func(prefix string) bool { return strings.HasPrefix(folded, prefix) }) {
		return true, nil
	}
	for _, pattern := range e.patterns {
		matched, err := pattern.Match(path)
		if err != nil {
			return false, fmt.Errorf("in Obsidian's Excluded files setting, %w", err)
		}
		if matched {
			return true, nil
		}
	}
	return false, nil
}

// DropExcluded removes from a set what the vault's "Excluded files" setting covers.
func (v *View) DropExcluded(set postings.Set, filters []string) error {
	if len(filters) == 0 {
		return nil
	}
	key, covers := strings.Join(filters, "\x00"), sync.OnceValue(func() func(string) (bool, error) { return Excluding(filters) })
	for i, p := range v.parts {
		excluded, err := p.subset(key, func(path string) (bool, error) { return covers()(path) })
		if err != nil {
			return err
		}
		set[v.firsts[i]/64:][:len(excluded)].Drop(excluded)
	}
	return nil
}
