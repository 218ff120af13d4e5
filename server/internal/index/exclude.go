package index

import (
	"fmt"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/jsregexp"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// exclusion remembers which notes a vault's "Excluded files" setting covers.
type exclusion struct {
	filters  []string
	prefixes []string
	patterns []*jsregexp.Regexp
	notes    postings.Set
	judged   int
}

// A filter is the start of a path, or a regular expression between slashes.
// Both ignore case. One that does not compile excludes nothing, as in Obsidian.
func newExclusion(filters []string) exclusion {
	e := exclusion{filters: slices.Clone(filters)}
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
	return e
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
	v.scope.mu.Lock()
	defer v.scope.mu.Unlock()
	e := &v.scope.excluded
	if !slices.Equal(e.filters, filters) {
		*e = newExclusion(filters)
	}
	e.notes = e.notes.Grown(len(v.ix.notes))
	for ; e.judged < len(v.ix.notes); e.judged++ {
		n := v.ix.notes[e.judged]
		if n == nil {
			continue
		}
		covered, err := e.covers(n.Path)
		if err != nil {
			return err
		}
		if covered {
			e.notes.Add(postings.ID(e.judged))
		}
	}
	set.Drop(e.notes)
	return nil
}
